"""Whether an input belongs in a subtask whose limits no validator checks.

A test beyond those limits would cost right partial solutions their points.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from operator import attrgetter

from judge.authoring import Case
from judge.base.blob import Blob
from testgen.harden.adding.examples import ExampleRuns
from testgen.harden.adding.folders import Folder
from testgen.setter_programs import SetterPrograms

_TESTS_COMPARED = 8
_BYTES_READ = 1 << 16
_NUMBER = re.compile(rb"(?<![\w.])-?\d{1,100}")


class Evidence:
    def __init__(self, programs: SetterPrograms, folders: Sequence[Folder]) -> None:
        self._programs = programs
        self._folders = [folder for folder in folders if not folder.is_worthless]
        self._runs = ExampleRuns(programs)
        self._wider: dict[str, Folder | None] = {}

    def wider_than(self, folder: Folder) -> Folder | None:
        """Another group that seems to allow more, though the validators do not tell the two apart."""
        if self._programs.problem.pass_fail:
            return None
        if folder.name not in self._wider:
            alike = [
                other
                for other in self._folders
                if other.group == folder.group
                or not (self._rejects(folder, other) or self._rejects(other, folder))
            ]
            widest = self._widest(alike)
            self._wider[folder.name] = None if widest.group == folder.group else widest
        return self._wider[folder.name]

    def fits(self, folder: Folder, case: Case) -> bool:
        """Whether the test stays within what the folder's tests reach, and partial solutions pass it."""
        return _Extent.of([each.input for each in folder.cases]).covers(_Extent.of([case.input])) and not any(
            not self._runs.passes(example, [case])
            and self._runs.passes(example, folder.cases)
            and not self._runs.passes(example, self._programs.problem.cases[::-1])
            for example in self._runs.examples
            if not example.name.startswith("accepted/")
        )

    def _rejects(self, folder: Folder, other: Folder) -> bool:
        """Whether the validators refuse one of the other's tests in this folder."""
        programs, pattern = self._programs, (*folder.patterns, *folder.cases)[0]
        largest = sorted(other.cases, key=lambda case: -case.input.size)[:_TESTS_COMPARED]
        return any(
            programs.validator_arguments(case) != programs.validator_arguments(pattern)
            and programs.complaint(replace(pattern, input=case.input, args=case.args, files=case.files))
            for case in largest
        )

    def _widest(self, folders: Sequence[Folder]) -> Folder:
        """That of `stress_like`; or else the last, unless its tests are far smaller than another's."""
        plan = self._programs.plan
        for folder in folders:
            if plan and any(case.name == plan.stress_like for case in folder.cases):
                return folder
        extents = [_Extent.of([case.input for case in folder.cases]) for folder in folders]
        for measure in (attrgetter("size"), attrgetter("highest")):
            most = max(map(measure, extents))
            kept = [pair for pair in zip(folders, extents, strict=True) if 2 * measure(pair[1]) >= most]
            folders, extents = [folder for folder, _ in kept], [extent for _, extent in kept]
        return folders[-1]


@dataclass(frozen=True)
class _Extent:
    """How far some inputs go."""

    size: int
    lowest: int
    highest: int
    first_line: tuple[int, ...]
    """The highest of each number in it. The sizes that subtasks limit usually stand there."""

    @staticmethod
    def of(inputs: Sequence[Blob]) -> "_Extent":
        heads = [content.read(_BYTES_READ) for content in inputs]
        numbers = [1, *(number for head in heads for number in _numbers(head))]
        first_lines = (_numbers(head.partition(b"\n")[0])[:8] for head in heads)
        first_line = tuple(map(max, zip_longest(*first_lines, fillvalue=0)))
        return _Extent(max(content.size for content in inputs), min(numbers), max(numbers), first_line)

    def covers(self, other: "_Extent") -> bool:
        return (
            other.size <= self.size
            and self.lowest <= other.lowest <= other.highest <= self.highest
            and all(theirs <= ours for ours, theirs in zip(self.first_line, other.first_line, strict=False))
        )


def _numbers(text: bytes) -> list[int]:
    return list(map(int, _NUMBER.findall(text)))
