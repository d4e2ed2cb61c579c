"""What the machine does to a run tells nothing of the program, so such a run is tried again."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from judge.base.errors import FileChangedError, RunDisturbedError, SandboxError
from judge.sandbox.protocol import RunResult
from judge.sandbox.sandbox import Sandbox

TRIES = 3

Result = TypeVar("Result")


def despite_accidents(one_try: Callable[[int], Result], sandbox: Sandbox) -> Result:
    """`one_try` is given its number, from 1. Later ones are alone, in case our own jobs used something up."""
    for number in range(1, TRIES + 1):
        try:
            with sandbox.alone() if number > 1 else nullcontext():
                return one_try(number)
        except (FileChangedError, RunDisturbedError, SandboxError):
            if number == TRIES or sandbox.closed:
                raise
    raise AssertionError


def undisturbed_run(name: str, run_once: Callable[[], RunResult], sandbox: Sandbox) -> RunResult:
    """For a package's own program, which has no reason to kill or stop itself."""

    def one_try(_: int) -> RunResult:
        if (run := run_once()).was_disturbed:
            raise RunDisturbedError(f"{name} was killed or stopped from outside, each time that it ran")
        return run

    return despite_accidents(one_try, sandbox)
