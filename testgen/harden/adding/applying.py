"""Writes new tests into a package's plan, and rebuilds it: all of that or nothing."""

import difflib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from judge import Problem
from judge.authoring import BUNDLED, Sandbox, read_problem
from judge.base.blob import Blob
from judge.base.cache import cache_folder
from judge.base.console import Progress, no_progress
from judge.base.decoding import decode
from judge.base.documents import read_bounded
from judge.base.errors import InputError
from judge.base.text import count_of, one_line, printable
from testgen.build import Build, Changes, build_package, earlier_copy
from testgen.build.draft import Edit
from testgen.build.files import KEPT_FOLDER, fingerprint
from testgen.build.record import RECORD_FILE, read_record
from testgen.errors import BuildError
from testgen.harden.adding.entries import entry_for
from testgen.harden.adding.expectations import broken_expectations
from testgen.harden.adding.folders import read_folders
from testgen.harden.adding.placing import Placed
from testgen.harden.adding.preview import Addition, preview
from testgen.harden.adding.worth import reweighed_groups, total_fault
from testgen.plan import PLAN_FILE, has_plan, is_within, plan_of
from testgen.plan_text import with_test
from testgen.setter_programs import SetterPrograms

_FIRST_PLAN = b"# The tests that `testgen harden` added. The others in data/ are hand-made.\nversion: 2\n"
_SAVE = "`--save DIR` writes only the new tests' files"


@dataclass(frozen=True)
class PlanChange:
    predicted: Problem
    """The problem with the new tests."""
    added: tuple[str, ...]
    """Their names, with those of the copies that `include` makes."""
    edits: tuple[Edit, ...]
    diff: str
    reweighed: tuple[str, ...]
    """A sentence for each group in which an existing test's worth changes."""
    notices: tuple[str, ...]


def check_writable(problem: Problem, out: Path | None, encoding: str | None = None) -> None:
    """Raise InputError if no new test could be written. It runs nothing, so it can come before a search."""
    root = _package_of(problem)
    if out:
        earlier_copy(root, out.resolve())
    _check_destination(root, out)
    plan = plan_of(problem, encoding)
    planned = {test.name for test in (plan.tests if plan else ()) if is_within(test.name, "secret")}
    if missing := sorted(planned - {case.name for case in problem.cases}):
        raise InputError(f"{root}: {missing[0]} is planned, but not built; run `testgen build` first")
    obstacles = []
    for folder in read_folders(problem, plan):
        if not (folder.obstacle or folder.is_worthless):
            return
        obstacles.append(f"{folder.name}: {folder.obstacle or 'to fail a test there costs no points'}")
    cause = obstacles[-1] if obstacles else "there are no secret tests"
    raise InputError(f"{problem.id}: no group can take a new test ({cause}); {_SAVE}")


def can_write_in(folder: Path) -> bool:
    """It need not exist yet."""
    existing = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    return existing.is_dir() and os.access(existing, os.W_OK)


def prepare(programs: SetterPrograms, placed: Sequence[Placed], *, jobs: int = 1) -> PlanChange:
    """Changes nothing. The plan is read anew, so what was written in it during the search stays."""
    before, root = programs.problem, _package_of(programs.problem)
    encoding = programs.plan.encoding if programs.plan else None
    plan = plan_of(before, encoding)
    copies = {name for each in placed for name in each.copies}
    tests = list({each.name: each for each in placed if each.name not in copies}.values())
    additions = [Addition(each.name, each.case.input, each.case.answer, each.settings) for each in tests]
    after = preview(before, plan, additions)
    if fault := total_fault(before, after):
        raise InputError(f"{before.id}: with the new tests, {fault}; {_SAVE}")

    path = (root / PLAN_FILE).resolve()  # It may be a link.
    if not path.is_relative_to(root):
        raise InputError(f"{root / PLAN_FILE}: leads outside the package")
    old = read_bounded(path) if has_plan(root) else None
    text, files = old or _FIRST_PLAN, list[Edit]()
    notices = [notice for each in tests for notice in each.notices]
    for each in tests:
        entry = entry_for(programs, each)
        text = with_test(text, str(path), each.name, entry.keys, encoding)
        files += (Edit(name, content) for name, content in entry.files.items())
        notices += entry.notices
    for file in files:
        if fingerprint(root / file.name) not in (None, file.content.digest()):
            raise InputError(f"{root / file.name}: is in the way of a new test; move it")
    files = [file for file in files if not os.path.lexists(root / file.name)]
    plan_edit = Edit(path.relative_to(root).as_posix(), Blob(text), Blob(old).digest() if old else None)

    known = {case.name for case in before.cases}
    added = tuple(case.name for case in after.cases if case.name not in known)
    notices += broken_expectations(programs, after, jobs) if tests else ()
    return PlanChange(
        predicted=after,
        added=added,
        edits=(plan_edit, *files) if tests else (),
        diff=_diff(old, text, encoding, files, added) if tests else "",
        reweighed=tuple(reweighed_groups(before, after).values()),
        notices=tuple(dict.fromkeys(notices)),
    )


def apply(
    change: PlanChange,
    sandbox: Sandbox,
    *,
    out: Path | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
    encoding: str | None = None,
) -> Build:
    """In place, or into `out`. The build keeps the seed of the last one."""
    root = _package_of(change.predicted)
    _check_destination(root, out)
    build = build_package(
        root,
        sandbox,
        seed=read_record(root).seed,
        out=out,
        jobs=jobs,
        progress=progress,
        encoding=encoding,
        edits=change.edits,
        check=partial(_check_as_predicted, change, encoding),
    )
    return replace(build, notices=(*build.notices, *_side_effects(change, build.changes, in_place=not out)))


def _side_effects(change: PlanChange, changes: Changes, *, in_place: bool) -> Iterator[str]:
    """Of a package that no longer matched its plan, or an `out` that held an earlier result."""
    ours = {RECORD_FILE, *(edit.name for edit in change.edits)}
    ours |= {f"data/{name}.{extension}" for name in change.added for extension in ("in", "ans", "yaml")}
    others = [name for name in changes.written if name not in ours and in_place]
    for verb, names in (
        ("rewrote", others),
        ("removed", changes.removed),
        (f"set aside in {KEPT_FOLDER}/", changes.kept),
    ):
        if names:
            yield one_line(f"the build also {verb} {count_of(len(names), 'file')}, such as {names[0]}")


def _package_of(problem: Problem) -> Path:
    if problem.materials.setters_folder is None:
        raise InputError(
            f"{problem.id} is in the {problem.format} format, which has no plan to add tests to. "
            f"`testgen import` makes a package that has one; {_SAVE}"
        )
    return problem.materials.setters_folder


def _check_destination(root: Path, out: Path | None) -> None:
    folder = out.resolve() if out else root
    if folder.is_relative_to(cache_folder("zips").resolve()):
        raise InputError(f"{root.name}: a zip is not changed in place; give --out DIR")
    if folder.is_relative_to(BUNDLED):
        raise InputError(f"{root.name}: a bundled problem is not changed in place; give --out DIR")
    for path in (folder, folder / "generators", folder / "data/secret"):
        if not can_write_in(path):
            raise InputError(f"{path}: cannot be changed; `--out DIR` builds into another folder")


def _diff(
    old: bytes | None, new: bytes, encoding: str | None, files: list[Edit], added: Sequence[str]
) -> str:
    def lines(content: bytes | None) -> list[str]:
        text = decode(content, PLAN_FILE, encoding).text if content else ""
        return [printable(line) for line in text.splitlines()]

    diff = difflib.unified_diff(
        lines(old), lines(new), PLAN_FILE if old else os.devnull, PLAN_FILE, lineterm=""
    )
    return "\n".join(
        (
            *diff,
            "",
            *(f"New file: {file.name} ({file.content.size:,} bytes)" for file in files),
            *(f"New test: data/{printable(name)}" for name in added),
        )
    )


def _check_as_predicted(change: PlanChange, encoding: str | None, draft: Path) -> None:
    built = read_problem(draft, encoding)
    wanted, found = _points(change.predicted), _points(built)
    if differing := [name for name in {**wanted, **found} if wanted.get(name) != found.get(name)]:
        raise BuildError(
            f"a build would also add, remove or reweigh {differing[0][1]}, so nothing was changed; "
            "run `testgen build` first"
        )
    inputs = {case.name: case.input for case in change.predicted.cases}
    for case in built.cases:
        if case.name in change.added and case.input.digest() != inputs[case.name].digest():
            raise BuildError(
                f"{case.name}: was built with another input than was found, so nothing was changed"
            )


def _points(problem: Problem) -> dict[tuple[str, str], object]:
    points: dict[tuple[str, str], object] = {("test", case.name): [case.max_score] for case in problem.cases}
    for group in problem.secret.groups():
        points["group", group.name] = group.max_score, group.aggregation, group.requires, group.grader
    return points
