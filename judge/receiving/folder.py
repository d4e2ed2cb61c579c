"""A received problem's folder, which also holds the contestant's work.

It is a kit, so only samples/ is searched for tests. A hidden record has the digest of each sample, and of
judgebox.yaml, as we wrote it. Only a file that still has that digest is ever replaced or removed.
"""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import cattrs

from judge.base.blob import digest_of
from judge.base.documents import read_bounded
from judge.base.errors import InputError
from judge.base.files import replacing
from judge.formats.plain import MANIFEST, schemas
from judge.formats.writing.bundle import Bundle
from judge.receiving.payload import SentProblem, SentSample
from judge.receiving.template import SolutionTemplate, starting_files

RECORD = ".received.json"
_VERSION = 1
_INTERACTIVE = "it is interactive, and sites send no interactor; play its part with `judge exec --buffered`"


@dataclass
class Receipt:
    """The content of RECORD."""

    name: str
    url: str
    version: int = _VERSION
    manifest: str = ""
    samples: dict[int, tuple[str, str]] = field(default_factory=dict)
    """By number, the digests of the input and the answer."""


def read_receipt(folder: Path) -> Receipt | None:
    """None unless the folder is surely one of ours."""
    if folder.is_symlink() or (folder / RECORD).is_symlink():
        return None
    try:
        receipt = cattrs.structure(json.loads(read_bounded(folder / RECORD)), Receipt)
    except (InputError, OSError, ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
        return None
    return receipt if receipt.version == _VERSION else None


def fill_folder(folder: Path, problem: SentProblem, template: SolutionTemplate) -> list[str]:
    """Bring a new or an earlier folder up to date. Returns notices of what was left as the user has it."""
    receipt = read_receipt(folder) or Receipt(problem.name, problem.url)
    try:
        notices = _update_manifest(folder / MANIFEST, _manifest(problem, template.settings), receipt)
        notices += _update_samples(_subfolder(folder, schemas.SAMPLES), problem.samples, receipt)
    finally:  # After a failure too, so that the next attempt goes on in this folder.
        _write(folder / RECORD, json.dumps(asdict(receipt)).encode())
    for name, content in starting_files(template, problem).items():
        *parents, last = name.split("/")
        if not os.path.lexists(folder / name):
            _write(_subfolder(folder, *parents) / last, content)
    return notices


def _manifest(problem: SentProblem, own: Mapping[str, Any]) -> bytes:
    limits, files = problem.limits, problem.file_io
    sent_limits = {"cpu_seconds": limits.cpu_seconds, "memory_mib": limits.memory_mib}
    settings = {
        "version": schemas.VERSION,
        **own,
        "title": problem.name,
        "kit": True,
        "limits": own.get("limits", {}) | sent_limits,
        "file_io": files and {**asdict(files), "optional": files.optional or None},
        "cannot_judge": _INTERACTIVE if problem.is_interactive else None,
    }
    bundle = Bundle()
    bundle.add_yaml(MANIFEST, settings, schemas.SETTINGS)
    return (f"# {problem.url}\n" if problem.url else "").encode() + bundle.files[MANIFEST].read()


def _update_manifest(path: Path, content: bytes, receipt: Receipt) -> list[str]:
    if not _is_edited(path, receipt.manifest):
        _write(path, content)
        receipt.manifest = digest_of(content)
    elif digest_of(content) != receipt.manifest:
        return [
            f"your edited {MANIFEST} is kept, without the new settings; to get them, delete it and resend"
        ]
    return []


def _update_samples(folder: Path, samples: tuple[SentSample, ...], receipt: Receipt) -> list[str]:
    """A sample keeps its number. A new one takes the lowest that is in no file's name."""
    notices, unplaced = [], [((digest_of(each.input), digest_of(each.answer)), each) for each in samples]
    for number, digests in list(receipt.samples.items()):
        paths = _sample_paths(folder, number)
        is_edited = any(map(_is_edited, paths, digests))
        same = next((each for each in unplaced if each[0] == digests), None)
        if is_edited:
            gone = "" if same else "; the site no longer has the sample that it was made from"
            notices.append(f"your edited test {number} is kept{gone}")
        if same:
            unplaced.remove(same)
            if not is_edited:
                _write_missing(paths, same[1])
        else:
            del receipt.samples[number]
            for path in () if is_edited else paths:
                path.unlink(missing_ok=True)
    taken = {int(digits) for name in os.listdir(folder) for digits in re.findall("[0-9]+", name)}
    free = (number for number in count(1) if number not in taken)
    for (digests, sample), number in zip(unplaced, free, strict=False):
        receipt.samples[number] = digests
        _write_missing(_sample_paths(folder, number), sample)
    return notices


def _sample_paths(folder: Path, number: int) -> tuple[Path, Path]:
    return folder / f"{number}.in", folder / f"{number}.ans"


def _is_edited(path: Path, digest: str) -> bool:
    """A missing file is not: deleting one is the way to get it back."""
    if not os.path.lexists(path):
        return False
    return path.is_symlink() or not path.is_file() or digest_of(path.read_bytes()) != digest


def _subfolder(folder: Path, *names: str) -> Path:
    for name in names:
        folder /= name
        if folder.is_symlink():
            raise InputError(f"{folder}: this is a link, and nothing is written through one")
        folder.mkdir(exist_ok=True)
    return folder


def _write_missing(paths: tuple[Path, Path], sample: SentSample) -> None:
    for path, content in zip(paths, sample, strict=True):
        if not os.path.lexists(path):
            _write(path, content)


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)
