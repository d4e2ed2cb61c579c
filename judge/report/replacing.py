"""Puts new reports in the place of the last ones, and loses nothing that the grader wrote.

A manifest holds the digest of each file that we wrote. Only a file that still has its digest is ever
overwritten or removed. Any other that is in the way is moved aside, and one that is not is left alone.
"""

import json
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path

from judge.base.blob import Blob
from judge.base.text import count_of

MANIFEST = ".reports.json"
_VERSION = 1
_EARLIER = "earlier-reports"
_WITHIN_THE_FOLDER = re.compile(r"(?:\w+/)?(?!\.\.?$)[^/\0]+")

Digests = Mapping[str, Sequence[str]]
"""By a file's path in the folder, what it may hold if nobody has touched it."""


def replace_reports(drafts: Path, names: Sequence[str], folder: Path, presumed: Iterable[str]) -> list[str]:
    """Move the files `names` from `drafts` to `folder`, and return notices of what was moved aside.

    `presumed` is what the last run will have written, for a folder that has no manifest.
    """
    recorded = _read_manifest(folder / MANIFEST)
    digests = {name: [Blob(drafts / name).digest()] for name in names}
    stale = [name for name in (presumed if recorded is None else recorded) if name not in digests]
    notices, unknown = [], []
    # The stale ones go first: where letter case is ignored, one may have the name of a new one.
    for name in (*stale, *names):
        path = folder / name
        if not os.path.lexists(path):
            continue
        found = Blob(path).digest() if path.is_file() else ""
        if found in digests.get(name, ()):
            continue
        if recorded is None:
            unknown.append(name)
        elif found not in recorded.get(name, ()):
            kept = _free_name(folder, name, digests)
            path.rename(folder / kept)
            notices.append(f"{path} is not as judgebox wrote it, so it was kept as {Path(kept).name}")
        elif name in digests:
            digests[name].append(found)  # It stays ours if we are killed before we replace it.
        else:
            path.unlink()
    if unknown:
        notices.append(_keep_together(folder, unknown))
    for inner in {(folder / name).parent for name in names}:
        inner.mkdir(exist_ok=True)
    (drafts / MANIFEST).write_text(json.dumps({"version": _VERSION, "files": digests}))
    for name in (MANIFEST, *names):
        (drafts / name).replace(folder / name)
    return notices


def written_reports(folder: Path) -> list[str]:
    """The paths in the folder of those that the last run wrote, and that are still there."""
    return [name for name in _read_manifest(folder / MANIFEST) or () if (folder / name).is_file()]


def _read_manifest(path: Path) -> Digests | None:
    """None for any that we cannot rely on, since nothing is lost without one."""
    try:
        manifest = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    match manifest:
        case {"version": version, "files": dict(files)} if version == _VERSION and all(
            _WITHIN_THE_FOLDER.fullmatch(name) and isinstance(each, list) for name, each in files.items()
        ):
            return files
    return None


def _free_name(folder: Path, name: str, taken: Collection[str]) -> str:
    stem, extension = os.path.splitext(name)
    names = (f"{stem} (edited{f' {number}' * (number > 1)}){extension}" for number in count(1))
    return next(each for each in names if each not in taken and not os.path.lexists(folder / each))


def _keep_together(folder: Path, names: Sequence[str]) -> str:
    """Any of them may have been edited, but a thousand renamed pages would bury the new ones."""
    places = (folder / f"{_EARLIER}{f'-{number}' * (number > 1)}" for number in count(1))
    place = next(each for each in places if not os.path.lexists(each))
    for name in names:
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).rename(place / name)
    return (
        f"moved {count_of(len(names), 'earlier file')} to {place}, as nothing tells whether "
        "you edited any: delete that folder if you did not"
    )
