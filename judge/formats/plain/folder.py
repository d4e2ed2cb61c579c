"""The tests of a plain folder, and what else lies in it."""

import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.base.blob import EMPTY, Blob
from judge.base.errors import PackageError
from judge.base.text import natural_key
from judge.formats.datafiles import DataFiles
from judge.formats.foreign import HIDDEN_CONFIGS, Config, configs_above, configs_among
from judge.formats.plain.listing import ListedFile, list_files
from judge.formats.plain.pairing import Pairing, pair_files
from judge.formats.plain.unused import config_notices, not_read, unpaired_notices
from judge.formats.unused_programs import CHECKER, GRADER, INTERACTOR, program_notices
from judge.model import Problem


class Test(NamedTuple):
    name: str
    input: Blob
    answer: Blob


class Folder(NamedTuple):
    tests: tuple[Test, ...]
    """In natural order."""
    notices: tuple[str, ...]
    configs: Mapping[str, Config]
    """Other judges', by path."""
    others: tuple[str, ...]
    """The paths of the files that are no tests."""
    has_checker: bool = False
    """The settings choose one, so a checker that lies here is either used or not meant to be."""
    unanswered: tuple[Test, ...] = ()
    """Each has an empty answer."""

    def with_notices(self, problem: Problem) -> Problem:
        """The problem that was made of this folder, saying what it leaves unused."""
        kinds = (INTERACTOR, GRADER) if self.has_checker else (INTERACTOR, GRADER, CHECKER)
        unused = (*config_notices(self.configs, problem), *program_notices(self.others, kinds))
        return replace(problem, notices=(*self.notices, *problem.notices, *unused))


def read_folder(
    root: Path, encoding: str | None, *, shorten: bool, read: Collection[str] = (), unanswered: bool = False
) -> Folder:
    """`read` names the settings that the caller reads."""
    entries = [entry for entry in list_files(root) if entry.path not in read]
    own = configs_among(root, [*HIDDEN_CONFIGS, *(entry.name for entry in entries if "/" not in entry.path)])
    configs = {**own, **configs_above(root)}
    # Settings that are read may have their tests anywhere.
    places = tuple(f"{name}/" for config in own.values() for name in config.test_folders if not read)
    try:
        pairs, lone_answers, unpaired, lone_inputs = _paired(root, entries, places, unanswered)
    except PackageError as error:
        configs |= configs_among(root, (entry.path for entry in entries))
        raise PackageError(f"{error}; {not_read(configs)}" if configs else str(error)) from None

    paired = {entry.path for pair in pairs for entry in (pair.input, pair.answer)}
    paired |= {entry.path for entry in lone_inputs.values()}
    others = tuple(entry.path for entry in entries if entry.path not in paired)
    configs |= configs_among(root, others)
    unpaired = [entry for entry in unpaired if entry.path not in configs]

    listed = [*pairs, *((name, entry, None) for name, entry in lone_inputs.items())]
    names = [name.rstrip("/") or "input" for name, _, _ in listed]
    names = _without_shared_stem(names) if shorten else names
    data, prefix = DataFiles(root, encoding), os.path.join(root, "")
    tests = [
        Test(name, data.read(prefix + given.path), data.read(prefix + answer.path) if answer else EMPTY)
        for name, (_, given, answer) in sorted(
            zip(names, listed, strict=True), key=lambda item: natural_key(item[0])
        )
    ]
    shared = os.path.commonpath(list(paired)) + "/" if unpaired and paired else ""
    notices = (*data.notices(), *unpaired_notices(root, lone_answers, unpaired, shared))
    answered = tuple(test for test in tests if test.answer is not EMPTY)
    lacking = tuple(test for test in tests if test.answer is EMPTY)
    return Folder(answered, notices, configs, others, unanswered=lacking)


def _paired(root: Path, entries: Sequence[ListedFile], places: tuple[str, ...], unanswered: bool) -> Pairing:
    """In another judge's package, the examples of a statement and the tests of a checker are no tests."""
    if places:
        with suppress(PackageError):
            return pair_files(root, [entry for entry in entries if entry.path.startswith(places)])
    return pair_files(root, entries, rarer_in=places, unanswered=unanswered)


def _without_shared_stem(names: list[str]) -> list[str]:
    """TEST01/TASK and TEST02/TASK are called TEST01 and TEST02."""
    folders, _, stems = zip(*(name.rpartition("/") for name in names), strict=True)
    is_shared = len(names) > 1 and all(folders) and len({stem.casefold() for stem in stems}) == 1
    return list(folders) if is_shared else names
