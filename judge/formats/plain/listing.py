"""The files of a plain folder, each with what the folders above it say of it."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.base.errors import PackageError
from judge.base.junk import is_ignored

MAX_DEPTH = 32

INPUT = 0
# Of two answers to one input, the lower rank wins: NAME.out beside NAME.ans is usually a program's output.
RANKS = {"in": INPUT, "inp": INPUT, "input": INPUT, "ans": 1, "answer": 1, "expected": 1, "ok": 1}
RANKS |= {"out": 2, "output": 2, "sol": 3}
ROLE = "|".join(sorted(RANKS, key=len, reverse=True))
_ROLE_FOLDER = re.compile(rf"({ROLE})s?", re.IGNORECASE | re.ASCII)
_TOOLS_FOLDER = re.compile(r"CMakeFiles|site-packages|node_modules|.*\.dSYM")
"""Thousands of files, of which some are named like tests, checkers or settings by chance."""


class ListedFile(NamedTuple):
    """Anything but a real folder."""

    path: str
    """Relative to the folder that was listed."""
    name: str
    prefix: str
    """The folders above it, without those such as in/ and out/."""
    folder_rank: int | None
    """That of the nearest such folder."""
    is_regular: bool
    """A file, and not a link to one."""


def list_files(root: Path, path: str = "", prefix: str = "", rank: int | None = None) -> Iterator[ListedFile]:
    if path.count("/") > MAX_DEPTH:
        raise PackageError(f"{root / path}: folders are nested more than {MAX_DEPTH} deep")
    with os.scandir(root / path) as listing:
        entries = [entry for entry in listing if not is_ignored(entry.name)]
    for entry in entries:
        name = entry.name
        if not entry.is_dir(follow_symlinks=False):
            yield ListedFile(path + name, name, prefix, rank, entry.is_file(follow_symlinks=False))
        elif role := _ROLE_FOLDER.fullmatch(name):
            yield from list_files(root, f"{path}{name}/", prefix, RANKS[role[1].lower()])
        elif not _TOOLS_FOLDER.fullmatch(name):
            yield from list_files(root, f"{path}{name}/", f"{prefix}{name}/", rank)


def check_test_files(root: Path, files: Collection[ListedFile]) -> None:
    """Refuse what is no file of this folder, or belongs to a package inside it."""
    from judge.formats import FORMATS

    for path in (root / file.path for file in files if not file.is_regular):
        if leads_outside(root, path):
            raise PackageError(f"{path}: a link that leads outside {root}; copy what it points to instead")
        if not path.is_file():
            raise PackageError(f"{path}: not a regular file")
    # Read as plain tests, a package would lose its checker, limits and points without a word.
    config_names = sorted(name for each in FORMATS for name in each.config_files)
    folders = {file.path.rpartition("/")[0] for file in files}
    for folder in sorted({str(each) for inner in folders for each in Path(inner, "file").parents[:-1]}):
        for name in config_names:
            if os.path.lexists(f"{root}/{folder}/{name}"):
                raise PackageError(
                    f"{root / folder}: this has a {name}, so it is a problem of its own; name it instead"
                )


def is_own_file(root: Path, file: ListedFile) -> bool:
    return file.is_regular or (os.path.isfile(root / file.path) and not leads_outside(root, root / file.path))


def leads_outside(root: Path, path: Path) -> bool:
    return not Path(os.path.realpath(path)).is_relative_to(root.resolve())
