"""Turning untrusted text, and scores, into something safe and pleasant to show."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import zip_longest

# Terminal controls, line and direction overrides, and the surrogates that stand for undecodable bytes.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_COLOUR = "\x1b\\[[0-9;]*m"


def printable(text: str | bytes) -> str:
    """The text with everything that could steer a terminal spelled out. Newlines and tabs stay."""
    if isinstance(text, bytes):
        text = text.decode("utf-8", "surrogateescape")
    return text if text.isprintable() else re.sub(_UNSAFE, _spell_out, text)


def one_line(text: str | bytes) -> str:
    """As `printable`, for a name or a table cell."""
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def _spell_out(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00
    if code == ord("\r"):
        return "\\r"
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def natural_key(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts 2 before 10 and ignores letter case."""
    parts = re.split(r"([0-9]{1,100})", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def as_number(score: Fraction) -> int | float:
    """A score for JSON or a sheet."""
    return score.numerator if score.denominator == 1 else round(float(score), 6)


def format_score(score: Fraction | None) -> str:
    """At most two decimals, with a half rounded up, as spreadsheets do. None is an unbounded maximum."""
    if score is None:
        return "unbounded"
    top, bottom = score.as_integer_ratio()
    whole, hundredths = divmod((200 * abs(top) + bottom) // (2 * bottom), 100)
    sign = "-" if top < 0 and (whole or hundredths) else ""
    return f"{sign}{whole}.{hundredths:02}".rstrip("0").rstrip(".")


def count_of(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def table(rows: Iterable[Sequence[object]], headers: Sequence[str], *, right: Sequence[int] = ()) -> str:
    """Cells stay text, so `007` is no number. `right` lists the columns to align to the right."""
    lines = [
        line
        for row in rows
        for line in zip_longest(*(str(cell).strip().split("\n") for cell in row), fillvalue="")
    ]
    columns = []
    for index, (header, *cells) in enumerate(zip_longest(headers, *lines, fillvalue="")):
        width = max([_width(header) + 2, *map(_width, cells)])
        pad = str.rjust if index in right and cells else str.ljust
        columns.append(
            [pad(cell, width + len(cell) - _width(cell)) for cell in (header, "-" * width, *cells)]
        )
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _width(text: str) -> int:
    """In a terminal's columns."""
    text = re.sub(_COLOUR, "", text)
    if text.isascii():  # Importing wcwidth would take a tenth of a short run.
        return len(text)
    from wcwidth import wcswidth

    return max(0, wcswidth(text))
