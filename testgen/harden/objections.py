"""Second opinions on a new test. If a solution that is meant to be right fails it, the test may be wrong."""

from collections.abc import Iterator
from dataclasses import dataclass

from judge import Verdict
from judge.authoring import OUTPUTS, Case, Example
from judge.base.text import count_of
from testgen.example_runs import ExampleRuns
from testgen.search import Failure, ProgramUnderTest


@dataclass(frozen=True)
class Objection:
    solution: str
    failure: Failure


def objection_to(runs: ExampleRuns, case: Case) -> Objection | None:
    """The case has the name of its place, which says whose expectations cover it."""
    for solution, tested, may_be_slow in _right_solutions(runs, case.name):
        failure = tested.failure(case)
        if failure and (failure.result.verdict is Verdict.WA or not may_be_slow):
            return Objection(solution, failure)
    return None


def unheard_solutions(runs: ExampleRuns) -> Iterator[str]:
    """A notice of the right solutions that could not object, though they would on another judge."""
    names = [
        each.name
        for each in runs.programs.problem.materials.examples
        if each.program.language != OUTPUTS and each.name not in runs.tested and _is_never_wrong(each)
    ]
    if names:
        yield (
            f"{count_of(len(names), 'right solution')} cannot run here, and did not check the new tests: "
            f"{', '.join(names)}; `testgen verify` says why"
        )


def _is_never_wrong(example: Example) -> bool:
    return any("WA" not in each.permitted for each in example.verdict_rules)


def _right_solutions(runs: ExampleRuns, test: str) -> Iterator[tuple[str, ProgramUnderTest, bool]]:
    programs = runs.programs
    for example in runs.examples:
        rules = [each.permitted for each in example.verdict_rules if each.covers(test)]
        if any("WA" not in permitted for permitted in rules):
            yield example.name, runs.tested[example.name], {"AC"} not in rules
    if naive := programs.naive_program:
        yield (
            naive.name,
            ProgramUnderTest(programs.problem, programs.executable(naive), programs.sandbox),
            True,
        )
