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
SLOW = 1.9
"""A machine that takes this many times its usual CPU time is slow. A quiet virtual one swings by 1.8."""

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


def trouble_during(run: RunResult) -> str:
    """`busy` or `slow`, if the machine was so for a run that has just ended."""
    from judge.sandbox.speed import slowdown

    waiting_is_unmeasured = sys.platform != "linux"
    if run.was_crowded or (waiting_is_unmeasured and os.getloadavg()[0] > usable_cores()):
        return "busy"
    # A slow machine does not make a program idle.
    return "slow" if run.limit is not Limit.WALL and slowdown() > SLOW else ""


def _doubt(run: RunResult) -> str:
    """The machine's trouble, if that may be why the run that has just ended ran out of time."""
    if run.limit in _TIME_LIMITS:
        return trouble_during(run)
    if run.cpu_ms > _LONG_RUN_MS:
        trouble_during(run)  # Long runs that end in time show what speed is usual.
    return ""
