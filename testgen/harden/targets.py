"""The programs that new tests are to catch, and which of them the present tests catch already."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial

from judge import Program, Report, Verdict, grade
from judge.authoring import Case, Example, prepare_program
from judge.base.console import Progress
from judge.base.errors import InputError, JudgeError
from judge.base.parallel import in_parallel
from testgen.errors import BuildError
from testgen.mutate.killing import KILLS
from testgen.programs import describe, tests_that_count
from testgen.search import Failure, ProgramUnderTest, Test
from testgen.search.failures import TLE_MARGIN
from testgen.setter_programs import SetterPrograms


class TargetRole(StrEnum):
    MUTANT = "mutant"
    EXAMPLE = "wrong example"
    GIVEN = "given program"


@dataclass(frozen=True, eq=False)
class Target:
    """A program that passes every test."""

    name: str
    role: TargetRole
    failure_on: Test
    """By ordinary runs."""
    diff: str | None = None
    """Of a mutant."""
    cpu_ms: float = 0
    """On the test where it is slowest."""


@dataclass
class Triage:
    passing: dict[Target, ProgramUnderTest] = field(default_factory=dict)
    failing: dict[str, str] = field(default_factory=dict)
    """The given programs that lose points already, each with where."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The programs that could not be judged, each with why."""


def check_reference(programs: SetterPrograms, jobs: int) -> None:
    """A solution that disagrees with the tests' answers would expose right programs."""
    reference = programs.solution_program
    programs.executable(reference)
    report = _on_the_tests(programs, reference, jobs)
    for result in report.cases:
        if result.verdict in KILLS:
            raise BuildError(
                f"{reference.name} itself gets {result.verdict} on {result.name}: {describe(result)}"
            )


def triage(programs: SetterPrograms, given: Mapping[str, Program], jobs: int, progress: Progress) -> Triage:
    """Judges the package's wrong and too slow examples, and the given programs, on the present tests."""
    examples = filter(_must_fail, programs.problem.materials.examples)
    entries = [(each.name, TargetRole.EXAMPLE, each.program) for each in examples]
    entries += [(name, TargetRole.GIVEN, program) for name, program in given.items()]

    def judge(index: int) -> tuple[int, Report | InputError]:
        try:
            return index, _on_the_tests(programs, entries[index][2])
        except InputError as error:  # Such as a language that is not installed.
            return index, error

    reports = {}
    with progress("judging", len(entries)) as advance:
        for index, report in in_parallel(judge, range(len(entries)), jobs):
            reports[index] = report
            advance(entries[index][0])
    result = Triage()
    for index, (name, role, program) in enumerate(entries):
        report = reports[index]
        if isinstance(report, InputError):
            result.left_out[name] = str(report)
        elif report.verdict is Verdict.CE and role is TargetRole.EXAMPLE:
            result.left_out[name] = "it does not compile"
        elif loss := next(_losses(report), None):
            if role is TargetRole.GIVEN:
                result.failing[name] = loss
        else:
            tested = under_test(programs, program)
            cpu_ms = max(each.cpu_ms for each in report.cases)
            result.passing[Target(name, role, partial(clear_failure, tested), cpu_ms=cpu_ms)] = tested
    return result


def under_test(programs: SetterPrograms, submission: Program) -> ProgramUnderTest:
    executable = programs.executable(prepare_program(programs.problem, submission))
    return ProgramUnderTest(programs.problem, executable, programs.sandbox)


def clear_failure(tested: ProgramUnderTest, case: Case) -> Failure | None:
    """A program that is only just too slow would pass on another day, so it gets more time."""
    limits = replace(case.limits, cpu_seconds=case.limits.cpu_seconds * TLE_MARGIN)
    failure = tested.failure(replace(case, limits=limits))
    if failure and failure.result.verdict is Verdict.TLE:  # Its message would name a limit that nobody set.
        result = replace(failure.result, message=f"far over the limit of {case.limits.cpu_seconds:g} s")
        return Failure(case, result, failure.output)
    return failure and replace(failure, case=case)


def _must_fail(example: Example) -> bool:
    return any(each.partial or "AC" not in each.required for each in example.expectations)


def _on_the_tests(programs: SetterPrograms, program: Program, jobs: int = 1) -> Report:
    names = {case.name for case in tests_that_count(programs.problem)}
    report = grade(programs.problem, program, programs.sandbox, jobs=jobs, only=names, stop_early=True)
    if report.verdict is Verdict.JE:
        causes = (describe(result) for result in report.cases if result.verdict is Verdict.JE)
        raise JudgeError(f"judging {program.name}: {report.message or next(causes, '')}")
    return report


def _losses(report: Report) -> Iterator[str]:
    if report.verdict is Verdict.CE:
        yield "CE"
    for result in report.cases:
        if result.verdict not in (Verdict.AC, Verdict.SKIP):
            yield f"{result.verdict} on {result.name}"
