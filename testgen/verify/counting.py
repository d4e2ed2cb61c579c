"""Which tests a submission must pass to earn points."""

from collections.abc import Iterable, Iterator

from judge import Problem
from judge.authoring import Aggregation, Case, Group, prerequisites


class CountingTests:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._prerequisites = prerequisites(problem)
        self.scored = list(problem.secret.cases() if problem.pass_fail else _scored(problem.secret))
        """The secret tests that points depend on directly."""

    def needed_for(self, cases: Iterable[Case]) -> list[Case]:
        """These tests, and all others that must pass before they earn anything."""
        if self._problem.pass_fail:
            return list(self._problem.cases)
        names = {case.name for case in cases}
        for case in reversed(self._problem.cases):  # A prerequisite is always an earlier test.
            if case.name in names:
                names |= self._prerequisites.get(case.name, frozenset())
        return [case for case in self._problem.cases if case.name in names]


def _scored(group: Group, needs_all: bool = False) -> Iterator[Case]:
    """`needs_all` is set below a group that one failure can cost its points."""
    if group.max_score == 0 and not needs_all:
        return
    needs_all |= group.aggregation in (Aggregation.MIN, Aggregation.PASS_FAIL)
    needs_all |= bool(group.grader and group.grader.needs_all)
    for child in group.children:
        if isinstance(child, Group):
            yield from _scored(child, needs_all)
        elif needs_all or child.max_score != 0:
            yield child
