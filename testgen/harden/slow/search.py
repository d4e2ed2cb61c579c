"""Shares the time out: first every program meets every kind of large input, then the slowest climb."""

import itertools
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random

from judge.authoring import OutputOnly
from judge.base.console import Progress, no_progress
from judge.base.parallel import in_parallel
from judge.base.text import count_of
from testgen.harden.new_test import NewTest
from testgen.harden.slow.candidates import Candidate, DeadlineError, Validity
from testgen.harden.slow.generator_lines import GeneratorLines
from testgen.harden.slow.reference import ReferenceRunner, TooHardError
from testgen.harden.slow.shapes import ShapedInputs
from testgen.harden.slow.timing import Slowest, TimedProgram
from testgen.search import Inputs, ProgramUnderTest

EXISTING_SHARE = 0.1
"""Of the time, for timing the existing tests. The largest is always timed."""
TURN_SHARE = 0.15
"""Of the time, for raising generators' numbers before the other source of inputs has its turn."""
FEW_INPUTS = 3
SURVEY_SHARE = 0.7
"""After this share of the time, programs whose time has grown get the rest."""
PROMISING_SHARE = 0.1
MAX_PATIENCE = 30
"""A climb ends after so many inputs in a row that are no slower; sooner, the further the program is
below PROMISING_SHARE of the time limit."""
MAX_REDUCTIONS = 5
RESEEDED_LINES = 20
_PROGRESS_STEPS = 5

Task = Callable[[], object]


@dataclass(frozen=True)
class SlowSearch:
    found: Mapping[str, Slowest]
    """A program that met no new input is left out."""
    notices: tuple[str, ...] = ()


def slowest_inputs(
    inputs: Inputs,
    programs: Mapping[str, ProgramUnderTest],
    *,
    seed: str,
    seconds: float,
    jobs: int,
    progress: Progress = no_progress,
    before_ms: Mapping[str, float] | None = None,
) -> SlowSearch:
    """`before_ms` gives each program's slowest existing test, if the caller has timed them already.

    No run starts after `seconds`, but for the one that confirms a failure.
    """
    if not programs or seconds <= 0 or isinstance(inputs.problem.task, OutputOnly):
        return SlowSearch({})
    search = _SlowInputSearch(inputs, programs, seed, seconds, jobs)
    search.time_existing(before_ms or {})
    with progress("growing", _PROGRESS_STEPS) as advance:
        search.run(advance)
    return search.result()


class _SharedInput:
    """Made once, by the first program that needs it."""

    def __init__(self, make: Callable[[], tuple[NewTest, Candidate] | None]) -> None:
        self._make: Callable[[], tuple[NewTest, Candidate] | None] | None = make
        self._made: tuple[NewTest, Candidate] | None = None
        self._lock = threading.Lock()

    def give_to(self, program: TimedProgram, validity: Validity) -> bool:
        with self._lock:
            if self._make and not program.has_failed:
                self._made, self._make = self._make(), None
        validity.check_time()
        return bool(self._made and program.meet(*self._made))


class _SlowInputSearch:
    def __init__(
        self, inputs: Inputs, programs: Mapping[str, ProgramUnderTest], seed: str, seconds: float, jobs: int
    ) -> None:
        self._inputs, self._seed, self._seconds, self._jobs = inputs, seed, seconds, jobs
        self._notices: dict[str, str] = {}
        self._programs = {name: TimedProgram(program, self._notify) for name, program in programs.items()}
        self._reference = ReferenceRunner(inputs.programs, self._notify)
        self._start = time.monotonic()
        self._validity = Validity(inputs, self._start + seconds)
        self._limit_ms = inputs.programs.model_case.limits.cpu_seconds * 1000
        self._seen = {case.input.digest() for case in inputs.problem.cases}
        self._made = 0
        self._misses: Counter[TimedProgram] = Counter()
        self._to_share: list[tuple[_SharedInput, TimedProgram]] = []

    def time_existing(self, known: Mapping[str, float]) -> None:
        for name, program in self._programs.items():
            program.before_ms = known.get(name, 0)
        untimed = [program for name, program in self._programs.items() if name not in known]
        for case in sorted(self._inputs.problem.cases, key=lambda case: -case.input.size):
            timings = (partial(program.time_existing, case) for program in untimed if self._elapsed < 1)
            list(in_parallel(lambda timing: timing(), timings, self._jobs))
            if self._elapsed > EXISTING_SHARE:
                break

    def run(self, advance: Callable[[str], None]) -> None:
        steps = 0
        # The tasks are chosen while earlier ones run, so each stage waits for the results of the last.
        survey = self._survey()
        for tasks in (self._until_climbing(survey), self._climb(), survey, self._climb()):
            for _ in in_parallel(_in_time, _while_in_time(tasks, self._validity), self._jobs):
                while steps < min(int(self._elapsed * _PROGRESS_STEPS), _PROGRESS_STEPS - 1):
                    steps += 1
                    advance(count_of(self._made, "input"))
        for _ in range(steps, _PROGRESS_STEPS):
            advance(count_of(self._made, "input"))

    def result(self) -> SlowSearch:
        hurried = [program for program in self._passing if program.inputs_met < FEW_INPUTS]
        if hurried and self._elapsed >= 1:
            self._notify(
                "time",
                f"in {self._seconds:g} s, {count_of(len(hurried), 'program')} met fewer than {FEW_INPUTS} "
                "large inputs; give the search for slow inputs more time",
            )
        found = {name: program.slowest for name, program in self._programs.items() if program.slowest}
        return SlowSearch(found, tuple(self._notices.values()))

    def _notify(self, subject: str, notice: str) -> None:
        """The first on each subject stands for all."""
        self._notices.setdefault(subject, notice)

    @property
    def _elapsed(self) -> float:
        """As a share of the time."""
        return (time.monotonic() - self._start) / self._seconds

    @property
    def _passing(self) -> list[TimedProgram]:
        return [program for program in self._programs.values() if not program.has_failed]

    @property
    def _climbers(self) -> list[TimedProgram]:
        return [program for program in self._passing if self._misses[program] < self._patience(program)]

    def _patience(self, program: TimedProgram) -> float:
        return MAX_PATIENCE * min(1, program.cpu_ms / (PROMISING_SHARE * self._limit_ms)) - 1

    def _candidates(self) -> Iterator[Candidate]:
        inputs, plan = self._inputs, self._inputs.programs.plan
        lines = plan and GeneratorLines(plan, inputs.programs.sandbox, self._validity, self._seed)
        if inputs.has_validator:
            shaped = ShapedInputs(inputs, self._validity, self._seed, self._notify)
            raised = lines.raised(TURN_SHARE * self._seconds) if lines else iter(())
            yield from _by_equal_time([raised, shaped.candidates()])
        else:
            self._notify(
                "validator",
                "there is no validator to tell the limits, so no input was grown beyond the existing tests, "
                "and a solution that is too slow may still pass",
            )
        yield from itertools.islice(lines.reseeded() if lines else (), RESEEDED_LINES)

    def _survey(self) -> Iterator[Task]:
        for candidate in self._candidates():
            shared = _SharedInput(partial(self._make, candidate))
            for program in sorted(self._passing, key=lambda program: -program.cpu_ms):
                yield partial(shared.give_to, program, self._validity)
            if not self._passing:
                return

    def _until_climbing(self, survey: Iterator[Task]) -> Iterator[Task]:
        for task in survey:
            yield task
            is_covered = self._elapsed > SURVEY_SHARE and self._made > FEW_INPUTS
            if is_covered and any(each.cpu_ms > PROMISING_SHARE * self._limit_ms for each in self._passing):
                return

    def _climb(self) -> Iterator[Task]:
        random = Random(self._seed)
        while self._to_share or self._climbers:
            if self._to_share:
                shared, program = self._to_share.pop()
                yield partial(shared.give_to, program, self._validity)
            elif climbers := self._climbers:
                weights = [program.cpu_ms / (1 + self._misses[program]) for program in climbers]
                (program,) = random.choices(climbers, weights)
                assert program.candidate
                self._misses[program] += 1
                yield partial(self._step, program, program.candidate.varied(random))

    def _step(self, program: TimedProgram, candidate: Candidate) -> None:
        shared, before = _SharedInput(partial(self._make, candidate)), program.cpu_ms
        if shared.give_to(program, self._validity):
            self._misses[program] = 0
            if program.has_failed or program.cpu_ms > 2 * before:  # Others may have the same weakness.
                others = sorted(self._passing, key=lambda other: other.cpu_ms)
                self._to_share += [(shared, other) for other in others if other is not program]

    def _make(self, candidate: Candidate) -> tuple[NewTest, Candidate] | None:
        """Reduces the input until the reference passes it with room to spare."""
        smaller: Candidate | None = candidate
        for _ in range(MAX_REDUCTIONS):
            made = smaller and smaller.make()
            if not smaller or not made or (digest := made.content.digest()) in self._seen:
                break
            self._seen.add(digest)
            self._validity.check_time()
            try:
                case = self._reference.answered(made)
            except TooHardError as error:
                smaller = smaller.divided(error.divisor)
            else:
                self._made += 1
                return NewTest(case, made.origin, made.description), smaller
        return None


def _in_time(task: Task) -> None:
    with suppress(DeadlineError):
        task()


def _while_in_time(tasks: Iterable[Task], validity: Validity) -> Iterator[Task]:
    with suppress(DeadlineError):
        validity.check_time()
        for task in tasks:
            yield task
            validity.check_time()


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
