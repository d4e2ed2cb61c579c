"""The text around a place in a file, shown so that nothing in it is invisible."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from judge.base.text import one_line

_KEPT_BYTES = 200
_SHOWN_BEFORE, _SHOWN_AFTER = 30, 30
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_NAMES = {"\n": "the end of the line", "\r": "a carriage return", "\t": "a tab", " ": "a space"}


@dataclass(frozen=True)
class Excerpt:
    line: int
    column: int
    """In characters. Both count from 1."""
    before: str
    """What leads up to the place on its line."""
    after: str
    """What follows it, further lines included; empty at the end of the file."""

    @property
    def place(self) -> str:
        return f"line {self.line}, column {self.column}"


def excerpt_at(stream: Iterable[bytes], offset: int) -> Excerpt:
    line = column = 1
    before = after = b""
    for piece in stream:
        head = piece[:offset]
        offset -= len(head)
        if newlines := head.count(b"\n"):
            line, column, before = line + newlines, 1, b""
        line_start = head[head.rfind(b"\n") + 1 :]
        column += len(line_start.translate(None, _CONTINUATION_BYTES))
        before = (before + line_start)[-_KEPT_BYTES:]
        after += piece[len(head) : len(head) + _KEPT_BYTES]
        if len(after) >= _KEPT_BYTES:
            break
    lead = len(before.rstrip(_CONTINUATION_BYTES)) - 1
    if after[:1] in _CONTINUATION_BYTES and lead >= 0 and _is_unfinished(before[lead:]):
        before, after, column = before[:lead], before[lead:] + after, column - 1
    start, rest = decode(before), decode(after)
    while start and rest and _is_mark(rest[0]):  # a mark belongs with the letter that it is drawn on
        start, rest, column = start[:-1], start[-1] + rest, column - 1
    return Excerpt(line, column, start, rest)


def _is_unfinished(character: bytes) -> bool:
    return character[0] >= 0xC0 and len(decode(character)) == len(character)


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def is_undecoded(text: str) -> bool:
    """Whether the text starts with a byte that `decode` found not to be UTF-8."""
    return "\udc80" <= text[:1] <= "\udcff"


def side_by_side(expected: Excerpt, actual: Excerpt) -> list[str]:
    """The two lines, one over the other, with a caret under the place."""
    (right_start, right_end), (start, end) = _halves(expected), _halves(actual)
    indent = max(_width(right_start), _width(start))
    lines = [
        f"expected: {' ' * (indent - _width(right_start))}{right_start}{right_end}".rstrip(),
        f"actual:   {' ' * (indent - _width(start))}{start}{end}".rstrip(),
        f"          {' ' * indent}^",
    ]
    right, given = _first_letter(expected), _first_letter(actual)
    if right and given and not all(letter.isascii() and "!" <= letter <= "~" for letter in (right, given)):
        lines.append(f"expected {_describe(right)}, got {_describe(given)}")
    return lines


def pointing_at(actual: Excerpt) -> list[str]:
    start, end = _halves(actual)
    return [f"actual: {start}{end}", f"        {' ' * _width(start)}^"]


def visible(text: str) -> str:
    """One line, in which characters that print as nothing or as a mere blank are spelled out."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in one_line(text))


def _halves(excerpt: Excerpt) -> tuple[str, str]:
    before = excerpt.before[-_SHOWN_BEFORE:]
    start = ("..." if excerpt.column - 1 > len(before) else "") + visible(before)
    rest, newline, _ = excerpt.after.partition("\n")
    if not rest:
        return start, "<end of line>" if newline else "<end of output>"
    if len(rest) > _SHOWN_AFTER:
        return start, visible(rest[:_SHOWN_AFTER]) + "..."
    body = rest.rstrip(" ")
    return start, visible(body) + "\\x20" * (len(rest) - len(body))


def _width(text: str) -> int:
    return sum(0 if _is_mark(char) else 1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def _is_mark(char: str) -> bool:
    return unicodedata.category(char) in ("Mn", "Me") or "\u1160" <= char <= "\u11ff"


def _first_letter(excerpt: Excerpt) -> str:
    """The next character, with the marks that are drawn on it."""
    return excerpt.after[:1] + "".join(takewhile(_is_mark, excerpt.after[1:5]))


def _describe(letter: str) -> str:
    if letter in _NAMES:
        return _NAMES[letter]
    if is_undecoded(letter):
        return f"the byte 0x{ord(letter[0]) - 0xDC00:02X}"
    if len(letter) == 1 and "!" <= letter <= "~":
        return f"'{letter}'"
    points = " ".join(f"U+{ord(char):04X}" for char in letter)
    names = " + ".join(unicodedata.name(char, "control").lower() for char in letter)
    return f"{points} ({names})"
