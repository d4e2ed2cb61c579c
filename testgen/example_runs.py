"""A package's example submissions: where each is meant to fail, and how it fares on tests, old and new."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from judge import CaseResult, Problem, Program, Verdict
from judge.authoring import OUTPUTS, Case, Example, judge_case, prepare_program
from judge.base.errors import CompileError, InputError
from testgen.search import ProgramUnderTest
from testgen.setter_programs import SetterPrograms

_ROUNDING = Fraction(1, 100)
"""A full score such as 100/3 can only be written rounded."""


def under_test(programs: SetterPrograms, submission: Program) -> ProgramUnderTest:
    executable = programs.executable(prepare_program(programs.problem, submission))
    return ProgramUnderTest(programs.problem, executable, programs.sandbox)


def parts_to_fail(problem: Problem, example: Example) -> Iterator[tuple[str | None, Callable[[str], bool]]]:
    """Where it must not pass every test: a glob, or None for the whole problem, and the names covered."""
    for each in example.verdict_rules:
        maxima = [group.max_score or 0 for group in problem.secret.groups() if each.covers(group.name)]
        loses_points = each.partial or (each.score and each.score[1] < max(maxima, default=0) - _ROUNDING)
        if loses_points or "AC" not in each.required:
            yield None if each.covers(problem.secret.name) else each.cases, each.covers


class ExampleRuns:
    """Each example is built once, and runs on a test once."""

    def __init__(self, programs: SetterPrograms) -> None:
        self.programs = programs
        self._results: dict[tuple[object, ...], CaseResult] = {}

    @cached_property
    def tested(self) -> dict[str, ProgramUnderTest]:
        """By name, those that can run here. `testgen verify` reports the others."""
        found = {}
        for example in self.programs.problem.materials.examples:
            if example.program.language != OUTPUTS:
                with suppress(CompileError, InputError):
                    found[example.name] = under_test(self.programs, example.program)
        return found

    @property
    def examples(self) -> list[Example]:
        return [each for each in self.programs.problem.materials.examples if each.name in self.tested]

    def result(self, example: Example, case: Case) -> CaseResult:
        key, tested = (example.name, case.name, case.limits), self.tested[example.name]
        if key not in self._results:
            self._results[key], _ = judge_case(tested.problem, case, tested.executable, tested.sandbox)
        return self._results[key]

    def passes(self, example: Example, cases: Iterable[Case]) -> bool:
        return all(self.result(example, case).verdict is Verdict.AC for case in cases)
