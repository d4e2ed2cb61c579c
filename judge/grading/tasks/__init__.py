"""One module for each kind of task in `judge.model.task`. Each has one function, of the type `Attempter`."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import NamedTuple

from judge.languages import Executable
from judge.model import Case, Judgement, Problem
from judge.sandbox import RunResult, Sandbox


class Attempt(NamedTuple):
    run: RunResult
    """What the submission used, and its output. Of several runs, the most that any used."""
    judge: Callable[[], Judgement]
    """Called only for the attempt that counts, so that no checker runs while others wait for a fair time."""


Attempter = Callable[[Problem, Case, Executable, Sandbox], Attempt]


def attempt(problem: Problem, case: Case, executable: Executable, sandbox: Sandbox) -> Attempt:
    """Run the submission on the case once, as the problem's kind of task has it."""
    return _attempter(problem.task.module)(problem, case, executable, sandbox)


@cache
def _attempter(module: str) -> Attempter:
    function: Attempter = import_module(f"{__name__}.{module}").attempt
    return function
