"""What the readers of Hydro's and DMOJ's packages share."""

import re
from collections.abc import Sequence
from pathlib import Path

from judge.base.blob import EMPTY
from judge.base.text import count_of, one_line
from judge.formats.tree import Tree
from judge.model import FileIo, Group, Task

PLAIN_FILE_NAME = r"\w[\w .+-]{0,60}"


def case_name(prefix: str, input_name: str | None, taken: set[str]) -> str:
    """A name for the next case: its input's stem, with its number if that is needed to tell it apart."""
    number = len(taken) + 1
    stem = re.sub(r"(?i)\.(in|inp|txt)$", "", Path(input_name).name) if input_name else ""
    name = one_line(prefix + (stem or str(number)))
    while name in taken:
        name += f"-{number}"
    taken.add(name)
    return name


def note_missing_answers(tree: Tree, secret: Group, task: Task) -> None:
    """Readers give EMPTY for an answer that is not named. An interactor or a checker may need none at all."""
    cases = list(secret.cases())
    missing = [case for case in cases if case.answer is EMPTY]
    if missing and (len(missing) < len(cases) or not (task.is_dialogue or missing[0].checker.program)):
        more = f", like {count_of(len(missing) - 1, 'other test')}" if missing[1:] else ""
        tree.notice(f"the test {missing[0].name} has no answer file{more}, so an empty one is used")


def statements_in(tree: Tree) -> dict[str, Path]:
    """Files such as problem_zh.md, by language."""
    found = (re.fullmatch(r"(?:problem|statement)(?:[_.]([\w-]+))?\.md", name) for name in tree.entries("."))
    return {match[1] or "en": tree.file(match[0]) for match in found if match}


def file_io(tree: Tree, config: Path | str, inputs: Sequence[str], output: str | None) -> FileIo:
    for name in [*inputs, *([output] if output else [])]:
        if not re.fullmatch(PLAIN_FILE_NAME, name):
            raise tree.error(config, f"`{name}` is not a plain file name")
    return FileIo(tuple(inputs), output)
