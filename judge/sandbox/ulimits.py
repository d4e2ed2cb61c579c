"""Hard limits of the judge's own shell. Programs inherit them, and may crash through no fault of theirs."""

import re
import resource
import signal
import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from judge.base.errors import JudgeError
from judge.model import Limits
from judge.sandbox.protocol import MAX_TASKS, RunResult

_NO_THREAD = "(start|create|spawn) [\\w ]{0,12}thread|thread_create|Resource temporarily unavailable"
_NO_MEMORY = (
    "(cannot|could not|failed to) (allocate|reserve|map)|out ?of ?memory|insufficient memory|MemoryError"
    f"|memory exhausted|bad_alloc|allocation .{{0,40}}failed|initialization of VM|error 203|{_NO_THREAD}"
)
_NO_STACK = "overflowed its stack|Segmentation fault|error 2(02|16)|EAccessViolation|EStackOverflow"
_NO_ROOM = "File too large|File size limit exceeded"
_BAD_ACCESS = (signal.SIGSEGV, signal.SIGBUS)


class Ulimit(NamedTuple):
    kind: int
    flag: str
    subject: str
    needed: Callable[[Limits], int]
    """A cap below this can stop a program that keeps to its limits."""
    signals: tuple[int, ...]
    words: str
    """A pattern for what a program that hits the cap may say."""


# Runtimes reserve many gigabytes that they never use.
_VAST = 1 << 40
_ULIMITS = (
    Ulimit(resource.RLIMIT_AS, "v", "address space", lambda _: _VAST, _BAD_ACCESS, _NO_MEMORY),
    Ulimit(resource.RLIMIT_DATA, "d", "data", lambda _: _VAST, _BAD_ACCESS, _NO_MEMORY),
    Ulimit(resource.RLIMIT_STACK, "s", "the stack", lambda it: it.memory_mib << 20, _BAD_ACCESS, _NO_STACK),
    Ulimit(resource.RLIMIT_FSIZE, "f", "files", lambda it: it.output_mib << 20, (signal.SIGXFSZ,), _NO_ROOM),
    Ulimit(resource.RLIMIT_NPROC, "u", "threads", lambda _: 4 * MAX_TASKS, (), _NO_THREAD),
    Ulimit(resource.RLIMIT_NOFILE, "n", "open files", lambda _: 256, (), "Too many open files"),
)


def caps_below(limits: Limits) -> Iterator[tuple[Ulimit, str]]:
    """Those that matter under these limits, each with a sentence on it."""
    for ulimit, cap in _caps():
        if cap < ulimit.needed(limits):
            amount = str(cap) if ulimit.flag in "un" else f"{cap >> 10} KiB"
            yield ulimit, f"`ulimit -H{ulimit.flag}` caps {ulimit.subject} at {amount}"


def check_not_capped(run: RunResult, limits: Limits) -> None:
    """Raise JudgeError if the run failed as it would at one of the caps."""
    for ulimit, sentence in caps_below(limits) if run.exit_code != 0 and run.limit is None else ():
        said = (run.stderr + run.stdout.read(1000)).decode(errors="replace")
        if run.signal in ulimit.signals or re.search(ulimit.words, said, re.IGNORECASE):
            raise JudgeError(
                f"{sentence}, which may be why a program crashed: use a shell without that limit"
            )


@cache
def _caps() -> list[tuple[Ulimit, int]]:
    caps = []
    for ulimit in _ULIMITS if sys.platform == "linux" else ():  # macOS has caps that no shell is without.
        soft, hard = resource.getrlimit(ulimit.kind)
        try:
            resource.setrlimit(ulimit.kind, (soft, resource.RLIM_INFINITY))
        except ValueError:  # Only root may lift one.
            caps.append((ulimit, hard))
    return caps
