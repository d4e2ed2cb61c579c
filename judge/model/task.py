"""The kinds of task: how a submission meets a test. Each is run by its module in `judge.grading.tasks`."""

from dataclasses import dataclass
from typing import ClassVar

from judge.model.program import Program


@dataclass(frozen=True)
class Interactor:
    """A program that talks to the submission. `name` is its calling convention, as for a checker."""

    name: str
    program: Program
    args: tuple[str, ...] = ()


class TaskKind:
    """What the rest of judgebox may ask of any kind."""

    module: ClassVar[str]
    description: ClassVar[str]
    is_dialogue: ClassVar[bool] = False
    """The problem's own program decides what the submission is given, so no solution can write an answer."""

    @property
    def tools(self) -> tuple[Program, ...]:
        """The programs that it runs beside the submission, apart from the cases' checkers."""
        return ()


@dataclass(frozen=True)
class Batch(TaskKind):
    """The submission reads the input, and the case's checker judges what it wrote."""

    module = "batch"
    description = "a batch problem"

    trusts_checker: bool = False
    """The user insists on the checker's convention, so it is not probed."""
    shows_stderr: bool = False
    """What the submission writes to stderr goes into each case's details."""


@dataclass(frozen=True)
class MultiPass(TaskKind):
    """The case's checker, a program, may answer an output with a further input."""

    module = "multi_pass"
    description = "a multi-pass problem"
    is_dialogue = True

    passes: int


@dataclass(frozen=True)
class Interactive(TaskKind):
    """The submission talks to an interactor, which alone sees the input."""

    module = "interactive"
    description = "an interactive problem"
    is_dialogue = True

    interactor: Interactor
    passes: int = 1
    unbuffered: bool = False
    """Submissions need not flush their output."""
    is_checked: bool = False
    """Once the interactor has accepted, the case's checker judges the output file that it wrote."""

    @property
    def tools(self) -> tuple[Program, ...]:
        return (self.interactor.program,)


Task = Batch | MultiPass | Interactive
BATCH = Batch()
