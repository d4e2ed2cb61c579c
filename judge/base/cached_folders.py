"""Folders that are made once and kept in the cache. A damaged one is a missing one.

    KIND/KEY/build.json     names the folder that serves, and has the stamp of each of its files
    KIND/KEY/1f3a9c07d2e4/  the files

A folder is never changed or replaced, since a program may be running from it: a new one gets a new name.
"""

import json
import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from judge.base.cache import cache_folder, evict_unused
from judge.base.errors import FileChangedError, JudgeError
from judge.base.files import replacing, stamp_of

_RECORD = "build.json"


class CachedFolder(NamedTuple):
    folder: Path
    stamps: Mapping[str, str]
    """By path: of the files in the folder, as they were written."""
    facts: Any
    """What its maker wanted to remember."""


class Filling(NamedTuple):
    sizes: Mapping[str, int]
    """Of the files that were written, by relative path."""
    facts: Any = None
    """JSON values."""


def first_changed(stamps: Mapping[str, str]) -> str | None:
    for path, stamp in stamps.items():
        if stamp_of(path) != stamp:
            return path
    return None


def find_folder(kind: str, key: str) -> CachedFolder | None:
    home = cache_folder(kind) / key[:40]
    with suppress(OSError, ValueError, TypeError, AttributeError):
        name, stamps, facts = json.loads((home / _RECORD).read_bytes())
        is_ours = all(path.startswith(f"{home}/") for path in stamps)  # The cache may have been copied.
        if is_ours and (home / name).is_dir() and first_changed(stamps) is None:
            os.utime(home)
            evict_unused(home.parent)
            return CachedFolder(home / name, stamps, facts)
    return None


def make_folder(kind: str, key: str, fill: Callable[[Path], Filling]) -> CachedFolder:
    """`fill` writes the files into the folder that it is given."""
    folder = cache_folder(kind) / key[:40] / os.urandom(6).hex()
    try:
        folder.mkdir(parents=True)
        sizes, facts = fill(folder)
        stamps = {f"{folder}/{name}": stamp_of(f"{folder}/{name}") for name in sizes}
        # Damage that came before its stamp would never show later.
        if any(os.path.getsize(f"{folder}/{name}") != size for name, size in sizes.items()):
            raise FileChangedError(f"{folder} was changed while it was being written")
        with replacing(folder.parent / _RECORD) as draft:
            draft.write_text(json.dumps([folder.name, stamps, facts]))
        evict_unused(folder.parents[1])
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise JudgeError(f"{folder.parents[1]}: cannot write to the cache: {error.strerror}") from error
        raise
    return CachedFolder(folder, stamps, facts)


def check_can_execute(path: Path | str) -> None:
    """Raise JudgeError if the file or folder, in the cache, is where no program can run."""
    if os.statvfs(path).f_flag & getattr(os, "ST_NOEXEC", 0):
        raise JudgeError(
            f"{cache_folder('builds').parent}: programs cannot run from the cache, as its file system is "
            "mounted noexec; set XDG_CACHE_HOME to a folder on another"
        )
