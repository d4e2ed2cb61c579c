"""judgebox.yaml: the settings that a kit or an exported plain folder carries beside its tests."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from os.path import splitext
from pathlib import Path
from typing import Any

from judge.base.errors import InputError
from judge.base.text import one_line
from judge.checkers import check_arguments
from judge.formats.common import file_io, statements_in
from judge.formats.format import CannotJudgeError
from judge.formats.materials import FolderMaterials
from judge.formats.plain import MANIFEST
from judge.formats.plain.folder import Folder, read_folder
from judge.formats.plain.reader import TOTAL
from judge.formats.plain.schemas import CHECKER_FOLDER, SAMPLES, SETTINGS, VERSION
from judge.formats.programs import read_program
from judge.formats.tree import Tree, exact
from judge.languages.definitions import all_languages, get_language
from judge.languages.flags import Flags, flag_lines, with_flag_lines
from judge.model import (
    Aggregation,
    Batch,
    BuildSettings,
    Case,
    Checker,
    Communication,
    FileIo,
    GraderNames,
    Group,
    Interactive,
    Interactor,
    Limits,
    Manager,
    MultiPass,
    Problem,
    Program,
    Task,
)
from judge.model.scoring import SAMPLE

_JURY = (Interactor.role, Manager.role)
"""Each is a key, and the folder of its program."""
_KIT_STATEMENT = re.compile(r"(?:statement|README)\.([\w-]+)\.(?:md|tex)")


def read_with_manifest(
    folder: Path, problem_id: str, encoding: str | None, read: Collection[str], *, unanswered: bool = False
) -> tuple[Problem, Folder]:
    tree = Tree(folder, encoding)
    version = tree.yaml(MANIFEST, {"type": "object"}).get("version", VERSION)
    if version != VERSION:
        raise tree.error(MANIFEST, f"version is {version!r}, and this judgebox reads version {VERSION} only")
    config = tree.yaml(MANIFEST, SETTINGS)
    is_kit = config.get("kit", False)
    statements = _statements_of_kit(tree) if is_kit else statements_in(tree)
    limits, included = Limits(**config.get("limits", {})), _included(tree, config.get("include", {}))
    untested = Problem(
        id=config.get("id", problem_id),
        title=config.get("title", problem_id),
        secret=Group("secret", (), None),
        limits=limits,
        format="kit" if is_kit else "plain",
        root=tree.root,
        statements=statements,
        file_io=_file_io(tree, config.get("file_io")),
        languages=_languages(tree, config["languages"]) if "languages" in config else None,
        included=included,
        grader=_grader(tree, GraderNames(**config["grader"]), included) if "grader" in config else None,
        preamble=config.get("preamble", "").encode(errors="replace"),
        macro=config.get("macro", Problem.macro),
    )
    if cause := _why_not_judged(tree, config):
        raise CannotJudgeError(one_line(f"{folder}: {cause}"), _with_build_settings(tree, config, untested))
    checker = _checker(tree, config.get("checker"))
    # A contestant works in the kit, so whatever lies outside its samples is none of our business.
    root = tree.find(SAMPLES) or folder / SAMPLES if is_kit else folder
    used = [name for name in tree.entries(SAMPLES) if name.endswith(".interaction")] if is_kit else []
    used += (name for files in included.values() for name in files if not is_kit)
    used += (f"{role}/{name}" for role in _JURY if role in config for name, _ in tree.walk(role))
    found = read_folder(root, encoding, shorten=False, read=(MANIFEST, *read, *used), unanswered=unanswered)
    cases = [Case(*test, limits=limits, checker=checker, public=is_kit) for test in found.tests]
    samples = [replace(case, max_score=Fraction(0), public=True) for case in _in_folder(cases, SAMPLES)]
    scored = [case for case in cases if not case.name.startswith(f"{SAMPLES}/")]
    if not (scored or unanswered):
        raise tree.error(".", f"there are no tests outside {SAMPLES}/")
    lacking = tuple(
        Case(*test, limits=limits, checker=checker, public=is_kit or test.name.startswith(f"{SAMPLES}/"))
        for test in found.unanswered
    )
    problem = replace(
        untested,
        secret=_secret(tree, config.get("groups", []), scored),
        samples=tuple(samples),
        unanswered=lacking,
        task=_task(tree, config, checker),
        notices=tree.notices(),
        materials=FolderMaterials(tree.root),
    )
    return _with_build_settings(tree, config, problem), found._replace(has_checker="checker" in config)


def _why_not_judged(tree: Tree, config: dict[str, Any]) -> str | None:
    if "cannot_judge" in config:
        return config["cannot_judge"] or "it cannot be judged"
    if config.get("kit") and not tree.entries(SAMPLES):
        return f"there are no tests yet; add one as {SAMPLES}/1.in and {SAMPLES}/1.ans"
    return None


def flags_of(tree: Tree, config: dict[str, Any]) -> Flags:
    try:
        return with_flag_lines({}, flag_lines(config.get("flags", "")))
    except InputError as error:
        raise tree.error(MANIFEST, f"flags: {error}") from error


def include_dirs_of(tree: Tree, config: dict[str, Any]) -> list[Path]:
    names = config.get("include_dirs", [])
    folders = []
    for name in dict.fromkeys([names] if isinstance(names, str) else names):
        if not name.isprintable() or name.startswith(("/", "~")) or ".." in name.split("/"):
            advice = "for a library elsewhere, give -I DIR, or name it once in build.yaml"
            raise tree.error(MANIFEST, f"include_dirs: `{name}` leads outside this folder; {advice}")
        folder = tree.find(name)
        if folder is None or not folder.is_dir():
            raise tree.error(MANIFEST, f"include_dirs: there is no folder `{name}`")
        folders.append(folder)
    return folders


def read_include_dirs(root: Path, encoding: str | None) -> list[Path]:
    tree = Tree(root, encoding)
    return include_dirs_of(tree, tree.yaml(MANIFEST, SETTINGS))


def _with_build_settings(tree: Tree, config: dict[str, Any], problem: Problem) -> Problem:
    if not config.keys() & {"flags", "include_dirs"}:
        return problem
    from judge.languages.include_dirs import read_include_dir

    flags, include_dirs = flags_of(tree, config), []
    for folder in include_dirs_of(tree, config):
        include_dirs.append(headers := read_include_dir(folder, problem, tree.encoding, tree.find))
        tree.reserve(folder, sum(map(len, headers.values())))
    return replace(problem, build_settings=BuildSettings(flags, tuple(include_dirs)))


def _statements_of_kit(tree: Tree) -> dict[str, Path]:
    """A PDF has a README beside it. The contestant's own files, which may be links, are left alone."""
    found = (_KIT_STATEMENT.fullmatch(name) for name in sorted(os.listdir(tree.root)))
    return {match[1]: tree.file(match[0]) for match in found if match}


def _file_io(tree: Tree, config: dict[str, Any] | None) -> FileIo | None:
    if not config:
        return None
    files = file_io(tree, MANIFEST, config.get("inputs", ()), config.get("output"))
    return replace(files, optional=config.get("optional", False))


def _checker(tree: Tree, config: dict[str, Any] | None) -> Checker:
    if config is None:
        return Checker()
    checker = Checker(config["name"], tuple(config.get("args", ())))
    if "language" in config:
        return replace(checker, program=_program(tree, CHECKER_FOLDER, config))
    try:
        check_arguments(checker)
    except InputError as error:
        raise tree.error(MANIFEST, str(error)) from error
    return checker


def _program(tree: Tree, folder: str, config: dict[str, Any]) -> Program:
    from judge.checkers.conventions import CONVENTIONS
    from judge.checkers.testlib import check_testlib_arguments

    try:
        if config["name"] not in CONVENTIONS:
            raise InputError(f"the {folder} must follow one of these conventions: {', '.join(CONVENTIONS)}")
        program = read_program(tree, tree.root / folder, config["language"], entry=config.get("entry"))
        check_testlib_arguments(config["name"], program, tuple(config.get("args", ())))
    except InputError as error:
        raise tree.error(MANIFEST, str(error)) from error
    return program


def _task(tree: Tree, config: dict[str, Any], checker: Checker) -> Task:
    passes = int(config.get("passes", 1))
    role = next((role for role in _JURY if role in config), None)
    if Manager.role in config and (Interactor.role in config or passes > 1 or checker.program):
        raise tree.error(
            MANIFEST, "a manager judges alone, without an interactor, passes or a checker program"
        )
    if role == Interactor.role and checker.program and not config[role].get("checked"):
        tree.notice(f"{MANIFEST}: the checker is not used, as the interactor lacks `checked: true`")
    if role is None:
        if passes > 1 and not (checker.program and checker.name == "icpc"):
            raise tree.error(MANIFEST, "`passes` needs an interactor, or a checker program named icpc")
        return MultiPass(passes) if passes > 1 else Batch()
    own = config[role]
    parts = own["name"], _program(tree, role, own), tuple(own.get("args", ()))
    if role == Manager.role:
        return Communication(Manager(*parts), int(own.get("processes", 1)), own.get("fifos", False))
    return Interactive(Interactor(*parts), passes, own.get("unbuffered", False), own.get("checked", False))


def _languages(tree: Tree, names: list[str]) -> tuple[str, ...]:
    """Some may be unknown here: a kit's setter may have added languages."""
    ids = {name: each.id for each in all_languages().values() for name in (each.id, *each.aliases)}
    if ids.keys().isdisjoint(names):
        raise tree.error(MANIFEST, f"`languages` must have one of these: {', '.join(all_languages())}")
    return tuple(ids.get(name, name) for name in names)


def _grader(tree: Tree, grader: GraderNames, included: dict[str, dict[str, bytes]]) -> GraderNames:
    """Without its file, every submission would be CE."""
    if not any(splitext(name)[0] == grader.main for files in included.values() for name in files):
        raise tree.error(MANIFEST, f"`grader` needs a file such as {grader.main}.cpp in `include`")
    return grader


def _included(tree: Tree, config: dict[str, list[str]]) -> dict[str, dict[str, bytes]]:
    included = {}
    for language, names in config.items():
        try:
            key = get_language(language).id
        except InputError as error:
            raise tree.error(MANIFEST, f"include: {error}") from error
        for name in names:
            if not name.isprintable() or {"", ".", ".."} & set(name.split("/")):
                raise tree.error(MANIFEST, f"include: `{name}` is not a plain relative path")
        included[key] = {name: tree.source(tree.file(name)) for name in names}
    return included


def _secret(tree: Tree, configs: list[dict[str, Any]], cases: Sequence[Case]) -> Group:
    if not configs:
        return _group("secret", cases, TOTAL if cases else Fraction(0), Aggregation.SUM)
    groups: dict[str, Group] = {}
    for config in configs:
        name, requires = config["name"], tuple(config.get("requires", ()))
        members = _in_folder(cases, name)
        if not members or name in (*groups, SAMPLE, "secret") or "/" in name:
            raise tree.error(MANIFEST, f"the group `{name}` needs a folder of tests of its own")
        if unknown := set(requires) - {SAMPLE, *groups}:
            raise tree.error(MANIFEST, f"`{name}` requires `{min(unknown)}`, which is no earlier group")
        group = _group(name, members, exact(config["points"]), Aggregation(config.get("aggregation", "sum")))
        groups[name] = replace(group, requires=requires)
    for case in cases:
        if "/" not in case.name or case.name.partition("/")[0] not in groups:
            raise tree.error(MANIFEST, f"the test {case.name} is in none of the groups")
    return Group("secret", tuple(groups.values()), sum((exact(c["points"]) for c in configs), Fraction(0)))


def _group(name: str, cases: Sequence[Case], points: Fraction, aggregation: Aggregation) -> Group:
    each = points / max(1, len(cases)) if aggregation is Aggregation.SUM else points
    return Group(name, tuple(replace(case, max_score=each) for case in cases), points, aggregation)


def _in_folder(cases: Sequence[Case], name: str) -> list[Case]:
    return [case for case in cases if case.name.startswith(f"{name}/")]
