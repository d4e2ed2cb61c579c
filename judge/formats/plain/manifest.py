"""judgebox.yaml: the settings that a kit or an exported plain folder carries beside its tests."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from judge.base.errors import InputError
from judge.checkers import check_arguments
from judge.formats.common import file_io, statements_in
from judge.formats.materials import FolderMaterials
from judge.formats.plain import MANIFEST
from judge.formats.plain.folder import Folder, read_folder
from judge.formats.plain.reader import TOTAL
from judge.formats.plain.schemas import CHECKER_FOLDER, SAMPLES, SETTINGS, VERSION
from judge.formats.programs import read_program
from judge.formats.tree import Tree, exact
from judge.model import Aggregation, Case, Checker, FileIo, Group, Limits, Problem
from judge.model.scoring import SAMPLE


def read_with_manifest(
    folder: Path, problem_id: str, encoding: str | None, read: Collection[str]
) -> tuple[Problem, Folder]:
    tree = Tree(folder, encoding)
    version = tree.yaml(MANIFEST, {"type": "object"}).get("version", VERSION)
    if version != VERSION:
        raise tree.error(MANIFEST, f"version is {version!r}, and this judgebox reads version {VERSION} only")
    config = tree.yaml(MANIFEST, SETTINGS)
    limits, checker = Limits(**config.get("limits", {})), _checker(tree, config.get("checker"))
    is_kit = config.get("kit", False)
    # A contestant works in the kit, so whatever lies outside its samples is none of our business.
    root = tree.find(SAMPLES) or folder / SAMPLES if is_kit else folder
    found = read_folder(root, encoding, shorten=False, read=(MANIFEST, *read))
    cases = [Case(*test, limits=limits, checker=checker, public=is_kit) for test in found.tests]
    samples = [replace(case, max_score=Fraction(0), public=True) for case in _in_folder(cases, SAMPLES)]
    scored = [case for case in cases if not case.name.startswith(f"{SAMPLES}/")]
    if not scored:
        raise tree.error(".", f"there are no tests outside {SAMPLES}/")
    problem = Problem(
        id=config.get("id", problem_id),
        title=config.get("title", problem_id),
        secret=_secret(tree, config.get("groups", []), scored),
        samples=tuple(samples),
        limits=limits,
        format="kit" if is_kit else "plain",
        root=tree.root,
        statements=statements_in(tree),
        file_io=_file_io(tree, config.get("file_io")),
        notices=tree.notices(),
        materials=FolderMaterials(tree.root),
    )
    return problem, found._replace(has_checker="checker" in config)


def _file_io(tree: Tree, config: dict[str, Any] | None) -> FileIo | None:
    if not config:
        return None
    files = file_io(tree, MANIFEST, config.get("inputs", ()), config.get("output"))
    return replace(files, optional=config.get("optional", False))


def _checker(tree: Tree, config: dict[str, Any] | None) -> Checker:
    if config is None:
        return Checker()
    checker = Checker(config["name"], tuple(config.get("args", ())))
    try:
        if "language" not in config:
            check_arguments(checker)
            return checker
        from judge.checkers.conventions import CONVENTIONS

        if checker.name not in CONVENTIONS:
            raise InputError(f"a checker program follows one of these conventions: {', '.join(CONVENTIONS)}")
        program = read_program(
            tree, tree.root / CHECKER_FOLDER, config["language"], entry=config.get("entry")
        )
    except InputError as error:
        raise tree.error(MANIFEST, str(error)) from error
    return replace(checker, program=program)


def _secret(tree: Tree, configs: list[dict[str, Any]], cases: Sequence[Case]) -> Group:
    if not configs:
        return _group("secret", cases, TOTAL, Aggregation.SUM)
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
    each = points / len(cases) if aggregation is Aggregation.SUM else points
    return Group(name, tuple(replace(case, max_score=each) for case in cases), points, aggregation)


def _in_folder(cases: Sequence[Case], name: str) -> list[Case]:
    return [case for case in cases if case.name.startswith(f"{name}/")]
