"""Hydro's built-in checkers."""

import re
from collections.abc import Callable, Mapping

from judge.base.blob import Blob
from judge.checkers import Comparison, Rule, without_arguments
from judge.checkers.exact import compare_exact
from judge.checkers.streams import ACCEPTED, same_bytes
from judge.model import Judgement


def _strict_form(text: bytes) -> bytes:
    """Every line ended, and without CR at its end."""
    if text and not text.endswith(b"\n"):
        text += b"\n"
    return re.sub(rb"(?<!\r)\r++\n", b"\n", text) if b"\r" in text else text


def _default_form(text: bytes) -> bytes:
    """Empty lines at the end go first, and then blanks at each line's end: a last line of blanks counts."""
    text = _strict_form(_strict_form(text).rstrip(b"\n"))
    return re.sub(rb"(?<![ \t\r])[ \t\r]++\n", b"\n", text)


def _by_form(form: Callable[[bytes], bytes]) -> Comparison:
    def comparison(answer: Blob, output: Blob) -> Judgement:
        if same_bytes(answer, output):
            return ACCEPTED
        return compare_exact(Blob(form(answer.read())), Blob(form(output.read())))

    return comparison


RULES: Mapping[str, Rule] = {
    "default": without_arguments(_by_form(_default_form)),
    "strict": without_arguments(_by_form(_strict_form)),
}
