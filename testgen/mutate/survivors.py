"""Looks for the inputs that prove survivors wrong, and shrinks them into tests."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from judge import Verdict
from judge.authoring import Case, judge_case
from judge.base.console import Progress
from judge.base.parallel import in_parallel
from testgen.mutate.killing import KILLS, MAX_TIMEOUTS, Fate, MutantResult, TimedTests, with_mutant_limits
from testgen.search import Failure, Inputs, ProgramUnderTest, find, minimise, with_fork_servers

FIRST_WAVE, LARGEST_WAVE = 40, 200
SHRINK_SECONDS = 5
"""For one input."""
_SPARE_SECONDS = 0.5
"""What an input may cost beyond a tiny one. Every survivor pays it, so only the first wave has it."""


class _Trial:
    """A survivor beside the unchanged solution. An input counts only if the solution itself passes it."""

    def __init__(self, search: "SurvivorSearch", tested: ProgramUnderTest, quick: ProgramUnderTest) -> None:
        self._search = search
        self._tested = tested
        self._quick = quick
        self.timeouts = 0

    def screen(self, case: Case) -> Failure | None:
        failure = self._quick.failure(case)
        if failure and failure.result.verdict not in KILLS:
            self.timeouts += 1
            return None
        return failure

    def screen_candidate(self, case: Case) -> Failure | None:
        timed = self._search.timed(case)
        return self.screen(timed) if timed else None

    def confirm(self, case: Case) -> Failure | None:
        case = replace(case, limits=self._search.inputs.programs.model_case.limits)
        failure = self._tested.failure(case)
        is_kill = failure and failure.result.verdict in KILLS
        return failure if is_kill and not self._search.timed_tests.original.failure(case) else None


class SurvivorSearch:
    def __init__(self, inputs: Inputs, timed_tests: TimedTests, jobs: int, progress: Progress) -> None:
        self.inputs = inputs
        self.timed_tests = timed_tests
        self._jobs = jobs
        self._progress = progress
        self._original = replace(timed_tests.original, sandbox=inputs.quick_sandbox)

    def search(self, survivors: Sequence[MutantResult], rounds: int, deadline: float) -> list[MutantResult]:
        """All survivors meet the same inputs, in waves, so that each has had its share when time runs out."""
        outcomes = dict(enumerate(survivors))
        open_ones = set(outcomes)
        samples = [timed for case in self.inputs.problem.samples if (timed := self.timed(case))]
        seen: set[str] = set()
        with self._progress("searching", len(waves := list(_waves(rounds)))) as advance:
            for wave in waves:
                if not open_ones or time.monotonic() > deadline:
                    break
                fresh = self._cases(wave, deadline)
                cases = [*samples, *(case for digest, case in fresh.items() if digest not in seen)]
                samples, seen = [], seen | set(fresh)
                meet = partial(self._meet, cases, deadline)
                work = [(index, outcomes[index]) for index in sorted(open_ones)]
                work.sort(key=lambda item: item[1].fate is Fate.SLOW)
                for index, outcome, is_open in in_parallel(meet, work, self._jobs):
                    outcomes[index] = outcome
                    if not is_open:
                        open_ones.remove(index)
                advance(f"{len(open_ones)} left after {wave.stop} rounds")
        return list(in_parallel(self._settle, outcomes.values(), self._jobs))

    def shrink(self, survivors: Sequence[MutantResult], deadline: float) -> Iterator[MutantResult]:
        """Survivors share an input where they can, so that few tests are offered."""
        offered: list[Case] = []
        with self._progress("shrinking", len(survivors)) as advance:
            for outcome in survivors:
                assert outcome.failure
                with self._trial(outcome) as trial:
                    shared = (
                        trial.confirm(case)
                        for case in offered
                        if trial.screen(with_mutant_limits(case, self.timed_tests.quickest_ms))
                    )
                    failure = next(filter(None, shared), None)
                    if failure is None:
                        until = min(deadline, time.monotonic() + SHRINK_SECONDS)
                        failure = minimise(
                            self.inputs,
                            outcome.failure,
                            trial.screen_candidate,
                            trial.confirm,
                            deadline=until,
                        )
                        offered.append(failure.case)
                advance(outcome.subject.name)
                yield replace(outcome, failure=failure)

    def timed(self, case: Case, spare: float = _SPARE_SECONDS) -> Case | None:
        """The case with a mutant's time limit, if the unchanged solution passes it quickly."""
        original = self._original
        seconds = min(case.limits.cpu_seconds, spare + 2 * self.timed_tests.quickest_ms / 1000)
        brief = replace(
            case, limits=replace(case.limits, cpu_seconds=seconds, wall_seconds=case.limits.wall_limit)
        )
        result, _ = judge_case(original.problem, brief, original.executable, original.sandbox)
        return with_mutant_limits(case, result.cpu_ms) if result.verdict is Verdict.AC else None

    def _cases(self, wave: range, deadline: float) -> dict[str, Case]:
        """The wave's distinct inputs by digest, the smallest first."""

        def make(number: int) -> Case | None:
            case = self.inputs.fresh(number) if time.monotonic() < deadline else None
            return case and self.timed(case, 0 if wave.start else _SPARE_SECONDS)

        made = {case.input.digest(): case for case in in_parallel(make, wave, self._jobs) if case}
        return dict(sorted(made.items(), key=lambda item: (item[1].input.size, item[0])))

    def _meet(
        self, cases: list[Case], deadline: float, work: tuple[int, MutantResult]
    ) -> tuple[int, MutantResult, bool]:
        index, outcome = work
        with self._trial(outcome) as trial:
            rounds = (number for number in range(len(cases)) if trial.timeouts < MAX_TIMEOUTS)
            found = find(
                self.inputs, cases.__getitem__, rounds, trial.screen, trial.confirm, deadline=deadline
            )
        if found.failure is None:
            return index, replace(outcome, tried=outcome.tried + found.rounds), trial.timeouts < MAX_TIMEOUTS
        return index, replace(outcome, failure=found.failure), False

    def _settle(self, outcome: MutantResult) -> MutantResult:
        if outcome.failure is None:
            return outcome
        if outcome.fate is Fate.SLOW:  # A test may yet kill it, given the time.
            patient = self.timed_tests.run(outcome.subject, patient=True)
            if patient.fate is Fate.KILLED:
                return patient
        return replace(outcome, fate=Fate.SURVIVED)

    @contextmanager
    def _trial(self, outcome: MutantResult) -> Iterator[_Trial]:
        tested = self.timed_tests.tested(outcome.subject.program)
        with with_fork_servers(tested.sandbox) as quick:
            yield _Trial(self, tested, replace(tested, sandbox=quick))


def _waves(rounds: int) -> Iterator[range]:
    start, size = 0, FIRST_WAVE
    while start < rounds:
        yield range(start, min(start + size, rounds))
        start, size = start + size, min(2 * size, LARGEST_WAVE)
