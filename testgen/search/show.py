"""Showing a failing input in a terminal."""

import textwrap

from judge.base.blob import Blob
from judge.base.text import count_of, printable

_LINES, _CHARACTERS = 20, 200


def excerpt(content: Blob) -> str:
    """The start of a file, indented."""
    lines = printable(content.read(_LINES * _CHARACTERS)).removesuffix("\n").split("\n")
    shown = [line[:_CHARACTERS] for line in lines[:_LINES]]
    if shown != lines or content.size > _LINES * _CHARACTERS:
        shown.append(f"... ({count_of(content.size, 'byte')} in all)")
    return textwrap.indent("\n".join(shown) or "(empty)", "    ")
