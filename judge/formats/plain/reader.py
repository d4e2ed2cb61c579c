"""A plain folder of tests: inputs and answers, paired by name."""

import os
import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from judge.base.errors import PackageError
from judge.base.junk import is_ignored
from judge.base.text import count_of, natural_key, one_line
from judge.formats import FORMATS
from judge.formats.materials import FolderMaterials
from judge.formats.plain import MANIFEST
from judge.formats.textfiles import clean_file, cleaning_notice
from judge.model import Case, Group, Problem

TOTAL = Fraction(100)
MAX_DEPTH = 32

_INPUT = 0
# Of two answers to one input, the lower rank wins: NAME.out beside NAME.ans is usually a program's output.
_RANKS = {"in": _INPUT, "inp": _INPUT, "input": _INPUT, "ans": 1, "answer": 1, "expected": 1, "ok": 1}
_RANKS |= {"out": 2, "output": 2, "sol": 3}
_ROLE = "|".join(sorted(_RANKS, key=len, reverse=True))
_ROLE_FOLDER = re.compile(rf"({_ROLE})s?", re.IGNORECASE | re.ASCII)
_ROLE_WORD = re.compile(rf"(?<![^\W\d_])({_ROLE})(?![^\W\d_])", re.IGNORECASE)
_DATA_SUFFIX = re.compile(r"|txt|dat|json|[0-9]+[a-z]?", re.IGNORECASE)


class _File(NamedTuple):
    path: str
    """Relative to the folder."""
    case: str
    rank: int


def read_plain(folder: Path, problem_id: str, encoding: str | None = None) -> Problem:
    if os.path.lexists(folder / MANIFEST):
        from judge.formats.plain.manifest import read_with_manifest

        return read_with_manifest(folder, problem_id, encoding)
    cases, notices = read_tests(folder, shorten=True)
    return Problem(
        problem_id,
        problem_id,
        Group("secret", cases, TOTAL),
        root=folder,
        notices=notices,
        materials=FolderMaterials(folder),
    )


def read_tests(folder: Path, *, shorten: bool) -> tuple[tuple[Case, ...], tuple[str, ...]]:
    """The folder's tests in natural order, sharing 100 points; and notices."""
    pairs, notices = _pair_files(folder)
    names = [test.case.rstrip("/") or "input" for test, _ in pairs]
    names = _without_shared_stem(names) if shorten else names
    share, prefix = TOTAL / len(pairs), os.path.join(folder, "")
    cases, changed = [], []
    for name, files in sorted(zip(names, pairs, strict=True), key=lambda item: natural_key(item[0])):
        blobs = []
        for file in files:
            blob, was_changed = clean_file(prefix + file.path)
            blobs.append(blob)
            if was_changed:
                changed.append(file.path)
        cases.append(Case(name, blobs[0], blobs[1], share))
    return tuple(cases), (*cleaning_notice(changed), *notices)


def _pair_files(folder: Path) -> tuple[list[tuple[_File, _File]], list[str]]:
    """Each input with its answer; and notices."""
    inputs: dict[str, _File] = {}
    answers: dict[str, _File] = {}
    for file in sorted(_test_files(folder, "", "", None), key=lambda file: file.rank):
        key = unicodedata.normalize("NFC", file.case).casefold().rstrip("/") or "input"
        first = (inputs if file.rank == _INPUT else answers).setdefault(key, file)
        if first is not file and first.rank == file.rank:
            one, other = sorted((first.path, file.path))
            raise PackageError(f"{folder}: {one} and {other} belong to the same test; remove or rename one")
    if not inputs:
        raise PackageError(
            f"{folder}: neither a problem package nor a folder of tests (NAME.in with NAME.ans or NAME.out)"
        )
    if lonely := sorted((inputs[key].path for key in inputs.keys() - answers.keys()), key=natural_key):
        others = f" (nor have {count_of(len(lonely) - 1, 'other input')})" if lonely[1:] else ""
        raise PackageError(
            f"{folder / lonely[0]}: this input has no answer, such as a .ans or .out file{others}"
        )
    pairs = [(file, answers[key]) for key, file in inputs.items()]
    unused = sorted(answers[key].path for key in answers.keys() - inputs.keys())
    if unused := [path for path in unused if os.path.basename(path) != "a.out"]:
        others = f", like {count_of(len(unused) - 1, 'other answer')}" if unused[1:] else ""
        return pairs, [f"{one_line(unused[0])} has no input and is not used{others}"]
    return pairs, []


def _without_shared_stem(names: list[str]) -> list[str]:
    """TEST01/TASK and TEST02/TASK are called TEST01 and TEST02."""
    folders, _, stems = zip(*(name.rpartition("/") for name in names), strict=True)
    is_shared = len(names) > 1 and all(folders) and len({stem.casefold() for stem in stems}) == 1
    return list(folders) if is_shared else names


def _test_files(root: Path, path: str, case_prefix: str, folder_rank: int | None) -> Iterator[_File]:
    if path.count("/") > MAX_DEPTH:
        raise PackageError(f"{root / path}: folders are nested more than {MAX_DEPTH} deep")
    with os.scandir(root / path) as listing:
        entries = list(listing)
    for entry in entries:
        name = entry.name
        if is_ignored(name):
            continue
        if entry.is_dir(follow_symlinks=False):
            role = _ROLE_FOLDER.fullmatch(name)
            inner = (case_prefix, _RANKS[role[1].lower()]) if role else (f"{case_prefix}{name}/", folder_rank)
            files = list(_test_files(root, f"{path}{name}/", *inner))
            if files:
                _refuse_package(entry.path)
            yield from files
        elif found := _classify(name, folder_rank):
            _check_link(root, entry)
            if not entry.is_file():
                raise PackageError(f"{entry.path}: not a regular file")
            yield _File(path + name, case_prefix + found[0], found[1])


def _refuse_package(subfolder: str) -> None:
    """Read as plain tests, a package would lose its checker, limits and points without a word."""
    for name in sorted(name for each in FORMATS for name in each.config_files):
        if os.path.lexists(f"{subfolder}/{name}"):
            raise PackageError(
                f"{subfolder}: this has a {name}, so it is a problem of its own; name it instead"
            )


def _check_link(root: Path, entry: os.DirEntry[str]) -> None:
    if entry.is_symlink() and not Path(os.path.realpath(entry)).is_relative_to(root.resolve()):
        raise PackageError(f"{entry.path}: a link that leads outside {root}; copy what it points to instead")


def _classify(name: str, folder_rank: int | None) -> tuple[str, int] | None:
    """The test that a file belongs to, and its rank; None if it is no test file."""
    stem, dot, suffix = name.rpartition(".")
    if not dot:
        stem, suffix = name, ""
    rank = _RANKS.get(suffix.lower())
    if rank is not None:
        return stem, rank
    if not _DATA_SUFFIX.fullmatch(suffix):
        return None
    if suffix[:1].isdigit():  # task.in.1
        stem = name
    words = [word for word in _ROLE_WORD.finditer(stem) if word[1].lower() in _RANKS]
    if not words:
        return None if folder_rank is None else (stem, folder_rank)
    word = words[-1]
    case = (stem[: word.start()].rstrip("._- ") + stem[word.end() :]).strip("._- ")
    return case, _RANKS[word[1].lower()]
