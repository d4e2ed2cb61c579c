"""Files in data/ that look like tests, but that the format does not take for any."""

import re

from judge.base.text import count_of
from judge.formats.tree import Tree

_JUDGED = ("sample", "secret")
_FOR_SETTERS = re.compile(r"(in)?valid_(input|output|answer)s?|bad|fuzz|testing_tool_test")
"""Folders that test a package's own tools: the format's, and those of BAPCtools."""
_LIKE_AN_INPUT = re.compile(r"(?i)\.inp?(\.txt|\.gz)?$")


def note_unused_tests(tree: Tree) -> None:
    unused = []
    for entry, is_folder in tree.entries("data").items():
        if _FOR_SETTERS.fullmatch(entry):
            continue
        names = (f"{entry}/{name}" for name, _ in tree.walk(f"data/{entry}")) if is_folder else [entry]
        unused += [
            name
            for name in names
            if _LIKE_AN_INPUT.search(name)
            and ".files/" not in name
            and not (entry in _JUDGED and name.endswith(".in"))
        ]
    if unused:
        others = f" and {count_of(len(unused) - 1, 'other file')} are" if unused[1:] else " is"
        rule = "a test is NAME.in with NAME.ans, in data/sample or data/secret"
        tree.notice(f"data/{unused[0]}{others} not used: {rule}")
