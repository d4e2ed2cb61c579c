"""A checker that lies among a package's tests, but that its settings do not name."""

import os
import re
from pathlib import Path

from judge.formats.foreign import CHECKER_ADVICE
from judge.formats.tree import Tree

_CHECKER = re.compile(r"(?i)(check(er)?|chk|spj)\.(c|cc|cpp|pas|py|java)")


def note_unnamed_checker(tree: Tree, folder: Path) -> None:
    for name in sorted(filter(_CHECKER.fullmatch, os.listdir(folder)))[:1]:
        tree.notice(f"{tree.name_of(folder / name)} looks like a checker, and {CHECKER_ADVICE}")
