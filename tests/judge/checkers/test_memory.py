"""No output makes a checker hold more than a few pieces of it."""

import tracemalloc

import pytest

from judge.base.blob import Blob
from judge.checkers import compare
from judge.model import Checker

SIZE = 16 << 20
HOSTILE = {
    "one token": (b"", b"7", b""),
    "many tokens": (b"", b"7 ", b""),
    "blanks": (b"[", b" \t", b"x"),
    "empty lines": (b"[", b"\n", b"x"),
    "nested arrays": (b"", b"[", b""),
    "nested objects": (b"", b'{"a":', b""),
    "empty arrays": (b"[", b"[],", b"[]]"),
    "repeated key": (b"{", b'"a":[],', b'"a":[]}'),
    "exponent": (b"[1e", b"9", b"]"),
    "string": (b'["', b"\\n", b'"]'),
    "not UTF-8": (b'["', b"\x80", b'"]'),
}
CHECKERS = [Checker("lines"), Checker("exact"), Checker("tokens", ("float_tolerance", "1")), Checker("json")]


def measured(checker, answer, output):
    tracemalloc.start()
    try:
        return compare(checker, Blob(answer), Blob(output)), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.slow
@pytest.mark.parametrize("checker", CHECKERS, ids=lambda checker: checker.name)
@pytest.mark.parametrize("kind", HOSTILE)
def test_hostile_output_is_wrong_and_cheap(checker, kind):
    start, unit, end = HOSTILE[kind]
    answer = b'{"a":[]}' if unit.startswith((b"{", b'"')) else b"[[], 1]"
    judgement, peak = measured(checker, answer, start + unit * (SIZE // len(unit)) + end)
    assert judgement.verdict == "WA"
    assert peak < SIZE * 0.75
    assert len("".join(judgement.details)) < 1500


@pytest.mark.slow
@pytest.mark.parametrize("checker", [Checker("lines"), Checker("tokens"), Checker("json")], ids=str)
def test_one_long_line_is_compared_to_its_end(checker):
    line = b'"' + b"a" * SIZE
    judgement, peak = measured(checker, line + b'b"\n', line + b'b" \r\n')
    assert (judgement.verdict, peak < SIZE / 4) == ("AC", True)
    judgement, peak = measured(checker, line + b'b"\n', line + b'c"\n')
    assert (judgement.verdict, peak < SIZE / 4) == ("WA", True)
