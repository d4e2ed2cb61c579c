"""Whether an input belongs in a subtask whose limits no validator checks.

A test beyond those limits would cost right partial solutions their points.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from judge.authoring import Case
from judge.base.blob import Blob
from testgen.example_runs import ExampleRuns, parts_to_fail
from testgen.harden.adding.folders import SecretFolder

_TESTS_COMPARED = 8
_FAR = 2
"""Tests that reach the same limits differ in size by less than this factor."""
_BYTES_READ = 1 << 16
_NUMBER = re.compile(rb"(?<![\w.])-?\d{1,100}")


class SubtaskLimits:
    def __init__(self, runs: ExampleRuns, folders: Sequence[SecretFolder]) -> None:
        self._programs = runs.programs
        self._folders = [folder for folder in folders if not folder.is_worthless]
        self._runs = runs
        self._alike: dict[str, list[SecretFolder]] = {}

    def doubts(self, folder: SecretFolder, case: Case) -> tuple[str, ...] | None:
        """The notices with which a valid test may go into the folder. None if it may not."""
        if self._programs.problem.pass_fail:
            return ()
        if folder.name not in self._alike:
            self._alike[folder.name] = [each for each in self._folders if self._passes_for(folder, each)]
        alike = self._alike[folder.name]
        others = [each.group for each in alike if each.group != folder.group]
        if not others:
            return ()
        plan = self._programs.plan
        stated = [each for each in alike if plan and plan.stress_like in {old.name for old in each.cases}]
        widest = (stated[0] if stated else _widest(alike)).group
        if widest != folder.group:
            notice = (
                f"no validator tells {folder.group} from {widest}; the new tests in {folder.group} "
                "are no larger than its others, but check that they keep to its other limits"
            )
            return (notice,) if self._fits(folder, case) else None
        notice = (
            f"no validator tells {widest} from {others[0]}, and {widest} is taken to have the widest limits; "
            "if it has not, name a test of the widest group in the plan's `stress_like`"
        )
        return () if stated else (notice,)

    def _passes_for(self, folder: SecretFolder, other: SecretFolder) -> bool:
        """Whether the validators let the other's tests into this folder, for want of a rule."""
        if other.group == folder.group:
            return True
        if self._rejects(folder, other):
            return False
        if not self._rejects(other, folder):
            return True
        # The other is a special case of this one, unless this one has no rule at all and far smaller tests.
        is_smaller = _FAR * _size(folder) < _size(other)
        return is_smaller and not any(self._rejects(folder, each) for each in self._folders)

    def _fits(self, folder: SecretFolder, case: Case) -> bool:
        """Whether the test stays within what the folder's tests reach, and partial solutions pass it."""
        problem = self._programs.problem
        return _Extent.of([each.input for each in folder.cases]).covers(_Extent.of([case.input])) and not any(
            not self._runs.passes(example, [case])
            and self._runs.passes(example, folder.cases)
            and not self._runs.passes(example, problem.cases[::-1])
            for example in self._runs.examples
            if not example.name.startswith("accepted/")
            and not any(part and covers(case.name) for part, covers in parts_to_fail(problem, example))
        )

    def _rejects(self, folder: SecretFolder, other: SecretFolder) -> bool:
        """Whether the validators refuse one of the other's tests in this folder."""
        programs, pattern = self._programs, (*folder.patterns, *folder.cases)[0]
        largest = sorted(other.cases, key=lambda case: -case.input.size)[:_TESTS_COMPARED]
        return any(
            programs.validator_arguments(case) != programs.validator_arguments(pattern)
            and programs.complaint(replace(pattern, input=case.input, args=case.args, files=case.files))
            for case in largest
        )


def _widest(folders: Sequence[SecretFolder]) -> SecretFolder:
    """The last, unless its tests or their numbers are far smaller than another's."""
    for measure in (_size, _highest):
        values = [measure(folder) for folder in folders]
        folders = [each for each, value in zip(folders, values, strict=True) if _FAR * value >= max(values)]
    return folders[-1]


def _size(folder: SecretFolder) -> int:
    return max(case.input.size for case in folder.cases)


def _highest(folder: SecretFolder) -> int:
    return _Extent.of([case.input for case in folder.cases]).highest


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
