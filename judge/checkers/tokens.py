"""The checker `tokens`: the default output validator of the ICPC problem package format."""

import hashlib
import math
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO, NamedTuple

from judge.base.blob import Blob
from judge.base.errors import InputError
from judge.checkers.excerpts import excerpt_at
from judge.checkers.explain import wrong_text
from judge.checkers.figures import told_apart
from judge.checkers.streams import ACCEPTED, PIECE_BYTES, common_length, pieces, same_bytes
from judge.model import Judgement

_FLOAT = re.compile(rb"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
_TOKEN = re.compile(rb"\S+")
_TOKEN_OR_SPACE = re.compile(rb"\S+|\s")
_REST_OF_TOKEN = re.compile(rb"\S*")
_SWITCHES = ("case_sensitive", "space_change_sensitive")
_TOLERANCES = {
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
    "float_tolerance": ("absolute", "relative"),
}


@dataclass(frozen=True)
class TokenFlags:
    case_sensitive: bool = False
    space_change_sensitive: bool = False
    absolute: float | None = None
    relative: float | None = None

    @property
    def has_tolerance(self) -> bool:
        return self.absolute is not None or self.relative is not None


def parse_flags(args: tuple[str, ...]) -> TokenFlags:
    tolerances: dict[str, float] = {}
    words = iter(args)
    for word in words:
        if word in _SWITCHES:
            continue
        if word not in _TOLERANCES:
            raise InputError(f"unknown argument {word!r}: it takes {', '.join([*_SWITCHES, *_TOLERANCES])}")
        value = _as_float(next(words, "").encode(errors="replace"))
        if value is None or value < 0:
            raise InputError(f"{word} must be followed by a number that is not negative")
        for kind in _TOLERANCES[word]:
            if kind in tolerances:
                raise InputError(f"{word} sets the {kind} tolerance a second time")
            tolerances[kind] = value
    return TokenFlags("case_sensitive" in args, "space_change_sensitive" in args, **tolerances)


def compare_tokens(answer: Blob, output: Blob, flags: TokenFlags) -> Judgement:
    if same_bytes(answer, output):
        return ACCEPTED
    wanted, given = _TokenCursor(answer, flags), _TokenCursor(output, flags)
    while count := min(wanted.available(), given.available()):
        index = _first_mismatch(wanted.peek(count), given.peek(count), flags)
        wanted.index += count if index is None else index
        given.index += count if index is None else index
        if index is not None:
            break
    if not wanted.available() and not given.available():
        return ACCEPTED
    return _explain(wanted, given, flags)


def _first_mismatch(wanted: list[bytes], given: list[bytes], flags: TokenFlags) -> int | None:
    if wanted != given:
        for index, (right, token) in enumerate(zip(wanted, given, strict=True)):
            if right != token and not _is_close(_as_float(right), _as_float(token), flags):
                return index
    return None


def _as_float(token: bytes) -> float | None:
    # float() alone would also take `nan`, `inf` and `1_000`.
    if _FLOAT.fullmatch(token) and math.isfinite(value := float(token)):
        return value
    return None


def _is_close(right: float | None, value: float | None, flags: TokenFlags) -> bool:
    if right is None or value is None:
        return False
    error = abs(value - right)
    return (flags.absolute is not None and error <= flags.absolute) or (
        flags.relative is not None and error <= flags.relative * abs(right)
    )


class _Batch(NamedTuple):
    offset: int
    text: bytes
    tokens: list[bytes]


class _TokenCursor:
    """A place among a file's tokens. Where spacing counts, each white space character is a token too."""

    def __init__(self, blob: Blob, flags: TokenFlags) -> None:
        self.blob = blob
        self.index = 0
        self._pattern = _TOKEN_OR_SPACE if flags.space_change_sensitive else _TOKEN
        self._split = _TOKEN_OR_SPACE.findall if flags.space_change_sensitive else bytes.split
        self._fold: Callable[[bytes], bytes] = bytes if flags.case_sensitive else bytes.lower
        self._batch = _Batch(0, b"", [])
        self._end = 0
        self._batches = self._read_batches()

    def available(self) -> int:
        """How many tokens `peek` can give; 0 only at the end."""
        if self.index == len(self._batch.tokens) and (batch := next(self._batches, None)):
            self._batch, self.index = batch, 0
        return len(self._batch.tokens) - self.index

    def peek(self, count: int) -> list[bytes]:
        return self._batch.tokens[self.index : self.index + count]

    def offset(self) -> int:
        """Where the next token starts, or where the last one ended."""
        start, text, tokens = self._batch
        if self.index < len(tokens):
            return start + next(islice(self._pattern.finditer(text), self.index, None)).start()
        if self._pattern is _TOKEN and text[-1:].isspace():
            return start + len(text.rstrip())
        return self._end

    def _read_batches(self) -> Iterator[_Batch]:
        with self.blob.open() as stream:
            while text := self._fold(stream.read(PIECE_BYTES)):
                start = stream.tell() - len(text)
                if tokens := self._split(text):
                    if not text[-1:].isspace():
                        tokens[-1] = self._finish_token(tokens[-1], stream)
                    self._end = stream.tell()
                    yield _Batch(start, text, tokens)

    def _finish_token(self, token: bytes, stream: BinaryIO) -> bytes:
        """Read on to the token's end. One that is longer than a piece is stood in for by its digest."""
        digest = hashlib.sha256(token)
        while piece := stream.read(PIECE_BYTES):
            rest = self._fold(piece[: _REST_OF_TOKEN.match(piece).end()])  # type: ignore[union-attr]
            digest.update(rest)
            if len(token) <= PIECE_BYTES:
                token += rest
            if len(rest) < len(piece):
                stream.seek(len(rest) - len(piece), os.SEEK_CUR)
                break
        return token if len(token) <= PIECE_BYTES else b"digest " + digest.digest()


def _explain(wanted: _TokenCursor, given: _TokenCursor, flags: TokenFlags) -> Judgement:
    right, token = b"".join(wanted.peek(1)), b"".join(given.peek(1))
    number, value = (_as_float(right), _as_float(token)) if flags.has_tolerance else (None, None)
    cause, notes, skip = "", [], 0
    if number is not None and value is not None:
        cause, notes = "a number is outside the tolerance", [_error_note(number, value, flags)]
    elif number is not None and token:
        cause = "a finite number was expected"
    elif not right.startswith(b"digest "):
        skip = common_length(right, token)
    expected, actual = (excerpt_at(pieces(side.blob), side.offset() + skip) for side in (wanted, given))
    return wrong_text(wanted.blob, given.blob, expected, actual, cause, notes)


def _error_note(right: float, value: float, flags: TokenFlags) -> str:
    error = abs(value - right)
    relative = error / abs(right) if right else math.inf
    figures = (("absolute", error, flags.absolute), ("relative", relative, flags.relative))
    return ", ".join(
        "{} error {} (allowed {})".format(kind, *told_apart(size, allowed, 6, "g"))
        for kind, size, allowed in figures
        if allowed is not None
    )
