"""The folders of secret tests, and whether one more test could stand in each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from judge import Problem
from judge.authoring import Case
from judge.base.blob import EMPTY
from judge.base.documents import read_yaml
from judge.base.errors import PackageError
from testgen.harden.adding.preview import Addition, preview
from testgen.harden.adding.worth import costs_points, own_cases, total_fault
from testgen.plan import Plan, is_within

_PROBE = "hardened-NEW"
_ARGUMENTS = ("args", "input_validator_args", "output_validator_args")


@dataclass(frozen=True)
class SecretFolder:
    name: str
    group: str
    cases: tuple[Case, ...]
    """The tests that it has."""
    patterns: tuple[Case, ...] = ()
    """What a new test would be, without its data: here, then in each folder that includes this one."""
    settings: Mapping[str, object] = field(default_factory=dict)
    """Arguments that a new test needs in a YAML file of its own, as all the others have."""
    obstacle: str | None = None
    """Why it cannot take a test."""
    is_worthless: bool = False
    """To fail a new test here would cost no points."""


def folder_of(name: str) -> str:
    return name.rpartition("/")[0]


def read_folders(problem: Problem, plan: Plan | None) -> Iterator[SecretFolder]:
    """In the order of judging. A group that has tests only in folders below it gives each of those."""
    if problem.materials.setters_folder is None:
        yield from _plain_groups(problem)
        return
    by_folder: dict[str, list[Case]] = {}
    groups = {}
    for group in problem.secret.groups():
        cases = [case for case in own_cases(group) if is_within(case.name, "secret")]
        has_own = any(folder_of(case.name) == group.name for case in cases)
        for case in cases:
            name = group.name if has_own else folder_of(case.name)
            by_folder.setdefault(name, []).append(case)
            groups[name] = group.name
    order = {case.name: index for index, case in enumerate(problem.cases)}
    for name in sorted(by_folder, key=lambda name: order[by_folder[name][0].name]):
        yield _tried(problem, plan, name, groups[name], tuple(by_folder[name]))


def _plain_groups(problem: Problem) -> Iterator[SecretFolder]:
    """Of a format that no test is written into. A new test is taken to be like the group's largest."""
    for group in problem.secret.groups():
        if cases := tuple(own_cases(group)):
            like = max(cases, key=lambda case: (case.max_score != 0, case.input.size))
            name = f"{folder_of(like.name) or 'secret'}/{_PROBE}"
            pattern = replace(like, name=name, answer=EMPTY, hint="", description="")
            is_worthless = not costs_points(problem, {like.name})
            yield SecretFolder(group.name, group.name, cases, (pattern,), is_worthless=is_worthless)


def _tried(
    problem: Problem, plan: Plan | None, name: str, group: str, cases: tuple[Case, ...]
) -> SecretFolder:
    known = {case.name for case in problem.cases}
    settings: Mapping[str, object] = {}

    def with_probe() -> tuple[Problem, list[Case]]:
        probe = f"{name}/{_PROBE}"
        after = preview(problem, plan, [Addition(probe, settings=settings)])
        new = (case for case in after.cases if case.name not in known)
        return after, sorted(new, key=lambda case: case.name != probe)

    def is_like_another(new: Case) -> bool:
        return any(_handling(case) == _handling(new) for case in cases)

    try:
        after, new = with_probe()
        if not is_like_another(new[0]):
            settings = _own_arguments(problem, plan, max(cases, key=lambda case: case.input.size))
            after, new = with_probe()
    except PackageError as error:
        return SecretFolder(name, group, cases, obstacle=str(error).partition(";")[0])
    if fault := total_fault(problem, after):
        return SecretFolder(name, group, cases, tuple(new), obstacle=f"with one more test, {fault}")
    if not is_like_another(new[0]):
        return SecretFolder(
            name, group, cases, tuple(new), obstacle="each of its tests has files or settings of its own"
        )
    is_worthless = not costs_points(after, {case.name for case in new})
    return SecretFolder(name, group, cases, tuple(new), settings, is_worthless=is_worthless)


def _handling(case: Case) -> tuple[object, ...]:
    return case.args, case.checker, case.interactor_args, case.validator_args, bool(case.files)


def _own_arguments(problem: Problem, plan: Plan | None, case: Case) -> dict[str, object]:
    assert problem.root
    path = problem.root / f"data/{case.name}.yaml"
    encoding = plan.encoding if plan else None
    stated = read_yaml(path, {"type": "object"}, encoding).value if path.is_file() else {}
    return {key: _as_text(stated[key]) for key in _ARGUMENTS if key in stated}


def _as_text(words: object) -> object:
    """A package may give a number as an argument; a plan may not."""
    if isinstance(words, dict):
        return {key: _as_text(value) for key, value in words.items()}
    return list(map(str, words)) if isinstance(words, list) else words
