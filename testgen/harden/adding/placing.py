"""Finds the secret groups that can take a new test."""

import tempfile
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from judge.authoring import Case, clean_file
from judge.base.blob import Blob
from testgen.errors import BuildError
from testgen.example_runs import ExampleRuns
from testgen.harden.adding.folders import SecretFolder, folder_of, read_folders
from testgen.harden.adding.subtask_limits import SubtaskLimits
from testgen.new_test import NewTest
from testgen.setter_programs import SetterPrograms

PREFIX = "hardened-"


@dataclass(frozen=True)
class Placed:
    test: NewTest
    name: str
    case: Case
    """Valid and answered there, with the group's limits, arguments and checker."""
    settings: Mapping[str, object] = field(default_factory=dict)
    """Arguments of its own, where every test of the group has some."""
    notices: tuple[str, ...] = ()
    copies: tuple[str, ...] = ()
    """The names that it also gets, by the plan's `include`."""
    group: str = ""


class Placer:
    def __init__(self, runs: ExampleRuns) -> None:
        self._programs = programs = runs.programs
        self._folders = list(read_folders(programs.problem, programs.plan))
        self._subtask_limits = SubtaskLimits(runs, self._folders)

    def places(self, test: NewTest) -> Iterator[Placed]:
        """The earliest first."""
        programs, content = self._programs, _as_judged(test.case.input)
        digest = content.digest()
        twins = [
            case.name
            for case in programs.problem.cases
            if case.input.size == content.size and case.input.digest() == digest
        ]
        for folder in self._open_folders(twins):
            base = _base_name(programs, folder, digest)
            cases = [
                replace(each, name=f"{folder_of(each.name)}/{base}", input=content)
                for each in folder.patterns
            ]
            if any(map(programs.complaint, cases)):
                continue
            try:
                case = programs.answer(replace(cases[0], requires=()))
            except BuildError:  # With this group's arguments or output limit.
                continue
            if (notices := self._subtask_limits.doubts(folder, case)) is None:
                continue
            if twins:
                notices += (f"{case.name} has the same input as {twins[0]}, so `testgen verify` will warn",)
            copies = tuple(each.name for each in cases[1:])
            yield Placed(test, case.name, case, folder.settings, notices, copies, folder.group)

    def closed_groups(self) -> list[str]:
        """A sentence for each group that cannot take a new test, though one there could catch a program."""
        return [
            f"{each.name} cannot take a new test: {each.obstacle}" for each in self._folders if each.obstacle
        ]

    def _open_folders(self, twins: Collection[str]) -> Iterator[SecretFolder]:
        """`twins` are the tests that have the input already. No group gets it twice."""
        groups = {each.group for each in self._folders if any(case.name in twins for case in each.cases)}
        taken = {each.name for each in self._folders if each.group in groups}
        for folder in self._folders:
            reached = {folder.name, *(folder_of(each.name) for each in folder.patterns[1:])}
            if not (folder.obstacle or folder.is_worthless or reached & taken):
                yield folder


def _as_judged(content: Blob) -> Blob:
    """A judge mends the line ends of a test file, which may be all that a program failed on."""
    with tempfile.TemporaryDirectory() as folder:
        content.save(path := Path(folder, "input"))
        cleaned, has_changed = clean_file(path)
    return cleaned if has_changed else content


def _base_name(programs: SetterPrograms, folder: SecretFolder, digest: str) -> str:
    """It sorts after the setter's own tests, so that those keep their numbers."""
    names = [case.name.removeprefix(f"{folder.name}/") for case in folder.cases]
    last = max((name for name in names if PREFIX not in name), default="")
    prefix = PREFIX if last < PREFIX else "z" * (len(last) - len(last.lstrip("z")) + 2) + f"-{PREFIX}"
    taken = {case.name.rpartition("/")[2].lower() for case in programs.problem.cases}
    return next(name for length in range(8, 65) if (name := prefix + digest[:length]) not in taken)
