"""Finished builds on disk. An entry serves only while every header that went into it is unchanged."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from judge.base.blob import Blob
from judge.base.cache import cache_folder, evict_unused
from judge.base.errors import JudgeError
from judge.base.files import creating_folder, stamp_of

_VERSION = 1
_MANIFEST = "build.json"
_FILES = "files"  # Only this part of an entry is shown to the program.
_DEPENDENCY = re.compile(r"(?<!\S)/(?:\\ |[^\s\0])+")


class Entry(NamedTuple):
    folder: Path
    log: str
    headers: Mapping[str, str]
    """Each one's stamp, by path."""


def look_up(key: str) -> Entry | None:
    entry = _slot(key)
    if not isinstance(entry, Entry):
        return None
    os.utime(entry.folder.parent)
    return entry


def headers_listed_in(made: Mapping[str, Blob]) -> set[str]:
    """What a C compiler, given -MD, says that it read."""
    lists = (os.fsdecode(content.read(1 << 20)) for name, content in made.items() if name.endswith(".d"))
    return {path.replace("\\ ", " ") for text in lists for path in _DEPENDENCY.findall(text)}


def store(key: str, files: Mapping[str, Blob], log: str, header_paths: Iterable[str] = ()) -> Entry:
    evict_unused(cache_folder("builds"))
    folder = _slot(key)
    if isinstance(folder, Entry):
        return folder
    headers = {path: stamp_of(path) for path in header_paths}
    try:
        with creating_folder(folder) as draft:
            (draft / _FILES).mkdir()
            for name, content in files.items():
                (draft / _FILES / name).parent.mkdir(parents=True, exist_ok=True)
                content.save(draft / _FILES / name)
            (draft / _MANIFEST).write_text(json.dumps({"log": log, "headers": headers}))
            for path in draft.rglob("*"):
                path.chmod(0o755)  # The program may run as another user.
    except OSError as error:
        raise JudgeError(f"{folder.parent}: cannot store a build: {error.strerror}") from error
    return Entry(folder / _FILES, log, headers)


def _slot(key: str) -> Entry | Path:
    """The fresh entry, or the place for one. A stale entry stays, since a program may be running from it."""
    builds = cache_folder("builds")
    for generation in count():
        folder = builds / f"v{_VERSION}-{key[:40]}-{generation}"
        if not folder.exists():
            return folder
        try:
            entry = Entry(folder / _FILES, **json.loads((folder / _MANIFEST).read_bytes()))
        except (OSError, ValueError):
            continue
        if all(stamp_of(path) == stamp for path, stamp in entry.headers.items()):
            return entry
    raise AssertionError
