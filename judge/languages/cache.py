"""Finished builds on disk. An entry serves only while every header that went into it is unchanged."""

import os
import re
import shutil
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from judge.base.blob import Blob
from judge.base.cache import cache_folder, evict_unused
from judge.base.cached_folders import Filling, find_folder, first_changed, make_folder
from judge.base.files import stamp_of

BUILDS = "builds"
_DEPENDENCY = re.compile(r"(?<!\S)/(?:\\ |[^\s\0])+")


class Entry(NamedTuple):
    folder: Path
    stamps: Mapping[str, str]
    """Of the files in the folder, by path."""
    log: str
    headers: Mapping[str, str]
    """Each one's stamp, by path."""


class TemporaryBuilds:
    """A place for builds that nobody will want again. It is removed with this object, or when we end."""

    def __init__(self) -> None:
        evict_unused(cache_folder("temporary"), days=1)  # What a killed process has left.
        self.kind = f"temporary/{os.urandom(6).hex()}"
        weakref.finalize(self, shutil.rmtree, cache_folder(self.kind), ignore_errors=True)


def look_up(key: str, kind: str = BUILDS) -> Entry | None:
    found = find_folder(kind, key)
    entry = found and Entry(found.folder, found.stamps, *found.facts)
    return entry if entry and first_changed(entry.headers) is None else None


def headers_listed_in(made: Mapping[str, Blob]) -> set[str]:
    """What a C compiler, given -MD, says that it read."""
    lists = (os.fsdecode(content.read(1 << 20)) for name, content in made.items() if name.endswith(".d"))
    return {path.replace("\\ ", " ") for text in lists for path in _DEPENDENCY.findall(text)}


def store(
    key: str, files: Mapping[str, Blob], log: str, header_paths: Iterable[str] = (), kind: str = BUILDS
) -> Entry:
    def fill(folder: Path) -> Filling:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            content.save(folder / name)
        for path in (folder.parent, folder, *folder.rglob("*")):
            path.chmod(0o755)  # The program may run as another user.
        sizes = {name: content.size for name, content in files.items()}
        return Filling(sizes, (log, {path: stamp_of(path) for path in header_paths}))

    made = make_folder(kind, key, fill)
    return Entry(made.folder, made.stamps, *made.facts)
