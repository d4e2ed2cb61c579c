"""Strict JSON, read in bounded memory.

A value that fits in a window is parsed at once by the standard library. A larger array or object becomes a
`LargeArray` or `LargeObject`, which parses its members as they are asked for, and a larger string becomes
its digest. Numbers stay the bytes that were written: so none is too large, and none equals `true`.

ijson cannot do this: it holds each string whole, refuses integers of over 4,300 digits, and its fast parser
reads different lone surrogates alike and gives no offset for an error.
"""

import codecs
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from json.decoder import scanstring  # type: ignore[attr-defined]
from typing import Any, BinaryIO, NoReturn

WINDOW_BYTES = 1 << 18
MAX_DEPTH = 100
TEXT_AFTER = "text follows the value"

_SPACE = re.compile(r"[ \t\r\n]*")
_INSIDE_STRING = re.compile(r'(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+')
_ELEMENT_ENDS = {"[": "],", "{": "},", '"': '",'}
_NOT_UTF8 = "it is not valid UTF-8"


class InvalidJsonError(Exception):
    """`reason` quotes nothing. `offset` is None where the parser does not tell it."""

    def __init__(self, stream: BinaryIO, reason: str, offset: int | None, key: str | None = None) -> None:
        super().__init__(reason)
        self.stream, self.reason, self.offset, self.key = stream, reason, offset, key


class _RefusedError(Exception):
    """What the standard library's parser takes, and we don't. Its arguments: a reason, perhaps a key."""


def _refuse_constant(_: str) -> NoReturn:
    raise _RefusedError("NaN and Infinity are not JSON", None)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise _RefusedError(
            "an object has a duplicate key", next(k for k, _ in pairs if members.pop(k, pairs) is pairs)
        )
    return members


DECODER = json.JSONDecoder(
    parse_int=str.encode,
    parse_float=str.encode,
    parse_constant=_refuse_constant,
    object_pairs_hook=_unique_keys,
)
# Only finds where a value ends: read as Latin-1, two different keys may look alike.
_MEASURER = json.JSONDecoder(parse_int=len, parse_float=len)
PARSE_ERRORS = (ValueError, RecursionError, _RefusedError)


@dataclass(frozen=True)
class LongString:
    digest: bytes


def read_document(stream: BinaryIO) -> Any:
    """The one value in the stream. A large one is checked as it is read, and so is what follows it."""
    reader = Reader(stream)
    value = reader.value()
    if not isinstance(value, _Large):
        reader.expect_end()
    return value


class Reader:
    """A place in a JSON text. The window is decoded as Latin-1, so that an index into it counts bytes."""

    _index: int
    _is_last: bool
    _has_failed: bool
    """Parsing many elements at once did not work in this window."""

    def __init__(self, stream: BinaryIO, offset: int = 0, size: int | None = None) -> None:
        self.stream = stream
        self._load(offset, size)

    @property
    def offset(self) -> int:
        return self._start + self._index

    def peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            self._index = _SPACE.match(self._text, self._index).end()  # type: ignore[union-attr]
            if self._index < len(self._text) or self._is_last:
                return self._text[self._index : self._index + 1]
            self._load(self.offset)

    def take(self, *choices: str) -> str:
        if (char := self.peek()) not in choices:
            self.fail(f"expecting {' or '.join(map(repr, choices))}")
        self._index += 1
        return char

    def expect_end(self) -> None:
        if self.peek():
            self.fail(TEXT_AFTER)

    def fail(self, reason: str, offset: int | None = None) -> NoReturn:
        raise InvalidJsonError(self.stream, reason, self.offset if offset is None else offset)

    def value(self, depth: int = 0) -> Any:
        """The next value. Follow it with `move_past`."""
        first = self.peek()
        while True:
            try:
                value, end = (DECODER if self._text.isascii() else _MEASURER).raw_decode(
                    self._text, self._index
                )
                if self._is_last or end + 2 < len(self._text):  # or the window may have cut a number short
                    return self._accept(value, end)
                reason, offset = "a number is too long", self.offset
            except json.JSONDecodeError as error:
                reason = error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
                offset = self._start + error.pos
            except RecursionError:
                self.fail("it is nested too deeply")
            except _RefusedError as error:
                raise InvalidJsonError(self.stream, error.args[0], None, error.args[1]) from None
            if self._is_last or self._index == 0:
                break
            self._load(self.offset)
        if self._is_last or first not in '[{"':
            self.fail(reason, offset)
        return self._long_string() if first == '"' else self._large(first, depth)

    def move_past(self, value: Any) -> None:
        if isinstance(value, _Large):
            self._load(value.end())

    def elements(self) -> list[Any]:
        """As many elements of an array as one call of the parser can take, perhaps none."""
        mark = _ELEMENT_ENDS.get(self.peek(), ",")
        comma = self._text.rfind(mark, self._index) + len(mark) - 1
        if comma <= self._index or self._has_failed:
            return []
        try:
            # This parses only if the comma is one between the array's own elements.
            values: list[Any] = DECODER.decode(
                f"[{self._text[self._index : comma].encode('latin-1').decode()}]"
            )
        except PARSE_ERRORS:
            self._has_failed = True
            return []
        self._index = comma
        return values

    def _load(self, offset: int, size: int | None = None) -> None:
        size = min(size or WINDOW_BYTES, WINDOW_BYTES)
        self.stream.seek(offset)
        self._text = self.stream.read(size).decode("latin-1")
        self._start, self._index, self._is_last, self._has_failed = offset, 0, len(self._text) < size, False

    def _accept(self, value: Any, end: int) -> Any:
        if not self._text.isascii():
            try:
                value = DECODER.decode(self._text[self._index : end].encode("latin-1").decode())
            except UnicodeDecodeError as error:
                self.fail(_NOT_UTF8, self.offset + error.start)
        self._index = end
        return value

    def _large(self, first: str, depth: int) -> "LargeArray | LargeObject":
        if depth >= MAX_DEPTH:
            self.fail("it is nested too deeply")
        return (LargeArray if first == "[" else LargeObject)(self.stream, self.offset, depth)

    def _long_string(self) -> str | LongString:
        # In UTF-16 it makes no difference if the window's edge splits a surrogate pair.
        digest, kept, decoder = hashlib.sha256(), b"", codecs.getincrementaldecoder("utf-8")()
        self._index += 1
        while True:
            self._load(self.offset)
            self._index = _INSIDE_STRING.match(self._text).end()  # type: ignore[union-attr]
            is_closed = self._text.startswith('"', self._index)
            if not is_closed and self._index == 0:
                self.fail("a string is broken or not closed")
            try:
                source = decoder.decode(self._text[: self._index].encode("latin-1"), is_closed)
            except UnicodeDecodeError:
                self.fail(_NOT_UTF8, self._start)
            units = scanstring(source + '"', 0)[0].encode("utf-16-le", "surrogatepass")
            digest.update(units)
            kept = (kept + units)[: 2 * WINDOW_BYTES + 1]
            if is_closed:
                self._index += 1
                is_long = len(kept) > 2 * WINDOW_BYTES
                return LongString(digest.digest()) if is_long else kept.decode("utf-16-le", "surrogatepass")


class _Large:
    def __init__(self, stream: BinaryIO, start: int, depth: int) -> None:
        self.stream, self._start, self._depth = stream, start, depth
        self._end: int | None = None

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError

    def end(self) -> int:
        if self._end is None:
            for _ in self:
                pass
        assert self._end is not None
        return self._end

    def _members(self, opening: str, closing: str) -> Iterator[Reader]:
        """Yields the reader whenever a member is next."""
        reader = Reader(self.stream, self._start)
        reader.take(opening)
        if reader.peek() == closing:
            reader.take(closing)
        else:
            yield reader
            while reader.take(",", closing) == ",":
                yield reader
        self._end = reader.offset
        if self._depth == 0:
            reader.expect_end()


class LargeArray(_Large):
    def __iter__(self) -> Iterator[list[Any]]:
        """Its elements, in non-empty batches."""
        for reader in self._members("[", "]"):
            batch = reader.elements() or [reader.value(self._depth + 1)]
            yield batch
            reader.move_past(batch[0])


class LargeObject(_Large):
    def __iter__(self) -> Iterator[tuple[str | LongString, Any, int, int | None]]:
        """Each key and value, with the value's offset, and its size if it is small."""
        for reader in self._members("{", "}"):
            if reader.peek() != '"':
                reader.fail("expecting property name enclosed in double quotes")
            key = reader.value()
            reader.take(":")
            reader.peek()
            start = reader.offset
            value = reader.value(self._depth + 1)
            yield key, value, start, reader.offset - start or None
            reader.move_past(value)
