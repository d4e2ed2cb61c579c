"""Looks for the inputs that prove survivors wrong, and shrinks them into tests."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from judge import Verdict
from judge.authoring import Case, judge_case
from judge.base.console import Progress
from judge.base.parallel import in_parallel
from testgen.mutate.killing import KILLS, MAX_TIMEOUTS, Fate, MutantResult, TimedTests, with_mutant_limits
from testgen.mutate.large_inputs import large_failing_cases, obstacle_to_large_inputs
from testgen.mutate.subjects import Subject, is_c_or_cpp
from testgen.search import Failure, Inputs, ProgramUnderTest
from testgen.search.many import SharedSearch

SHRINKING_SECONDS = 20
_LARGE_SHARE = 0.5
"""Of the search's time, where large inputs are tried at all."""
_SPARE_SECONDS = 0.5
"""What a costly input may take beyond a tiny one. Every survivor pays it."""


def proof_of_fault(timed_tests: TimedTests, subject: Subject, case: Case) -> Failure | None:
    """By ordinary runs. An input counts only if the unchanged solution passes it."""
    tested = partial(timed_tests.tested, sanitized=subject.is_sanitized)
    failure = tested(subject.program).failure(case)
    is_kill = failure and failure.result.verdict in KILLS
    return failure if is_kill and not tested(timed_tests.solution).failure(case) else None


def search_survivors(
    inputs: Inputs,
    timed_tests: TimedTests,
    survivors: Sequence[MutantResult],
    *,
    seed: str,
    rounds: int,
    seconds: float,
    jobs: int,
    progress: Progress,
) -> list[MutantResult]:
    """Their fates after the search, in the same order."""
    search = SharedSearch(inputs, jobs, progress, partial(_with_short_limit, inputs, timed_tests))
    trials = [partial(_open_trial, inputs, timed_tests, each.subject) for each in survivors]
    deadline = time.monotonic() + seconds
    goes_large = is_c_or_cpp(timed_tests.solution) and not obstacle_to_large_inputs(inputs, timed_tests)
    reserve = seconds * _LARGE_SHARE if goes_large else 0
    found = search.search(trials, inputs.problem.samples, rounds, deadline - reserve)
    if goes_large:
        passing = {
            index: each.subject
            for index, each in enumerate(survivors)
            if each.fate is Fate.EQUIVALENT and not found[index].failure
        }
        left = max(reserve, deadline - time.monotonic())
        for index, case in large_failing_cases(search, timed_tests, passing, seed, left):
            found[index] = found[index]._replace(failure=proof_of_fault(timed_tests, passing[index], case))

    def settle(index: int) -> tuple[int, MutantResult]:
        outcome, (tried, failure) = survivors[index], found[index]
        if failure is None:
            return index, replace(outcome, tried=tried)
        if outcome.fate is Fate.SLOW:  # A test may yet kill it, given the time.
            patient = timed_tests.run(outcome.subject, patient=True)
            if patient.fate is Fate.KILLED:
                return index, patient
        return index, replace(outcome, fate=Fate.SURVIVED, failure=failure)

    outcomes = dict(sorted(in_parallel(settle, range(len(survivors)), jobs)))
    proven = {
        index: (trials[index], each.failure)
        for index, each in outcomes.items()
        if each.fate is Fate.SURVIVED and each.failure
    }
    shrunk = search.shrink([*proven.values()], time.monotonic() + SHRINKING_SECONDS)
    for index, failure in zip(proven, shrunk, strict=True):
        outcomes[index] = replace(outcomes[index], failure=failure)
    return list(outcomes.values())


def _with_short_limit(
    inputs: Inputs, timed_tests: TimedTests, case: Case, may_be_costly: bool
) -> Case | None:
    """The case with a mutant's time limit, if the unchanged solution passes it quickly."""
    spare = _SPARE_SECONDS if may_be_costly else 0
    seconds = min(case.limits.cpu_seconds, spare + 2 * timed_tests.quickest_ms / 1000)
    brief = replace(
        case, limits=replace(case.limits, cpu_seconds=seconds, wall_seconds=case.limits.wall_limit)
    )
    result, _ = judge_case(inputs.problem, brief, timed_tests.original.executable, inputs.quick_sandbox)
    return with_mutant_limits(case, result.cpu_ms) if result.verdict is Verdict.AC else None


@dataclass
class _MutantTrial:
    inputs: Inputs
    timed_tests: TimedTests
    subject: Subject
    quick: ProgramUnderTest
    timeouts: int = 0

    @property
    def gave_up(self) -> bool:
        return self.timeouts >= MAX_TIMEOUTS

    def screen(self, case: Case) -> Failure | None:
        failure = self.quick.failure(case)
        if failure and failure.result.verdict not in KILLS:
            self.timeouts += 1
            return None
        return failure

    def confirm(self, case: Case) -> Failure | None:
        unhurried = replace(case, limits=self.inputs.programs.model_case.limits)
        return proof_of_fault(self.timed_tests, self.subject, unhurried)


@contextmanager
def _open_trial(inputs: Inputs, timed_tests: TimedTests, subject: Subject) -> Iterator[_MutantTrial]:
    with timed_tests.screening(subject) as quick:
        yield _MutantTrial(inputs, timed_tests, subject, quick)
