"""Runs every program on one large input after another, until it fails or the time is up."""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from judge.authoring import OutputOnly
from judge.base.console import Progress, no_progress
from judge.base.parallel import in_parallel
from judge.base.text import count_of
from testgen.new_test import NewTest
from testgen.search import Inputs, ProgramUnderTest
from testgen.slow.budget import DeadlineError, TimeBudget
from testgen.slow.candidates import Candidate
from testgen.slow.generator_lines import GeneratorLines
from testgen.slow.layout_inputs import LayoutInputs
from testgen.slow.reference import ReferenceRunner, TooHardError
from testgen.slow.timing import Slowest, TimedProgram
from testgen.slow.validation import Validation

TURN_SHARE = 0.15
"""Of the time, for raising generators' numbers before the other source of inputs has its turn."""
FEW_INPUTS = 3
MAX_REDUCTIONS = 5
RESEEDED_LINES = 20
_PROGRESS_STEPS = 5


@dataclass(frozen=True)
class SlowSearch:
    found: Mapping[str, Slowest]
    """A program that ran on no new input is left out."""
    notices: tuple[str, ...] = ()


def slowest_inputs(
    inputs: Inputs,
    programs: Mapping[str, ProgramUnderTest],
    *,
    seed: str,
    seconds: float,
    jobs: int,
    progress: Progress = no_progress,
) -> SlowSearch:
    """The runs that show a program's failure come on top of `seconds`."""
    if not programs or seconds <= 0 or isinstance(inputs.problem.task, OutputOnly):
        return SlowSearch({})
    search = _SlowInputSearch(inputs, programs, seed, seconds, jobs)
    with progress("growing", _PROGRESS_STEPS) as advance:
        search.run(advance)
    return search.result()


class _SlowInputSearch:
    def __init__(
        self, inputs: Inputs, programs: Mapping[str, ProgramUnderTest], seed: str, seconds: float, jobs: int
    ) -> None:
        self._inputs, self._seed, self._jobs = inputs, seed, jobs
        self._notices: dict[str, str] = {}
        self._programs = {name: TimedProgram(program, self._notify) for name, program in programs.items()}
        self._reference = ReferenceRunner(inputs.programs, self._notify)
        self._budget = TimeBudget(seconds)
        self._validation = Validation(inputs, self._budget)
        self._seen = {case.input.digest() for case in inputs.problem.cases}
        self._made = 0

    def run(self, advance: Callable[[str], None]) -> None:
        steps = 0
        for _ in in_parallel(lambda run: self._run_once(*run), self._runs(), self._jobs):
            while steps < min(int(self._budget.share_used * _PROGRESS_STEPS), _PROGRESS_STEPS - 1):
                steps += 1
                advance(count_of(self._made, "input"))
        for _ in range(steps, _PROGRESS_STEPS):
            advance(count_of(self._made, "input"))

    def result(self) -> SlowSearch:
        barely_tried = sum(program.inputs_run < FEW_INPUTS for program in self._passing)
        if barely_tried and self._budget.share_used >= 1:
            self._notify(
                "time",
                f"in {self._budget.seconds:g} s, {count_of(barely_tried, 'program')} ran on fewer than "
                f"{FEW_INPUTS} large inputs; --seconds allows more time",
            )
        found = {name: program.slowest for name, program in self._programs.items() if program.slowest}
        return SlowSearch(found, tuple(self._notices.values()))

    def _notify(self, subject: str, notice: str) -> None:
        self._notices.setdefault(subject, notice)

    @property
    def _passing(self) -> list[TimedProgram]:
        return [program for program in self._programs.values() if not program.has_failed]

    def _runs(self) -> Iterator[tuple[TimedProgram, NewTest]]:
        with suppress(DeadlineError):
            for test in filter(None, map(self._make, self._candidates())):
                for program in sorted(self._passing, key=lambda program: -program.cpu_ms):
                    self._budget.check()
                    yield program, test
                if not self._passing:
                    return

    def _run_once(self, program: TimedProgram, test: NewTest) -> None:
        with program.lock:  # A second input at once might only repeat a failure, which is dear.
            if program.has_failed:
                return
            start = time.monotonic()
            program.run_on(test)
            # Each program fails only once. Without this, a class's first few slow ones take all the time.
            if program.has_failed:
                self._budget.refund((time.monotonic() - start) / min(self._jobs, len(self._programs)))

    def _candidates(self) -> Iterator[Candidate]:
        inputs, plan = self._inputs, self._inputs.programs.plan
        lines = plan and GeneratorLines(plan, inputs.programs.sandbox, self._validation, self._seed)
        if inputs.has_validator:
            tests = [case.input for case in inputs.problem.cases]
            in_layout = LayoutInputs(tests, self._validation, self._seed, self._notify)
            raised = lines.raised(TURN_SHARE * self._budget.seconds) if lines else iter(())
            yield from _by_equal_time([raised, in_layout.candidates()])
        else:
            self._notify(
                "validator",
                "there is no validator to tell the limits, so no input was grown beyond the existing tests, "
                "and a solution that is too slow may still pass",
            )
        yield from itertools.islice(lines.reseeded() if lines else (), RESEEDED_LINES)

    def _make(self, candidate: Candidate) -> NewTest | None:
        """Reduces the input until the reference passes it with room to spare."""
        smaller: Candidate | None = candidate
        for _ in range(MAX_REDUCTIONS):
            made = smaller and smaller.make()
            if not smaller or not made or (digest := made.content.digest()) in self._seen:
                break
            self._seen.add(digest)
            self._budget.check()
            try:
                case = self._reference.answered(made)
            except TooHardError as error:
                smaller = smaller.divided(error.divisor)
            else:
                self._made += 1
                return NewTest(case, made.origin, made.description)
        return None


def _by_equal_time(sources: Iterable[Iterator[Candidate | None]]) -> Iterator[Candidate]:
    """The next comes from the source that has had the least time, with that of running its inputs."""
    spent = dict.fromkeys(sources, 0.0)
    while spent:
        source, start = min(spent, key=spent.__getitem__), time.monotonic()
        for candidate in source:
            if candidate:
                yield candidate
            spent[source] += time.monotonic() - start
            break
        else:
            del spent[source]
