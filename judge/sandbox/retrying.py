"""What the machine does to a run tells nothing of the program, so such a run is tried again."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from judge.base.errors import FileChangedError, RunDisturbedError, SandboxError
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
