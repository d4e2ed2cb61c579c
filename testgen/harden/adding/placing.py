"""Finds the secret groups that can take a new test."""

import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from judge.authoring import Case, clean_file
from judge.base.blob import Blob
from testgen.errors import BuildError
from testgen.harden.adding.folders import SecretFolder, folder_of, read_folders
from testgen.harden.adding.subtask_limits import SubtaskLimits
from testgen.harden.new_test import NewTest
from testgen.setter_programs import SetterPrograms

PREFIX = "hardened-"


@dataclass(frozen=True)
class Placed:
    test: NewTest
    name: str
    case: Case
    """Valid and answered there, with the group's limits, arguments and checker."""
    settings: Mapping[str, object] = field(default_factory=dict)
    """Arguments of its own, where every test of the group has some."""
    notices: tuple[str, ...] = ()


def place(programs: SetterPrograms, test: NewTest) -> Iterator[Placed]:
    """The earliest first. There are none if the problem has this input already."""
    folders, subtask_limits = _survey(programs)
    content = _as_judged(test.case.input)
    digest = content.digest()
    if any(
        case.input.size == content.size and case.input.digest() == digest for case in programs.problem.cases
    ):
        return
    for folder in folders:
        if folder.obstacle or folder.is_worthless:
            continue
        base = _base_name(programs, folder, digest)
        cases = [
            replace(each, name=f"{folder_of(each.name)}/{base}", input=content) for each in folder.patterns
        ]
        if any(map(programs.complaint, cases)):
            continue
        try:
            case = programs.answer(replace(cases[0], requires=()))
        except BuildError:  # With this group's arguments or output limit.
            continue
        if (notices := subtask_limits.doubts(folder, case)) is not None:
            yield Placed(test, case.name, case, folder.settings, notices)


def closed_groups(programs: SetterPrograms) -> list[str]:
    """A sentence for each group that cannot take a new test, though one there could catch a program."""
    folders, _ = _survey(programs)
    return [
        f"{folder.name} cannot take a new test: {folder.obstacle}" for folder in folders if folder.obstacle
    ]


@lru_cache(maxsize=1)
def _survey(programs: SetterPrograms) -> tuple[list[SecretFolder], SubtaskLimits]:
    folders = list(read_folders(programs.problem, programs.plan))
    return folders, SubtaskLimits(programs, folders)


def _as_judged(content: Blob) -> Blob:
    """A judge mends the line ends of a test file, which may be all that a program failed on."""
    with tempfile.TemporaryDirectory() as folder:
        content.save(path := Path(folder, "input"))
        cleaned, has_changed = clean_file(path)
    return cleaned if has_changed else content


def _base_name(programs: SetterPrograms, folder: SecretFolder, digest: str) -> str:
    """It sorts after the setter's own tests, so that those keep their numbers."""
    names = [case.name.removeprefix(f"{folder.name}/") for case in folder.cases]
    last = max((name for name in names if PREFIX not in name), default="")
    prefix = PREFIX if last < PREFIX else "z" * (len(last) - len(last.lstrip("z")) + 2) + f"-{PREFIX}"
    taken = {case.name.rpartition("/")[2].lower() for case in programs.problem.cases}
    return next(name for length in range(8, 65) if (name := prefix + digest[:length]) not in taken)
