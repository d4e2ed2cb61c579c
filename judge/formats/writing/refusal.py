"""What a format cannot hold is refused by name: an export must judge as the original does."""

import shlex
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import TypeVar

from judge.base.errors import InputError
from judge.base.text import count_of
from judge.model import Batch, BuildSettings, Problem, Task
from judge.model.problem import ONLINE_JUDGE

T = TypeVar("T")


class NotExportableError(InputError):
    """The message is a noun phrase, until the command's own words are put before it."""


class Feature(StrEnum):
    PASSES = "a multi-pass problem"
    FILE_IO = "input and output through files"
    INCLUDED = "files that are included with every submission"
    ARGUMENTS = "command-line arguments or extra files for a test"
    SOURCE_RULES = "DMOJ's changes to a submission's source, or its ban on big numbers"
    LIMITS = "limits that differ between tests"


def refuse_features(
    problem: Problem, allowed: Collection[Feature] = (), tasks: tuple[type[Task], ...] = (Batch,)
) -> None:
    if not isinstance(problem.task, tasks):
        raise NotExportableError(problem.task.description)
    used = {
        Feature.PASSES: problem.passes > 1,
        Feature.FILE_IO: problem.file_io is not None,
        Feature.INCLUDED: bool(problem.included),
        Feature.ARGUMENTS: any(case.args or case.files for case in problem.cases),
        Feature.SOURCE_RULES: bool(problem.preamble) or problem.no_big_numbers,
        Feature.LIMITS: len({case.limits for case in problem.cases}) > 1,
    }
    for feature, is_used in used.items():
        if is_used and feature not in allowed:
            raise NotExportableError(feature.value)


def refuse_unbuffered(problem: Problem) -> None:
    if problem.unbuffered:
        raise NotExportableError("submissions that need not flush their output (unbuffered)")


def the_same(values: Iterable[T], what: str) -> T:
    first, *others = values
    if any(other != first for other in others):
        raise NotExportableError(f"{what} that differ between tests")
    return first


def notes_on_submissions(problem: Problem) -> list[str]:
    """For the rules that the target keeps in its site's settings, outside the package."""
    notes = []
    if problem.languages is not None:
        notes.append(f"allow only these languages on the site: {', '.join(problem.languages)}")
    if problem.code_limit_kib is not None:
        notes.append(f"set the limit of {problem.code_limit_kib} KiB of source code on the site")
    if problem.macro != ONLINE_JUDGE:
        notes.append(f"the judge will not define {problem.macro} when it compiles a submission")
    return [*notes, *notes_on_building(problem.build_settings)]


def notes_on_building(settings: BuildSettings) -> list[str]:
    """For what of `settings` is left out of a package."""
    notes = [
        f"the package cannot hold the flags for {language}: {shlex.join(flags)}"
        for language, flags in settings.flags.items()
    ]
    if count := sum(map(len, settings.include_dirs)):
        notes.append(f"the package cannot hold the include folders, with {count_of(count, 'header')}")
    if settings.python_env:
        notes.append(f"the package cannot hold the environment: {settings.python_env.description}")
    return notes
