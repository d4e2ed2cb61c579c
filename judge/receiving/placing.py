"""Which folder a received problem goes to."""

import fcntl
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from judge.formats.catalog import bundled_ids
from judge.receiving.folder import read_receipt
from judge.receiving.payload import SentProblem

_MOST_NAME_BYTES = 80


@contextmanager
def folder_for(problem: SentProblem, root: Path) -> Iterator[tuple[Path, bool]]:
    """The folder, and whether it is new. Meanwhile, other threads and receivers in `root` wait."""
    root.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        earlier = _earlier_folder(problem, root)
        yield earlier or _new_folder(problem, root), earlier is None
    finally:
        os.close(descriptor)


def _earlier_folder(problem: SentProblem, root: Path) -> Path | None:
    """It may have been renamed. The address alone does not tell: one page may hold a whole contest."""
    for folder in sorted(root.iterdir()):
        receipt = read_receipt(folder)
        if receipt and (receipt.name, receipt.url) == (problem.name, problem.url):
            return folder
    return None


def _new_folder(problem: SentProblem, root: Path) -> Path:
    stem, bundled = folder_name(problem.name), bundled_ids()  # In commands, a bundled id wins over a folder.
    names = (stem if copy == 1 else f"{stem}-{copy}" for copy in count(1))
    folder = next(root / name for name in names if name not in bundled and not os.path.lexists(root / name))
    folder.mkdir()
    return folder


def folder_name(title: str) -> str:
    """Words of any script, so that no shell needs quotes: `A. Théâtre/Square` gives `a-théâtre-square`."""
    text = unicodedata.normalize("NFKC", title).lower()
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in text).split()
    return "-".join(words).encode()[:_MOST_NAME_BYTES].decode(errors="ignore").strip("-") or "problem"
