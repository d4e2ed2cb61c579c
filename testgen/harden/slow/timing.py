"""Times one program on large inputs, and decides what counts as slower, and as a failure."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

from judge import CaseResult, Verdict
from judge.authoring import Case, judge_case
from judge.base.text import one_line
from testgen.harden.new_test import NewTest
from testgen.harden.slow.candidates import Candidate
from testgen.programs import describe
from testgen.search import Failure, ProgramUnderTest
from testgen.search.failures import TLE_MARGIN

NOISE = 1.1
"""An input takes the place of the slowest only if it is slower by this factor."""
TELLING_SHARE = 0.05
"""A run that takes less of the time limit is not worth a second measurement."""
_FAULTS = {Verdict.WA, Verdict.RE, Verdict.OLE}


@dataclass(frozen=True)
class Slowest:
    test: NewTest
    """The input that the program fails, or else the one on which it is slowest."""
    cpu_ms: float
    before_ms: float
    """On its slowest existing test."""
    failure: Failure | None = None


class TimedProgram:
    """Threads may share it."""

    def __init__(self, program: ProgramUnderTest, notify: Callable[[str, str], None]) -> None:
        self._program, self._notify = program, notify
        self._margin = max(TLE_MARGIN, float(program.problem.materials.time_limit_rule.above))
        self._lock = threading.Lock()
        self.before_ms = 0.0
        self.inputs_met = 0
        self.slowest: Slowest | None = None
        self.candidate: Candidate | None = None
        """What made the slowest input."""

    @property
    def has_failed(self) -> bool:
        return bool(self.slowest and self.slowest.failure)

    @property
    def cpu_ms(self) -> float:
        return self.slowest.cpu_ms if self.slowest else 0

    def time_existing(self, case: Case) -> None:
        cpu_ms = self._run(case)[0].cpu_ms
        self.before_ms = max(self.before_ms, cpu_ms)

    def meet(self, test: NewTest, candidate: Candidate) -> bool:
        """Whether the input is the program's slowest so far, or makes it fail."""
        with self._lock:  # A second input at once might only repeat a failure, which is dear.
            found = None if self.has_failed else self._measure(test)
            self.inputs_met += 1
            if found is None or not (found.failure or self._is_slower(found.cpu_ms)):
                return False
            self.slowest, self.candidate = found, candidate
            return True

    def _is_slower(self, cpu_ms: float) -> bool:
        return self.slowest is None or cpu_ms > self.cpu_ms * NOISE

    def _measure(self, test: NewTest) -> Slowest | None:
        """The first run has limits widened by the margins, so that to exceed them is to show the margin."""
        case, limits = test.case, test.case.limits
        wide = replace(
            limits,
            cpu_seconds=limits.cpu_seconds * self._margin,
            wall_seconds=limits.wall_limit * self._margin,
            memory_mib=math.ceil(limits.memory_mib * TLE_MARGIN),
        )
        first, _ = self._run(replace(case, limits=wide))
        if first.verdict is Verdict.JE:
            cause = f"a large input could not be judged ({test.description}): {describe(first)}"
            self._notify("JE", one_line(cause))
            return None
        if first.verdict is Verdict.AC:
            cpu_ms = first.cpu_ms
            if self._is_slower(cpu_ms) and cpu_ms > TELLING_SHARE * limits.cpu_seconds * 1000:
                cpu_ms = min(cpu_ms, self._run(replace(case, limits=wide))[0].cpu_ms)
            return Slowest(test, cpu_ms, self.before_ms)
        if first.provisional and first.cpu_ms < wide.cpu_seconds * 1000:
            return None  # It ran out of wall time on a busy machine.
        second, failure = self._run(case)
        # A program that writes past an array may crash in one run and answer wrongly in the next.
        if second.verdict is not first.verdict and not {first.verdict, second.verdict} <= _FAULTS:
            return None
        return Slowest(test, first.cpu_ms, self.before_ms, failure)

    def _run(self, case: Case) -> tuple[CaseResult, Failure]:
        program = self._program
        result, output = judge_case(program.problem, case, program.executable, program.sandbox)
        return result, Failure(case, result, output)
