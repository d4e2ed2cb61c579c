"""Runs wrong programs on a problem's tests, cheapest first, until one test kills them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import accumulate

from judge import CaseResult, Program, Verdict
from judge.authoring import (
    Case,
    Executable,
    TemporaryBuilds,
    build,
    judge_case,
    syntax_errors,
    with_room_for_sanitizers,
)
from judge.base.errors import InputError, JudgeError
from judge.base.parallel import in_parallel
from judge.base.text import one_line
from testgen.errors import BuildError
from testgen.mutate.subjects import Subject, with_source
from testgen.programs import describe, is_python, tests_that_count
from testgen.search import Failure, ProgramUnderTest, with_fork_servers
from testgen.setter_programs import SetterPrograms

KILLS = frozenset({Verdict.WA, Verdict.RE, Verdict.OLE})
SLOWNESS = frozenset({Verdict.TLE, Verdict.MLE})
MAX_TIMEOUTS = 3
"""After so many, a program is taken to loop for ever."""
_SLOWDOWN, _GRACE_SECONDS = 4, 0.1
_RUNAWAY_FACTOR = 20
_BUILD_MS = 1000
"""About what it costs to compile a mutant alone."""


class Fate(StrEnum):
    KILLED = "killed"
    SURVIVED = "survived"
    SLOW = "only slow"
    EQUIVALENT = "possibly equivalent"


@dataclass(frozen=True)
class MutantResult:
    subject: Subject
    fate: Fate
    failure: Failure | None = None
    """On the test that killed it, or on the input that proves a survivor wrong."""
    tried: int = 0
    """How many fresh inputs failed to tell it from the solution."""


def with_mutant_limits(case: Case, cpu_ms: float) -> Case:
    """The case with a time limit that suits the mutants of a solution that takes `cpu_ms`."""
    seconds = _GRACE_SECONDS + _SLOWDOWN * cpu_ms / 1000
    return replace(case, limits=replace(case.limits, cpu_seconds=seconds, wall_seconds=2 * seconds + 3))


def _each_once(cases: Iterable[Case]) -> Sequence[Case]:
    """Without the repeats of a test that several subtasks share."""
    tests: dict[object, Case] = {}
    for case in cases:
        way = case.args, case.interactor_args, case.checker.name, case.checker.args, case.limits
        tests.setdefault((case.data_identity, way, case.name if case.files else None), case)
    return tuple(tests.values())


class _SanitizedProgram(ProgramUnderTest):
    def failure(self, case: Case) -> Failure | None:
        failure = super().failure(replace(case, limits=with_room_for_sanitizers(case.limits)))
        return failure and replace(failure, case=case)


class TimedTests:
    """The tests that cost points, timed with the unchanged solution."""

    def __init__(self, programs: SetterPrograms, solution: Program, jobs: int) -> None:
        problem = programs.problem
        self._programs = programs
        self.solution = solution
        self.notices: list[str] = []
        self._builds = TemporaryBuilds()
        self.original = self.tested(solution)
        self.tests = _each_once(tests_that_count(problem))
        planned = programs.plan.tests if programs.plan and solution == programs.naive_program else ()
        spared = {test.name for test in planned if not test.naive}
        spared_inputs = {id(case.input) for case in problem.cases if case.name in spared}
        timed = [case for case in self.tests if id(case.input) not in spared_inputs]
        self._results = dict(in_parallel(self._time, timed, jobs))
        passed = [case for case in timed if self._results[case.name].verdict is Verdict.AC]
        if not passed:
            raise InputError(f"{solution.name} finishes no test within the limits, so it cannot be mutated")
        self.quickest_ms = min(self._results[case.name].cpu_ms for case in passed)
        self.affordable = sorted(passed, key=self._cost)
        spent = accumulate((self._results[case.name].cpu_ms for case in self.affordable), initial=0.0)
        self._cheaper_than_a_build = self.affordable[: sum(cpu_ms < _BUILD_MS for cpu_ms in spent)]

    def tested(self, program: Program, *, sanitized: bool = False) -> ProgramUnderTest:
        """Its own build. Those of the solution's variants do not stay in the cache."""
        problem, sandbox = self._programs.problem, self._programs.sandbox
        is_variant = program.name == self.solution.name and program != self.solution
        into = self._builds if is_variant else None
        executable = build(program, sandbox, limits=problem.compile_limits, debug=sanitized, into=into)
        return (_SanitizedProgram if sanitized else ProgramUnderTest)(problem, executable, sandbox)

    def suits_sanitizers(self) -> bool:
        """Whether the unchanged solution passes its tests under them. If not, a notice says why."""
        try:
            tested = self.tested(self.solution, sanitized=True)
            failure = next(filter(None, map(tested.failure, self.affordable)), None)
            if failure is None:
                return True
            verdict, test = failure.result.verdict, failure.case.name
            cause = f"under `judge run --debug`, {self.solution.name} gets {verdict} on {test}"
        except JudgeError as error:  # The sanitizers may not be installed.
            cause = one_line(str(error))
        self.notices.append(f"an array one too small may have been overrun unnoticed: {cause}")
        return False

    @contextmanager
    def screening(self, subject: Subject) -> Iterator[ProgramUnderTest]:
        """The cheapest way to run it many times. `tested` has the last word."""
        tested = self.tested(subject.program, sanitized=subject.is_sanitized)
        with with_fork_servers(tested.sandbox) as quick:
            yield replace(tested, sandbox=quick)

    def syntax_errors(self, program: Program) -> str:
        return syntax_errors(program, self._programs.sandbox, self._programs.problem.compile_limits)

    def passes_cheap_tests(self, shared: Executable) -> bool:
        """Those on which a shared program may kill."""
        tested = replace(self.original, executable=shared)
        return not any(map(tested.failure, self._cheaper_than_a_build))

    def uses(self, file: str) -> bool:
        """Whether the solution loads that file of its own."""
        broken = self.tested(with_source(self.solution, file, b"raise SystemExit(1)\n"))
        return broken.failure(self.affordable[0]) is not None

    def run(self, subject: Subject, *, patient: bool = False) -> MutantResult:
        """A patient run skips no test, and hurries a mutant only once it has used up a whole time limit."""
        if subject.shared and not patient and (kill := self._quick_kill(subject.shared)):
            return MutantResult(subject, Fate.KILLED, kill)
        cases, is_mutant = self.affordable, subject.diff is not None
        if not is_mutant:
            cases = [*cases, *(case for case in self.tests if case not in cases)]
        tested = self.tested(subject.program, sanitized=subject.is_sanitized)
        has_server, timeouts = is_mutant and is_python(subject.program), 0
        with with_fork_servers(tested.sandbox) as quick:
            for case in cases:
                if is_mutant and (timeouts or not patient):
                    case = self._with_short_limit(case)
                # Many die at the first test, before a fork server has paid for itself.
                is_screened = has_server and not patient and case.name != cases[0].name
                failure = (replace(tested, sandbox=quick) if is_screened else tested).failure(case)
                if failure and is_screened and failure.result.verdict in KILLS:
                    failure = tested.failure(case)
                is_runaway = failure and patient and is_mutant and not timeouts and self._is_runaway(failure)
                if failure and (failure.result.verdict in KILLS or is_runaway):
                    return MutantResult(subject, Fate.KILLED, failure)
                timeouts += failure is not None
                if timeouts == MAX_TIMEOUTS and not patient:
                    break
        return MutantResult(subject, Fate.SLOW if timeouts else Fate.EQUIVALENT)

    def _quick_kill(self, shared: Executable) -> Failure | None:
        """Most mutants die here. The rest need their own build, in which undefined behaviour may differ."""
        tested = replace(self.original, executable=shared)
        failures = (tested.failure(self._with_short_limit(case)) for case in self._cheaper_than_a_build)
        failure = next(filter(None, failures), None)
        return failure if failure and failure.result.verdict in KILLS else None

    def _is_runaway(self, failure: Failure) -> bool:
        """Whether a test that exhausted it is so easy for the solution that speed cannot be the cause."""
        limit_ms = failure.case.limits.cpu_seconds * 1000
        is_easy = self._results[failure.case.name].cpu_ms * _RUNAWAY_FACTOR < limit_ms
        # The wall clock says nothing on a busy machine.
        return is_easy and (failure.result.verdict is Verdict.MLE or failure.result.cpu_ms >= limit_ms)

    def _with_short_limit(self, case: Case) -> Case:
        return with_mutant_limits(case, self._results[case.name].cpu_ms)

    def _time(self, case: Case) -> tuple[str, CaseResult]:
        original = self.original
        result, _ = judge_case(original.problem, case, original.executable, original.sandbox)
        if result.verdict not in SLOWNESS | {Verdict.AC}:
            raise BuildError(
                f"{self.solution.name} itself gets {result.verdict} on {case.name}: {describe(result)}"
            )
        return case.name, result

    def _cost(self, case: Case) -> tuple[int, int]:
        """Coarse, so that noise in the timing rarely changes which test is credited with a kill."""
        return int(
            self._results[case.name].cpu_ms / (2 * self.quickest_ms + 20)
        ).bit_length(), case.input.size
