"""A source file as people save it, turned into what a compiler is given."""

import codecs
import re
from typing import NamedTuple

from judge.base.decoding import decode, without_end_mark
from judge.base.errors import InputError
from judge.languages.language import Language


class CleanSource(NamedTuple):
    content: bytes
    notices: tuple[str, ...] = ()
    original: bytes | None = None
    """In its own code page, if that had to be guessed."""


def clean_source(content: bytes, language: Language, name: str, encoding: str | None = None) -> CleanSource:
    """UTF-8 with LF line ends, unless the compiler is better off with the bytes as they are."""
    content = content.removeprefix(codecs.BOM_UTF8)  # Some editors keep it in front of a code page.
    unconverted = _with_lf(without_end_mark(content))
    declared = language.encoding_line and re.match(language.encoding_line.encode(), unconverted[:1000])
    # Most sources have nothing to convert, and should not wait for chardet to start.
    if declared or (content.isascii() and b"\0" not in content):
        return CleanSource(unconverted)
    try:
        decoded = decode(content, name, encoding)
    except InputError:
        return CleanSource(
            unconverted, (f"{name} is not {encoding or 'readable'} text, and is used as it is",)
        )
    # With two bytes to a letter, the second may be a backslash. With one, the bytes do no harm, and are
    # what the author's own compiler saw.
    if language.any_encoding and decoded.guess and len(decoded.text) == len(without_end_mark(content)):
        notice = f"{name} is not UTF-8, and is compiled as it is; to convert it, give --encoding NAME"
        return CleanSource(unconverted, (notice,), unconverted)
    converted = _with_lf(decoded.text.encode(errors="replace"))
    return CleanSource(converted, decoded.notices(name), unconverted if decoded.guess else None)


def _with_lf(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
