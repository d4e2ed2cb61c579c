"""Second opinions on a new test. If a solution that is meant to be right fails it, the test may be wrong."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from judge import Verdict
from judge.authoring import OUTPUTS, Case
from judge.base.errors import CompileError, MissingToolchainError
from testgen.harden.targets import under_test
from testgen.search import Failure, ProgramUnderTest
from testgen.setter_programs import SetterPrograms


@dataclass(frozen=True)
class Objection:
    solution: str
    failure: Failure


def objection_to(programs: SetterPrograms, name: str, case: Case) -> Objection | None:
    """`name` is the one that the test would have, which says whose expectations cover it."""
    for solution, tested, may_be_slow in _right_solutions(programs, name):
        failure = tested.failure(case)
        if failure and (failure.result.verdict is Verdict.WA or not may_be_slow):
            return Objection(solution, failure)
    return None


def _right_solutions(programs: SetterPrograms, test: str) -> Iterator[tuple[str, ProgramUnderTest, bool]]:
    for example in programs.problem.materials.examples:
        rules = [each.permitted for each in example.expectations if each.covers(test)]
        if example.program.language != OUTPUTS and any("WA" not in permitted for permitted in rules):
            with suppress(CompileError, MissingToolchainError):  # `testgen verify` reports those.
                yield example.name, under_test(programs, example.program), {"AC"} not in rules
    if naive := programs.naive_program:
        yield (
            naive.name,
            ProgramUnderTest(programs.problem, programs.executable(naive), programs.sandbox),
            True,
        )
