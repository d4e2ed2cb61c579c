"""Files in data/ that look like tests, but that the format does not take for any."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from judge.base.junk import is_ignored
from judge.formats.datafiles import first_and_others
from judge.formats.tree import Tree

_JUDGED = ("sample", "secret")
_FOR_SETTERS = re.compile(r"(in)?valid_(input|output|answer)s?|bad|fuzz|testing_tool_test")
"""Folders that test a package's own tools: the format's, and those of BAPCtools."""
_LIKE_AN_INPUT = re.compile(r"(?i)\.inp?(\.txt|\.gz)?$")


def note_unused_tests(tree: Tree) -> None:
    unused = sorted(_unused_inputs(tree.root / "data"))
    if unused:
        rule = "a test is NAME.in with NAME.ans, in data/sample or data/secret"
        tree.notice(f"not used: data/{first_and_others(unused)}; {rule}")


def _unused_inputs(data: Path) -> Iterator[str]:
    """Only names are read, and no link is followed, so that a stray one cannot refuse the package."""
    for folder, folders, files in os.walk(data):
        parts = Path(folder).relative_to(data).parts
        folders[:] = [
            name
            for name in folders
            if not (is_ignored(name) or name.endswith(".files") or _FOR_SETTERS.fullmatch(name))
        ]
        is_judged = bool(parts) and parts[0] in _JUDGED
        for name in filter(_LIKE_AN_INPUT.search, files):
            if not is_ignored(name) and not (is_judged and name.endswith(".in")):
                yield "/".join((*parts, name))
