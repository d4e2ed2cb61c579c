"""Saying where a text output is wrong, and why if that can be told."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from judge.base.blob import Blob
from judge.checkers.excerpts import Excerpt, decode, is_undecoded, side_by_side
from judge.checkers.streams import is_blank
from judge.model import Judgement, Verdict

NO_OUTPUT = "no output"
DEBUGGING_PRINT = "the right answer is there, with other text around it (a debugging print or a prompt?)"
BYTE_ORDER_MARK = "the output starts with a byte order mark"

_NOTHING = Excerpt(1, 1, "", "")

WHOLE_FILE_BYTES = 1 << 18
"""Causes that take both files in memory are looked for only up to this size."""


def wrong_text(
    answer: Blob, output: Blob, expected: Excerpt, actual: Excerpt, cause: str = "", notes: Sequence[str] = ()
) -> Judgement:
    """WA, for a first difference at `expected` in the answer and `actual` in the output."""
    if is_blank(output) and not is_blank(answer):
        return Judgement(Verdict.WA, NO_OUTPUT, tuple(side_by_side(expected, _NOTHING)[:1]))
    if not cause and max(answer.size, output.size) <= WHOLE_FILE_BYTES:
        cause = _cause_in_whole(decode(answer.read()), decode(output.read()), expected)
    cause = cause or _cause_at_place(expected, actual)
    if _stops_early(actual, expected):
        actual, expected = _at_the_next_text(actual, expected)
    elif _stops_early(expected, actual):
        expected, actual = _at_the_next_text(expected, actual)
    return Judgement(Verdict.WA, f"{actual.place}: {cause}", (*side_by_side(expected, actual), *notes))


def _at_the_next_text(short: Excerpt, long: Excerpt) -> tuple[Excerpt, Excerpt]:
    """Where whole lines are missing or extra, the first of them says more than the line end before it."""
    gap = long.after[: len(long.after) - len(long.after.lstrip())]
    if "\n" in gap:
        long = Excerpt(long.line + gap.count("\n"), 1, "", long.after[gap.rindex("\n") + 1 :])
    if long.column > 1:
        return replace(short, after=""), long
    return replace(_NOTHING, line=short.line + (short.column > 1)), long


def near_miss(right: str, given: str) -> str:
    """How two texts differ, if they would look the same to a careless reader."""
    if right == given:
        return ""
    if _squeezed(right) == _squeezed(given):
        return "only the spacing differs"
    right, given = _squeezed(right), _squeezed(given)
    if right.casefold() == given.casefold():
        return "only the letter case differs"
    if unicodedata.normalize("NFC", right) == unicodedata.normalize("NFC", given):
        return f"only the Unicode normalisation differs (expected {_form(right)}, got {_form(given)})"
    return ""


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _form(text: str) -> str:
    if unicodedata.is_normalized("NFC", text):
        return "NFC"
    return "NFD" if unicodedata.is_normalized("NFD", text) else "a mix of NFC and NFD"


def _cause_in_whole(answer: str, output: str, expected: Excerpt) -> str:
    if cause := near_miss(answer, output):
        return cause
    if not expected.after.strip():
        return ""
    lines = (line.strip() for line in output.splitlines())
    wanted = (line.strip() for line in answer.strip().splitlines())
    among_other_lines = all(any(_ends_with(line, right) for line in lines) for right in wanted)
    after_a_prompt = _ends_with(" ".join(output.split()), " ".join(answer.split()))
    return DEBUGGING_PRINT if among_other_lines or after_a_prompt else ""


def _ends_with(text: str, right: str) -> bool:
    """Whether the text is the right one, after a prompt at most. Chinese puts no space after a prompt."""
    if text == right or not right or not text.endswith(right):
        return text == right
    before = text.removesuffix(right)
    last = before[-1]
    is_apart = last in " :=>?" or (not last.isascii() and (right[0].isascii() or not last.isalpha()))
    # Other numbers before the right ones are more likely a wrong answer than a prompt.
    return is_apart and any(char.isalpha() or char in ">?" or is_undecoded(char) for char in before)


def _cause_at_place(expected: Excerpt, actual: Excerpt) -> str:
    if actual.after.startswith("\ufeff") and actual.line == actual.column == 1:
        return BYTE_ORDER_MARK
    if is_undecoded(actual.after) and not is_undecoded(expected.after):
        return "the output is not valid UTF-8"
    if _stops_early(actual, expected):
        return "the output is cut short"
    if _stops_early(expected, actual):
        return "extra output after the right answer (a debugging print?)"
    right, given = (side.before + side.after.partition("\n")[0] for side in (expected, actual))
    if cause := near_miss(right, given):
        return f"on this line, {cause}"
    return "the output differs from the answer"


def _stops_early(short: Excerpt, long: Excerpt) -> bool:
    """Whether `long` goes on where `short` ends, and by more than the last digits of a number."""
    if short.after.strip() or not long.after.strip():
        return False
    between_tokens = long.after[0].isspace() or not long.before[-1:].strip()
    return between_tokens or len(long.after.split()) > 1 or len(long.after) > 20
