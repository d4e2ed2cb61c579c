"""Looks for an input that each target fails: among small inputs first, then among large ones."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from judge import Program, Verdict
from judge.authoring import Case
from judge.base.console import Progress
from judge.base.parallel import in_parallel
from testgen.harden.adding.placing import Placer
from testgen.harden.targets import Target, TargetRole
from testgen.mutate.killing import KILLS, Fate, TimedTests
from testgen.mutate.measure import fates_of
from testgen.mutate.planting import solution_mutants
from testgen.mutate.survivors import SHRINKING_SECONDS, proof_of_fault
from testgen.new_test import NewTest
from testgen.programs import tests_that_count
from testgen.search import Failure, Inputs, ProgramUnderTest, Test, with_fork_servers
from testgen.search.many import OpenTrial, SharedSearch
from testgen.slow import Slowest, slowest_inputs

READABLE_BYTES = 1000
"""A large input is replaced by a shrunk one only if that is this small: a generator line says more."""


@dataclass(frozen=True)
class Exposure:
    failure: Failure
    test: NewTest
    unshrunk: NewTest | None = None
    """Shrinking seeks out odd inputs. If a right solution objects to that one, this may still serve."""


@dataclass
class Findings:
    exposed: dict[Target, Exposure] = field(default_factory=dict)
    tried: dict[Target, int] = field(default_factory=dict)
    """How many fresh inputs each of the others has passed."""
    slowest: dict[Target, Slowest] = field(default_factory=dict)
    mutants: int = 0
    """How many were planted."""
    unproven_mutants: list[int] = field(default_factory=list)
    """For each that is possibly equivalent, how many fresh inputs it has passed."""
    notices: list[str] = field(default_factory=list)

    def expose(self, target: Target, failure: Failure, test: NewTest | None = None) -> None:
        self.exposed[target] = Exposure(failure, test or NewTest(failure.case))
        self.tried.pop(target, None)

    def shrink(self, target: Target, small: Failure) -> None:
        self.exposed[target] = Exposure(small, NewTest(small.case), self.exposed[target].test)

    def small_cases(self) -> list[Case]:
        cases = (each.test.case for each in self.exposed.values() if each.failure.result.verdict in KILLS)
        distinct = {case.input.digest(): case for case in cases}
        return sorted(distinct.values(), key=lambda case: case.input.size)


@dataclass(frozen=True)
class Exposer:
    inputs: Inputs
    placer: Placer
    seed: str
    rounds: int
    jobs: int
    progress: Progress
    findings: Findings = field(default_factory=Findings)

    def search_mutants(self, solution: Program, seconds: float) -> None:
        programs, findings = self.inputs.programs, self.findings
        timed_tests = TimedTests(programs, solution, self.jobs)
        mutants, notices = solution_mutants(
            programs, solution, timed_tests, jobs=self.jobs, progress=self.progress
        )
        findings.mutants, findings.notices = len(mutants), [*findings.notices, *notices]
        outcomes = fates_of(
            mutants,
            self.inputs,
            timed_tests,
            rounds=self.rounds,
            seconds=seconds,
            seed=self.seed,
            jobs=self.jobs,
            progress=self.progress,
        )
        findings.notices += timed_tests.notices
        findings.unproven_mutants = [each.tried for each in outcomes if each.fate is Fate.EQUIVALENT]
        for outcome in outcomes:
            if outcome.fate is Fate.SURVIVED and outcome.failure:
                subject = outcome.subject
                proof = partial(proof_of_fault, timed_tests, subject)
                findings.expose(Target(subject.name, TargetRole.MUTANT, proof, subject.diff), outcome.failure)

    def search_small(self, programs: Mapping[Target, ProgramUnderTest], seconds: float) -> None:
        findings, known = self.findings, self.findings.small_cases()
        problem = self.inputs.problem
        counting = {case.name for case in tests_that_count(problem)}
        found = self._search.search(
            [self._trial_of(*each) for each in programs.items()],
            [*known, *(case for case in problem.cases if case.name not in counting)],
            self.rounds,
            time.monotonic() + seconds,
        )
        findings.tried |= {target: each.rounds for target, each in zip(programs, found, strict=True)}
        failures = {
            target: each.failure for target, each in zip(programs, found, strict=True) if each.failure
        }
        for target, small in self._shrunk(programs, failures, seconds):
            findings.expose(target, failures[target])
            findings.shrink(target, small)
        self._share([case for case in findings.small_cases() if case not in known])

    def search_large(self, programs: Mapping[Target, ProgramUnderTest], seconds: float) -> None:
        """Each subtask has limits of its own, and so a search of its own."""
        default = self.inputs.programs.model_case
        searches: dict[str, tuple[Case, dict[Target, ProgramUnderTest]]] = {}
        for target in filter(self.findings.tried.__contains__, programs):
            subtask = target.subtask
            like = subtask.model_case if subtask and not subtask.covers(default.name) else default
            searches.setdefault(like.name, (like, {}))[1][target] = programs[target]
        for like, sharing in searches.values():
            self._grow(self.inputs.like(like), sharing, seconds / len(searches))

    def _grow(self, inputs: Inputs, programs: Mapping[Target, ProgramUnderTest], seconds: float) -> None:
        findings = self.findings
        targets = {f"{target.role} {target.name}": target for target in programs}
        search = slowest_inputs(
            inputs,
            {name: programs[target] for name, target in targets.items()},
            seed=self.seed,
            seconds=seconds,
            jobs=self.jobs,
            progress=self.progress,
        )
        findings.notices += search.notices
        wrong = {}
        for name, target in targets.items():
            slowest = search.found.get(name)
            if slowest and slowest.failure and self._lies_in_subtask(target, slowest.test):
                findings.expose(target, slowest.failure, slowest.test)
                if slowest.failure.result.verdict in KILLS:
                    wrong[target] = slowest.failure
            elif slowest and not slowest.failure:
                findings.slowest[target] = slowest
        for target, small in self._shrunk(programs, wrong, seconds):
            if small.case.input.size <= READABLE_BYTES:
                findings.shrink(target, small)

    @property
    def _search(self) -> SharedSearch:
        return SharedSearch(self.inputs, self.jobs, self.progress)

    def _shrunk(
        self, programs: Mapping[Target, ProgramUnderTest], failures: Mapping[Target, Failure], seconds: float
    ) -> Iterator[tuple[Target, Failure]]:
        # Each step costs an endless loop a whole time limit, so those come last.
        order = sorted(failures, key=lambda target: failures[target].result.verdict is Verdict.TLE)
        work = [(self._trial_of(target, programs[target]), failures[target]) for target in order]
        deadline = time.monotonic() + max(seconds, SHRINKING_SECONDS)
        return zip(order, self._search.shrink(work, deadline), strict=True)

    def _share(self, cases: list[Case]) -> None:
        """What one program got wrong is the likeliest thing for another to get wrong."""

        def first_failure(target: Target) -> tuple[Target, Failure | None]:
            return target, next(filter(None, (self._failure(target, case) for case in cases)), None)

        failures = dict(in_parallel(first_failure, list(self.findings.tried), self.jobs))
        for target in list(self.findings.tried):
            if failure := failures[target]:
                self.findings.expose(target, failure)

    def _trial_of(self, target: Target, tested: ProgramUnderTest) -> OpenTrial:
        @contextmanager
        def open_trial() -> Iterator[_SubmissionTrial]:
            with with_fork_servers(tested.sandbox) as quick:
                yield _SubmissionTrial(replace(tested, sandbox=quick).failure, partial(self._failure, target))

        return open_trial

    def _failure(self, target: Target, case: Case) -> Failure | None:
        failure = target.failure_on(case)
        return failure if failure and self._lies_in_subtask(target, NewTest(case)) else None

    def _lies_in_subtask(self, target: Target, test: NewTest) -> bool:
        """A partial solution is not wrong for failing an input of another subtask."""
        return not target.subtask or any(map(target.may_be_caught_by, self.placer.places(test)))


@dataclass(frozen=True)
class _SubmissionTrial:
    screen: Test
    confirm: Test
    gave_up: bool = False
