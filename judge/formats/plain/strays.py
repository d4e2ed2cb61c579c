"""Tests that a contestant has put in a kit, but outside samples/, where nothing looks for them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from judge.base.errors import PackageError
from judge.base.text import natural_key
from judge.formats.plain.listing import ListedFile
from judge.formats.plain.pairing import pair_files
from judge.formats.plain.schemas import SAMPLES
from judge.model import Problem

_USUAL_PLACES = ("", "test/", "tests/")


def with_stray_notice(kit: Problem, *, unanswered: bool) -> Problem:
    """An input without an answer counts only if `unanswered`: it may be meant for `judge exec`."""
    inputs = _inputs(kit.root, unanswered) if kit.root else ()
    strays = set(inputs).difference(kit.file_io.inputs if kit.file_io else ())
    if not strays:
        return kit
    notice = f"{min(strays, key=natural_key)} is not run: this problem's tests must be in {SAMPLES}/"
    return replace(kit, notices=(*kit.notices, notice))


def _inputs(root: Path, unanswered: bool) -> Iterator[str]:
    """Only numbered ones, since input.txt with output.txt, or a.in with a.out, is left by runs by hand."""
    for place in _USUAL_PLACES:
        with suppress(OSError, PackageError):
            names = [name for name in os.listdir(root / place) if re.search("[0-9]", name)]
            files = [ListedFile(place + name, name, place, None, is_regular=True) for name in names]
            found = pair_files(root, files, unanswered=True)
            yield from (pair.input.path for pair in found.pairs)
            yield from (file.path for file in found.lone_inputs.values() if unanswered)
