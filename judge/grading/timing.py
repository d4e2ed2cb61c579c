"""A fair time for one case: a run that was too close to call, or late on a bad machine, is repeated alone."""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from judge.base.errors import JudgeError
from judge.grading.tasks import Attempt
from judge.model import Limits
from judge.sandbox import Limit, RunResult, Sandbox, usable_cores

CLOSE_CALL = 0.1
"""A run that ends within this share of the time limit, on either side, is repeated alone."""
SLOW = 1.5
"""A machine that takes this many times its usual CPU time is slow."""

_LONG_RUN_MS = 200
_TIME_LIMITS = (Limit.CPU, Limit.WALL)


class FairAttempt(NamedTuple):
    attempt: Attempt
    is_second: bool = False
    doubt: str = ""
    """What was wrong with the machine, if the attempt ran out of time and may not do so another day."""


def fair_attempt(attempt: Callable[[Limits], Attempt], limits: Limits, sandbox: Sandbox) -> FairAttempt:
    first = attempt(_lenient(limits))
    run = first.run
    is_close = run.limit is None and run.cpu_ms >= limits.cpu_seconds * (1 - CLOSE_CALL) * 1000
    if not _doubt(run) and not is_close:
        return FairAttempt(first)
    with sandbox.alone():
        second = attempt(limits)
        doubt = _doubt(second.run)
    # Noise only ever adds time, so one run within the limit settles it.
    if is_close and run.cpu_ms <= limits.cpu_seconds * 1000 and second.run.limit in _TIME_LIMITS:
        return FairAttempt(first, is_second=True)
    if second.run.starved:
        raise JudgeError("the machine is too busy: the program was kept waiting for a core")
    return FairAttempt(second, True, doubt)


@lru_cache(maxsize=64)
def _lenient(limits: Limits) -> Limits:
    """Only by letting a program run a little over can we tell a near miss from a hopeless one."""
    return replace(limits, cpu_seconds=limits.cpu_seconds * (1 + CLOSE_CALL), wall_seconds=limits.wall_limit)


def _doubt(run: RunResult) -> str:
    """`busy` or `slow`, if the run that has just ended ran out of time on such a machine."""
    waiting_is_unmeasured = run.limit in _TIME_LIMITS and sys.platform != "linux"
    if run.was_kept_waiting or (waiting_is_unmeasured and os.getloadavg()[0] > usable_cores()):
        return "busy"
    if run.limit is Limit.CPU or run.cpu_ms > _LONG_RUN_MS:  # Long runs that end in time show what is usual.
        from judge.sandbox.speed import slowdown

        if slowdown() > SLOW and run.limit is Limit.CPU:
            return "slow"
    return ""
