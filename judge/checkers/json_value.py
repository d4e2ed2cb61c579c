"""The checker `json`: one JSON value, compared by value."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from judge.base.blob import Blob
from judge.checkers import explain
from judge.checkers.excerpts import Excerpt, decode, excerpt_at, pointing_at, side_by_side, visible
from judge.checkers.json_diff import ABSENT, Difference, Step, find_difference, kind_of
from judge.checkers.json_reader import (
    DECODER,
    MAX_DEPTH,
    PARSE_ERRORS,
    TEXT_AFTER,
    WINDOW_BYTES,
    InvalidJsonError,
    read_document,
)
from judge.checkers.streams import ACCEPTED, is_blank, pieces, same_bytes
from judge.model import Judgement, Verdict

_PREVIEW_CHARACTERS = 60
_PYTHON_REPR = re.compile(r"['(]|b'|(True|False|None)\b")


def compare_json(answer: Blob, output: Blob) -> Judgement:
    is_identical = same_bytes(answer, output)
    if is_identical and answer.size > WINDOW_BYTES:  # too large to parse just to see that the answer is valid
        return ACCEPTED
    with answer.open() as answer_stream, output.open() as output_stream:
        expected = None
        try:
            expected = read_document(answer_stream)
            difference = None if is_identical else find_difference(expected, read_document(output_stream))
        except InvalidJsonError as error:
            if error.stream is answer_stream:
                return Judgement(Verdict.JE, f"the answer file is not valid JSON: {error.reason}")
            return _not_json(error, expected, output)
        except RecursionError:
            return Judgement(Verdict.JE, f"the answer file is nested more than {MAX_DEPTH} deep")
    return ACCEPTED if difference is None else _wrong_value(difference)


def _not_json(error: InvalidJsonError, expected: Any, output: Blob) -> Judgement:
    if is_blank(output):
        return Judgement(Verdict.WA, explain.NO_OUTPUT, (f"expected: {_preview(expected)}",))
    cause = f"the output is not valid JSON: {error.reason}"
    if error.offset is None:
        return Judgement(Verdict.WA, cause, () if error.key is None else (f"key: {_preview(error.key)}",))
    place = excerpt_at(pieces(output), error.offset)
    if place.after.startswith("\ufeff") and error.offset == 0:
        cause = explain.BYTE_ORDER_MARK
    elif _holds(output, expected):
        cause = explain.DEBUGGING_PRINT
    elif _PYTHON_REPR.match(place.after):
        cause = "the output looks like a Python repr, not JSON: print json.dumps(value)"
    elif not place.after.strip() or error.reason.startswith("unterminated"):
        cause = "the output is cut short: its JSON value is not closed"
    elif error.reason == TEXT_AFTER:
        cause = "extra output after a JSON value (a debugging print?)"
    return Judgement(Verdict.WA, f"{place.place}: {cause}", tuple(pointing_at(place)))


def _holds(output: Blob, expected: Any) -> bool:
    """Whether the right value is on one of the first or last lines, perhaps after a label."""
    if output.size > explain.WHOLE_FILE_BYTES:
        return False
    text = decode(output.read())
    opening = {"an array": r"[^[\n]*(?=\[)", "an object": r"[^{\n]*(?={)"}.get(kind_of(expected), r"(?=\S)")
    starts = [match.end() for match in re.finditer(f"(?m)^{opening}", text)]
    for start in {*starts[:10], *starts[-10:]}:
        try:
            if DECODER.raw_decode(text, start)[0] == expected:
                return True
        except PARSE_ERRORS:
            continue
    return False


def _wrong_value(difference: Difference) -> Judgement:
    expected, actual, path = difference.expected, difference.actual, difference.path
    lines = [f"expected: {_preview(expected)}", f"actual:   {_preview(actual)}"]
    in_array = bool(path) and isinstance(path[-1], int)
    if actual is ABSENT:
        cause = "an array is too short" if in_array else "an object lacks a key"
    elif expected is ABSENT:
        cause = "an array is too long" if in_array else "an object has a key that is unexpected or repeated"
    elif kind_of(expected) != kind_of(actual):
        cause = f"expected {kind_of(expected)}, got {kind_of(actual)}"
    else:
        cause = f"{kind_of(expected)} differs"
        if isinstance(expected, str) and isinstance(actual, str):
            cause = ": ".join(filter(None, (cause, explain.near_miss(expected, actual))))
            lines = _strings_side_by_side(expected, actual)
    # The path stays out of the message, because keys can be test data.
    return Judgement(Verdict.WA, cause, (f"at {_path_text(path)}", *lines))


def _strings_side_by_side(*strings: str) -> list[str]:
    quoted = [json.dumps(text, ensure_ascii=False) for text in strings]
    index = next(index for index, (right, given) in enumerate(zip(*quoted, strict=False)) if right != given)
    return side_by_side(*(Excerpt(1, index + 1, text[:index], text[index:]) for text in quoted))


def _path_text(path: tuple[Step, ...]) -> str:
    text = ""
    for step in path:
        if isinstance(step, str) and step.isascii() and step.isidentifier() and len(step) < 40:
            text += f".{step}"
        else:
            text += f"[{step if isinstance(step, int) else _preview(step)}]"
    return text.removeprefix(".") or "the top level"


def _preview(value: Any) -> str:
    text = "".join(islice(_fragments(value), _PREVIEW_CHARACTERS + 1))
    return visible(text[:_PREVIEW_CHARACTERS]) + ("..." if len(text) > _PREVIEW_CHARACTERS else "")


def _fragments(value: Any) -> Iterator[str]:
    """The value as JSON, lazily, since only its start is shown."""
    if value is ABSENT:
        yield "<nothing>"
    elif isinstance(value, list | dict):
        yield "[" if isinstance(value, list) else "{"
        for index, member in enumerate(value):
            if index:
                yield ", "
            yield from _fragments(member)
            if isinstance(value, dict):
                yield ": "
                yield from _fragments(value[member])
        yield "]" if isinstance(value, list) else "}"
    elif isinstance(value, bytes):
        yield value.decode()
    elif value is None or isinstance(value, str | bool):
        yield json.dumps(value, ensure_ascii=False)
    else:
        yield f"<{kind_of(value)}, too large to show>"
