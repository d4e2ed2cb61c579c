"""Whether the machine is running slower than it usually does.

A neighbour on the same host, a hot processor or a laptop's battery makes the same work take more CPU time,
and no counter shows it. So we time a millisecond of fixed work, and compare that with earlier times.
"""

import os
import statistics
import sys
import time

from judge.base.blob import digest_of
from judge.base.cache import ValueCache

_ROUNDS, _STEPS = 5, 3000
# Samples are kept far apart, so that one slow hour does not become what is usual.
_KEPT_SAMPLES, _SECONDS_APART = 31, 3600
_FIRST_SAMPLES, _FIRST_SECONDS_APART = 9, 1

_SAMPLES = ValueCache[list[tuple[float, int]]]("usual-speed")
"""When each was taken, and its CPU time."""


def slowdown() -> float:
    """How many times its usual CPU time the work takes now. It also adds to what is known as usual."""
    key = digest_of(repr((os.uname(), sys.version, _STEPS)))
    samples, now = _SAMPLES.get(key) or [], time.time()
    took = _time_work()
    apart = _FIRST_SECONDS_APART if len(samples) < _FIRST_SAMPLES else _SECONDS_APART
    if not samples or abs(now - samples[-1][0]) > apart:
        _SAMPLES.put(key, [*samples, (now, took)][-_KEPT_SAMPLES:])
    return took / statistics.median(usual for _, usual in samples) if samples else 1.0


def _time_work() -> int:
    """The least of a few rounds, as an interrupt or a cold cache would add to one."""
    times = []
    for _ in range(_ROUNDS):
        start, total = time.thread_time_ns(), 0
        for step in range(_STEPS):
            total = (total + step * step) & 255
        times.append(time.thread_time_ns() - start)
    return max(1, min(times))
