"""What each format's folder tells the rest of judgebox."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from judge.base.errors import InputError, PackageError
from judge.base.text import count_of
from judge.model import Problem


class UnbuiltPackageError(PackageError):
    """Its tests must be generated. The message says only that, and `read_problem` adds how."""


def refuse_unmade(problem: Problem) -> Problem:
    if unmade := {case.data_identity for case in problem.cases if case.is_unmade}:
        raise UnbuiltPackageError(f"{count_of(len(unmade), 'test')} must be generated first")
    return problem


class CannotJudgeError(InputError):
    """A kit that lacks what judging takes. Its `problem` has the statements and settings, and no tests."""

    def __init__(self, message: str, problem: Problem) -> None:
        super().__init__(message)
        self.problem = problem


def never(folder: Path, encoding: str | None) -> bool:
    return False


class Format(NamedTuple):
    """Functions are given as `module:name`, so that a command imports only those that it needs."""

    config_files: tuple[str, ...]
    """A folder that holds one of these is a problem of its own."""
    recognises: Callable[[Path], bool]
    """Whether the folder surely is in this format."""
    reader: str
    """Takes the folder, the problem's id, and `--encoding`. Returns the Problem."""
    writers: Mapping[str, str]
    """By the name that `testgen export` takes. Each takes a Problem, and returns a Bundle."""
    resembles: Callable[[Path, str | None], bool] = never
    """Asked, with `--encoding`, only if no format recognises the folder: for a name such as config.yaml."""
    unbuilt_reader: str | None = None
    """As `reader`, where a package may leave tests to be generated. Their files are then `Unmade`."""
    unanswered_reader: str | None = None
    """As `reader`, where an input may lack its answer. Such tests are then the problem's `unanswered`."""


def holds(folder: Path, *names: str) -> bool:
    return any(os.path.lexists(folder / name) for name in names)
