"""Finding a case that a program fails, and shrinking it. Only ordinary runs have the last word."""

import re
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from judge import CaseResult, Problem, Verdict
from judge.authoring import Case, Executable, Sandbox, judge_case
from judge.base.blob import Blob
from judge.base.errors import JudgeError
from judge.base.parallel import in_parallel
from testgen.errors import BuildError
from testgen.programs import describe
from testgen.search.inputs import Inputs
from testgen.shrink import shrink

TLE_MARGIN = 1.3
"""An input shrunk until it is only just too slow would pass when it is run again."""
_EXCEPTION = re.compile(r"\w+(?:Error|Exception)\b|std::\w+")


@dataclass(frozen=True)
class Failure:
    case: Case
    result: CaseResult
    output: Blob

    @property
    def kind(self) -> tuple[object, ...]:
        """The verdict; for a crash, also its signal or exit status, and its exception."""
        if self.result.verdict is not Verdict.RE:
            return (self.result.verdict,)
        return Verdict.RE, self.result.message, _EXCEPTION.findall("\n".join(self.result.details))[-1:]


Test = Callable[[Case], Failure | None]


@dataclass(frozen=True)
class ProgramUnderTest:
    problem: Problem
    executable: Executable
    sandbox: Sandbox

    def run(self, case: Case) -> tuple[CaseResult, Blob]:
        result, output = judge_case(self.problem, case, self.executable, self.sandbox)
        if result.verdict is Verdict.JE:
            raise JudgeError(f"judging {self.executable.program.name} on {case.name}: {describe(result)}")
        return result, output

    def failure(self, case: Case) -> Failure | None:
        result, output = self.run(case)
        return None if result.verdict is Verdict.AC else Failure(case, result, output)


def with_tle_margin(problem: Problem, case: Case) -> Case:
    """With the time that a too slow program must exceed, for `testgen verify` and to fail on any day."""
    margin, limits = max(TLE_MARGIN, float(problem.materials.time_limit_rule.above)), case.limits
    wide = replace(limits, cpu_seconds=limits.cpu_seconds * margin, wall_seconds=limits.wall_limit * margin)
    return replace(case, limits=wide)


class Found(NamedTuple):
    rounds: int
    """How many were played, up to the one that failed."""
    failure: Failure | None


def find(
    inputs: Inputs,
    cases: Callable[[int], Case | None],
    rounds: Iterable[int],
    screen: Test,
    confirm: Test,
    *,
    deadline: float,
    jobs: int = 1,
) -> Found:
    """The failure of the earliest round, however many jobs there are."""
    failures: dict[int, Failure] = {}
    numbers, lock, stop = iter(rounds), threading.Lock(), threading.Event()

    def next_round() -> int | None:
        with lock:
            return None if stop.is_set() or time.monotonic() > deadline else next(numbers, None)

    def play(_job: int) -> int:
        """One loop for each job: handing out rounds as tasks would slow the quick ones down."""
        played = 0
        try:
            for number in iter(next_round, None):
                case = cases(number)
                played += case is not None
                if case and screen(case) and (failure := _confirmed(inputs, case.input, case, confirm)):
                    failures[number] = failure
                    stop.set()
        except BaseException:
            stop.set()
            raise
        return played

    played = sum(in_parallel(play, range(jobs), jobs))
    return Found(min(failures) + 1, failures[min(failures)]) if failures else Found(played, None)


def minimise(inputs: Inputs, failure: Failure, screen: Test, confirm: Test, *, deadline: float) -> Failure:
    """A failure of the same kind, on the smallest valid input that shrinking reaches in time."""
    like, start = failure.case, failure.case.input.read()
    is_plausible = inputs.guard(start)
    limits = (with_tle_margin(inputs.problem, like) if failure.result.verdict is Verdict.TLE else like).limits

    def holds(data: bytes) -> bool:
        with suppress(JudgeError):  # the checker may reject the reference's answer to an odd input
            case = inputs.screened(data, like) if is_plausible(data) else None
            again = screen(replace(case, limits=limits)) if case else None
            return again is not None and again.kind == failure.kind
        return False

    for data in reversed(shrink(start, holds, deadline=deadline)[1:]):
        again = _confirmed(inputs, Blob(data), like, confirm)
        if again and again.kind == failure.kind:
            return again
    return failure


def _confirmed(inputs: Inputs, content: Blob, like: Case, confirm: Test) -> Failure | None:
    with suppress(BuildError):
        return confirm(inputs.checked(content, like, "the input"))
    return None
