"""Handing a failing input to the user: in a terminal, or as files."""

import textwrap
from pathlib import Path

from judge.authoring import Case
from judge.base.blob import Blob
from judge.base.files import replacing
from judge.base.text import count_of, printable

_LINES, _CHARACTERS = 20, 200


def excerpt(content: Blob) -> str:
    """The start of a file, indented."""
    lines = printable(content.read(_LINES * _CHARACTERS)).removesuffix("\n").split("\n")
    shown = [line[:_CHARACTERS] for line in lines[:_LINES]]
    if shown != lines or content.size > _LINES * _CHARACTERS:
        shown.append(f"... ({count_of(content.size, 'byte')} in all)")
    return textwrap.indent("\n".join(shown) or "(empty)", "    ")


def save_case(case: Case, folder: Path, name: str, **more: Blob) -> None:
    """As NAME.in and NAME.ans. `more` are further files, by extension."""
    folder.mkdir(parents=True, exist_ok=True)
    for extension, content in {"in": case.input, "ans": case.answer, **more}.items():
        with replacing(folder / f"{name}.{extension}") as draft:
            content.save(draft)
