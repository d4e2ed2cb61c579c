"""The problem as it would be with more tests.

A test's limits, arguments and points follow from its place, by rules that differ between versions of the
format. So the package's own reader works them out, on a copy whose tests are empty.
"""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import yaml

from judge import Problem
from judge.authoring import Case, map_cases, read_problem
from judge.base.blob import EMPTY, Blob
from judge.base.errors import PackageError
from testgen.build.files import copy_entry, package_files, place_for
from testgen.plan import Plan, is_within

_BULKY = (".in", ".ans", ".out", ".interaction")


@dataclass(frozen=True)
class Addition:
    name: str
    input: Blob = EMPTY
    answer: Blob = EMPTY
    settings: Mapping[str, object] = field(default_factory=dict)
    """For the test's own YAML file."""


def preview(problem: Problem, plan: Plan | None, additions: Sequence[Addition]) -> Problem:
    """Raises PackageError if the package could not be read with them."""
    assert problem.root
    added = {each.name: each for addition in additions for each in (addition, *_copies_of(plan, addition))}
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        _write_skeleton(problem.root, root, list(added.values()))
        try:
            read = read_problem(root, plan.encoding if plan else None)
        except PackageError as error:
            raise PackageError(str(error).replace(f"{root}/", "")) from error

    # The command's options, and a measured time limit, apply to a new test as they do to the others.
    known = {case.name: case for case in problem.cases}
    pairs = [(case, known[case.name]) for case in read.cases if case.name in known]
    limits = {stated.limits: used.limits for stated, used in pairs}

    def filled(case: Case) -> Case:
        if case.name in known:
            return replace(known[case.name], max_score=case.max_score, requires=case.requires)
        checker = next((used.checker for stated, used in pairs if stated.checker == case.checker), None)
        data = added.get(case.name, Addition(case.name))
        return replace(
            case,
            input=data.input,
            answer=data.answer,
            limits=limits.get(case.limits, case.limits),
            checker=checker or case.checker,
        )

    return map_cases(replace(problem, samples=read.samples, secret=read.secret), filled)


def _copies_of(plan: Plan | None, addition: Addition) -> Iterator[Addition]:
    """Those that the plan's `include` makes."""
    names = [addition.name]
    settings = {key: value for key, value in addition.settings.items() if key != "input_validator_args"}
    for folder, entries in plan.include.items() if plan else ():
        is_taken = any(is_within(name, entry) for name in names for entry in entries)
        if is_taken and not any(is_within(name, folder) for name in names):
            names.append(f"{folder}/{addition.name.rpartition('/')[2]}")
            yield replace(addition, name=names[-1], settings=settings)


def _write_skeleton(source: Path, root: Path, additions: Sequence[Addition]) -> None:
    files = {f"data/{each.name}.{extension}": b"" for each in additions for extension in ("in", "ans")}
    for name in package_files(source):
        if name.startswith(("data/", "generators/")) and name.endswith(_BULKY):
            files[name] = b""
        else:
            copy_entry(source, root, name)
    if (source / ".timelimit").is_file():
        copy_entry(source, root, ".timelimit")
    for each in additions:
        if each.settings:
            files[f"data/{each.name}.yaml"] = yaml.safe_dump(dict(each.settings)).encode()
    for name, content in files.items():
        path = place_for(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(content)
