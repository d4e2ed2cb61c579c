"""Times one program on large inputs, and decides what counts as a failure."""

import math
import threading
from dataclasses import dataclass, replace

from judge import CaseResult, Verdict
from judge.authoring import Case, judge_case
from judge.base.blob import Blob
from judge.base.text import one_line
from testgen.new_test import NewTest
from testgen.programs import describe
from testgen.search import Failure, ProgramUnderTest
from testgen.search.failures import TLE_MARGIN, with_tle_margin
from testgen.slow.candidates import Notify


@dataclass(frozen=True)
class Slowest:
    test: NewTest
    """The input that the program fails, or else the one on which it is slowest."""
    cpu_ms: float
    failure: Failure | None = None


class TimedProgram:
    def __init__(self, program: ProgramUnderTest, notify: Notify) -> None:
        self._program, self._notify = program, notify
        self.lock = threading.Lock()
        self.inputs_run = 0
        self.slowest: Slowest | None = None

    @property
    def has_failed(self) -> bool:
        return bool(self.slowest and self.slowest.failure)

    @property
    def cpu_ms(self) -> float:
        return self.slowest.cpu_ms if self.slowest else 0

    def run_on(self, test: NewTest) -> None:
        if found := self._measure(test):
            self.inputs_run += 1
            if found.failure or found.cpu_ms >= self.cpu_ms:
                self.slowest = found

    def _measure(self, test: NewTest) -> Slowest | None:
        """The first run has limits widened by the margins, so that to exceed them is to show the margin.

        None if the runs prove nothing.
        """
        case, limits = test.case, test.case.limits
        wide = replace(
            with_tle_margin(self._program.problem, case).limits,
            memory_mib=math.ceil(limits.memory_mib * TLE_MARGIN),
        )
        first, output = self._run(replace(case, limits=wide))
        if first.verdict is Verdict.JE:
            cause = f"a large input could not be judged ({test.description}): {describe(first)}"
            self._notify("JE", one_line(cause))
            return None
        if first.verdict is Verdict.AC:
            return Slowest(test, first.cpu_ms)
        if first.verdict is Verdict.TLE and first.cpu_ms >= wide.cpu_seconds * 1000:
            # A second run would cost a whole time limit, and the choice of tests makes one anyway.
            result = replace(first, message=f"far over the limit of {limits.cpu_seconds:g} s")
            return Slowest(test, first.cpu_ms, Failure(case, result, output))
        if first.provisional:
            return None  # It ran out of wall time on a busy machine.
        # The verdict may differ: a program that writes past an array may crash, or answer wrongly.
        second, output = self._run(case)
        if second.verdict in (Verdict.AC, Verdict.JE):
            return None
        return Slowest(test, first.cpu_ms, Failure(case, second, output))

    def _run(self, case: Case) -> tuple[CaseResult, Blob]:
        program = self._program
        return judge_case(program.problem, case, program.executable, program.sandbox)
