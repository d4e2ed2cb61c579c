"""One search for many programs. Making an input costs more than running it, so they share them."""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from judge.authoring import Case
from judge.base.console import Progress
from judge.base.parallel import in_parallel
from judge.base.text import count_of
from testgen.search.failures import Failure, Found, find, minimise
from testgen.search.inputs import Inputs

FIRST_WAVE, LARGEST_WAVE = 40, 200
SHRINK_SECONDS = 5
"""For one input."""
FEW_SMALL_INPUTS = 20


class ProgramTrial(Protocol):
    """One program, ready to be run many times."""

    @property
    def gave_up(self) -> bool: ...

    def screen(self, case: Case) -> Failure | None:
        """Quick, on a case that the search has admitted."""

    def confirm(self, case: Case) -> Failure | None:
        """By ordinary runs."""


OpenTrial = Callable[[], AbstractContextManager[ProgramTrial]]


@dataclass(frozen=True)
class SharedSearch:
    inputs: Inputs
    jobs: int
    progress: Progress
    admit: Callable[[Case, bool], Case | None] = lambda case, may_be_costly: case
    """The case as the programs are to be screened on it, or None if it is of no use for them."""

    def search(
        self, programs: Sequence[OpenTrial], known: Sequence[Case], rounds: int, deadline: float
    ) -> list[Found]:
        """On `known`, then on fresh cases in waves, so that each has had its share when time runs out."""
        found = [Found(0, None)] * len(programs)
        remaining = set(range(len(programs)))
        cases = [admitted for case in known if (admitted := self.admit(case, True))]
        seen: set[str] = set()
        with self.progress("searching", len(waves := list(_waves(rounds)))) as advance:
            for wave in waves:
                if not remaining or time.monotonic() > deadline:
                    break
                fresh = self._cases(wave, (time.monotonic() + deadline) / 2)
                cases += (case for digest, case in fresh.items() if digest not in seen)
                share = (deadline - time.monotonic()) * min(1, self.jobs / len(remaining))
                meet = partial(self._meet, programs, cases, share)
                for index, (tried, failure), is_over in in_parallel(meet, sorted(remaining), self.jobs):
                    found[index] = Found(found[index].rounds + tried, failure)
                    if is_over:
                        remaining.remove(index)
                cases, seen = [], seen | set(fresh)
                advance(f"{len(remaining)} left after {wave.stop} rounds")
        return found

    def shrink(self, failures: Sequence[tuple[OpenTrial, Failure]], deadline: float) -> Iterator[Failure]:
        """Programs share an input where they can, so that there are few."""
        shrunk: list[Case] = []
        with self.progress("shrinking", len(failures)) as advance:
            for open_trial, failure in failures:
                with open_trial() as trial:
                    screen = partial(self._screen, trial)
                    small = next(filter(None, map(trial.confirm, filter(screen, shrunk))), None)
                    if small is None:
                        until = min(deadline, time.monotonic() + SHRINK_SECONDS)
                        small = minimise(self.inputs, failure, screen, trial.confirm, deadline=until)
                        shrunk.append(small.case)
                advance(f"{failure.case.input.size} bytes to {small.case.input.size}")
                yield small

    def _screen(self, trial: ProgramTrial, case: Case) -> Failure | None:
        admitted = self.admit(case, True)
        return trial.screen(admitted) if admitted else None

    def _cases(self, wave: range, deadline: float) -> dict[str, Case]:
        """The wave's distinct inputs by digest, the smallest first. Only the first wave may be costly."""

        def make(number: int) -> Case | None:
            case = self.inputs.fresh(number) if time.monotonic() < deadline else None
            return case and self.admit(case, not wave.start)

        made = {case.input.digest(): case for case in in_parallel(make, wave, self.jobs) if case}
        return dict(sorted(made.items(), key=lambda item: (item[1].input.size, item[0])))

    def _meet(
        self, programs: Sequence[OpenTrial], cases: list[Case], seconds: float, index: int
    ) -> tuple[int, Found, bool]:
        with programs[index]() as trial:
            rounds = itertools.takewhile(lambda _: not trial.gave_up, range(len(cases)))
            deadline = time.monotonic() + seconds
            found = find(
                self.inputs, cases.__getitem__, rounds, trial.screen, trial.confirm, deadline=deadline
            )
            return index, found, trial.gave_up or found.failure is not None


def thin_search_notices(tried: Iterable[int], rounds: int) -> Iterator[str]:
    """`tried` is how many inputs each program passed. Too few must not read as good news."""
    if few := [count for count in tried if count < min(FEW_SMALL_INPUTS, rounds / 4)]:
        yield (
            f"{count_of(len(few), 'program')} met no more than {count_of(max(few), 'small input')}, which "
            "shows little; give more --seconds, or a generator if the tests are too alike to vary"
        )


def _waves(rounds: int) -> Iterator[range]:
    start, size = 0, FIRST_WAVE
    while start < rounds:
        yield range(start, min(start + size, rounds))
        start, size = start + size, min(2 * size, LARGEST_WAVE)
