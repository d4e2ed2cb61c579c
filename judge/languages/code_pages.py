"""A source whose code page was guessed, read again beside the tests that it has to match."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from judge.base.blob import Blob
from judge.base.decoding import WINDOWS_CODE_PAGES, decode, is_utf8
from judge.languages.definitions import get_language
from judge.languages.language import Language
from judge.model import Case, Program

# Bounds on the search for a source's words in the tests.
_SAMPLE_BYTES = 64 << 10
_MAX_WORDS = 500
# The second byte of a letter may look like ASCII.
_WORD_IN_BYTES = re.compile(rb"(?:[\x80-\xff]++[@-~]?)++")
_WORD = re.compile(r"[^\0-\x7f\ufffd]+")
_ESCAPES_WITH_BACKSLASH = ("c", "cpp", "cpp20")


class _Sample(NamedTuple):
    """What the tests hold beyond ASCII."""

    words: bytes
    is_utf8: bool


def fitted_to_tests(program: Program, cases: Sequence[Case]) -> Program:
    """Only the tests can show which letters, or which bytes, a literal is meant to stand for."""
    sample = _sample([case.answer for case in cases]) or _sample([case.input for case in cases])
    files, notices = dict(program.files), list(program.notices)
    for name, original in program.originals.items():
        fitted = _fitted(original, get_language(program.language), sample) if sample else None
        if fitted and fitted[0] != files[name]:
            files[name] = fitted[0]
            notices.append(f"to match the tests, {name} is {fitted[1]}")
    return replace(program, files=files, notices=tuple(notices), originals={})


def _fitted(original: bytes, language: Language, sample: _Sample) -> tuple[bytes, str] | None:
    """The source to compile, and how it was made. None if the tests say nothing about it."""
    guess = decode(original, "").guess or "utf-8"
    # UTF-8 is for a source that has only a stray byte of something else. Of equals, the first wins.
    candidates = (guess, *reversed(WINDOWS_CODE_PAGES), "utf-8")
    # A word or two in a code page can be valid UTF-8 by chance.
    shares_bytes = not sample.is_utf8 or all(word in original for word in sample.words.split())
    if language.any_encoding and shares_bytes:
        code_page = max(candidates, key=lambda each: _bytes_matched(original, each, sample.words, each))
        needs_escapes = language.counts_as in _ESCAPES_WITH_BACKSLASH
        return _escaped(original, code_page) if needs_escapes else original, "compiled in its own code page"
    matched = {each: _bytes_matched(original, each, sample.words, "utf-8") for each in candidates}
    code_page = max(matched, key=matched.__getitem__)
    if not (sample.is_utf8 and matched[code_page]):
        return None
    return original.decode(code_page, "replace").encode(), f"read as {code_page}"


def _sample(files: Sequence[Blob]) -> _Sample | None:
    words: dict[bytes, None] = {}
    room, are_utf8 = _SAMPLE_BYTES, True
    for file in files:
        chunk = next((chunk for chunk in file.chunks() if not chunk.isascii()), b"")
        if not chunk or b"\0" in chunk:
            continue
        are_utf8 = are_utf8 and is_utf8(file.chunks())
        for word in _WORD_IN_BYTES.findall(chunk) if room > 0 else ():
            if word not in words:
                words[word] = None
                room -= len(word) + 1
    return _Sample(b" ".join(words)[:_SAMPLE_BYTES], are_utf8) if words else None


def _bytes_matched(source: bytes, code_page: str, tests: bytes, tests_encoding: str) -> int:
    """How much of the source, read in that code page, is words that the tests have too."""
    words = list(dict.fromkeys(_WORD.findall(source.decode(code_page, "replace"))))[:_MAX_WORDS]
    found = (word for word in words if word.encode(tests_encoding, "ignore") in tests)
    return sum(len(word.encode(code_page, "ignore")) for word in found)


def _escaped(source: bytes, code_page: str) -> bytes:
    """In Big5, 功 ends in the byte of a backslash. In octal, that byte escapes nothing and joins no lines."""
    *pieces, last = source.split(b"\\")
    is_backslash = ((piece + b"\\").decode(code_page, "replace").endswith("\\") for piece in pieces)
    ends = (b"\\" if each else rb"\134" for each in is_backslash)
    return b"".join(piece + end for piece, end in zip(pieces, ends, strict=True)) + last
