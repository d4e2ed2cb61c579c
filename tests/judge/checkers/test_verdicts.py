"""Each checker's rule, as vectors, and against a literal reading of the rule with tiny pieces."""

import json
import re
from decimal import Decimal
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.base.blob import Blob
from judge.base.errors import InputError
from judge.checkers import check_arguments, compare, json_reader, lines, streams, tokens
from judge.model import Checker


def verdict(checker, answer, output):
    name, *args = checker.split()
    answer, output = (Blob(text.encode() if isinstance(text, str) else text) for text in (answer, output))
    return compare(Checker(name, tuple(args)), answer, output).verdict


VECTORS = [
    ("exact", "a\n", "a\n", "AC"),
    ("exact", "a\n", "a", "WA"),
    ("exact", "a\n", "a\r\n", "WA"),
    ("lines", "a b\nc\n", "a b \t\r\nc\r\n\r\n \n", "AC"),
    ("lines", "a\n", "a", "AC"),
    ("lines", "", "\n\n", "AC"),
    ("lines", "a b\n", "a  b\n", "WA"),
    ("lines", "a\n", " a\n", "WA"),
    ("lines", "a\n", "\na\n", "WA"),
    ("lines", "a\nb\n", "a\n\nb\n", "WA"),
    ("lines", "a\n", "A\n", "WA"),
    ("lines", "a\n", b"a\xff\n", "WA"),
    ("lines", "a\n", "a\0\n", "WA"),
    ("lines", "a\n", "a\u00a0\n", "WA"),
    ("tokens", "Yes 1\n", " \vYES\n\n1\f", "AC"),
    ("tokens", "é", "É", "WA"),
    ("tokens", "1", "1.0", "WA"),
    ("tokens", "1 2", "12", "WA"),
    ("tokens", "1 2", "1 2 3", "WA"),
    ("tokens", "1 2", "1\x1c2", "WA"),
    ("tokens case_sensitive", "Yes", "yes", "WA"),
    ("tokens space_change_sensitive", "a b\n", "A B\n", "AC"),
    ("tokens space_change_sensitive", "a b\n", "a b", "WA"),
    ("tokens space_change_sensitive", "a b\n", "a\tb\n", "WA"),
    ("tokens space_change_sensitive float_tolerance 0.1", "1 2\n", "1.01 2\n", "AC"),
    ("tokens space_change_sensitive float_tolerance 0.1", "1 2\n", "1.01  2\n", "WA"),
    ("tokens float_absolute_tolerance 0.5", "100 x", "+1.005E2 X", "AC"),
    ("tokens float_absolute_tolerance 0.5", "100", "100.6", "WA"),
    ("tokens float_relative_tolerance 0.01", "-100", "-101", "AC"),
    ("tokens float_relative_tolerance 0.01", "0", "1e-30", "WA"),
    ("tokens float_tolerance 0.01", "0 1000", ".01 1010.", "AC"),
    ("tokens float_tolerance 0", "1", "1.0", "AC"),
    *(("tokens float_tolerance 1e9", "10", bad, "WA") for bad in ("nan", "inf", "1e999", "1_0", "0xa", ".")),
    ("tokens float_tolerance 1", "nan", "NaN", "AC"),
    ("json", '{"a": [1, "é"], "b": null}', ' {"b":null,\n"a":[1.0,"\\u00e9"]}\r\n', "AC"),
    ("json", '"😀"', '"\\ud83d\\ude00"', "AC"),
    ("json", "[100, 0]", "[1e2, -0.0]", "AC"),
    ("json", "1" * 5000, "1" * 5000 + ".0", "AC"),
    ("json", '{"é": 1, "Ã©": 2}', '{"é": 1, "\\u00c3\\u00a9": 2}', "AC"),
    ("json", "9007199254740993", "9007199254740993.0", "AC"),
    ("json", "9007199254740993", "9007199254740992.0", "WA"),
    ("json", '"é"', '"e\u0301"', "WA"),
    ("json", "[1]", "[true]", "WA"),
    ("json", "[false]", "[0]", "WA"),
    ("json", "[1]", '["1"]', "WA"),
    ("json", "[]", "{}", "WA"),
    ("json", "[1, 2]", "[2, 1]", "WA"),
    ("json", '{"a": 1}', '{"a": 1, "a": 1}', "WA"),
    ("json", '{"é": 1}', '{"é": 1, "\\u00e9": 1}', "WA"),
    ("json", '{"a": null}', "{}", "WA"),
    *(
        ("json", "[1]", bad, "WA")
        for bad in ("[NaN]", "[1] x", "x [1]", "[1][1]", "\ufeff[1]", "[01]", "[1,]")
    ),
    *(("json", "[1]", bad, "WA") for bad in ("", "[1e99999999999999999999]", "[1e999999999]", "[1]\f")),
    ("json", '"\ufffd"', b'"\xff"', "WA"),
    ("json", '"\\ud800"', b'"\xed\xa0\x80"', "WA"),
    ("json", "[1,", "[1,", "JE"),
    ("json", "NaN", "1", "JE"),
    ("json", "[" * 200 + "1" + "]" * 200, "[" * 200 + "1.0" + "]" * 200, "JE"),
]


@pytest.mark.parametrize(
    ("checker", "answer", "output", "expected"), VECTORS, ids=lambda item: repr(item)[:30]
)
def test_vector(checker, answer, output, expected):
    assert verdict(checker, answer, output) == expected


@pytest.mark.parametrize(
    ("checker", "cause"),
    [
        ("diff", "lines, tokens, json, exact"),
        ("nowhere:rule", "unknown checker"),
        ("../x:rule", "unknown checker"),
        ("lines x", "takes no arguments"),
        ("tokens loose", "unknown argument 'loose'"),
        ("tokens float_tolerance", "followed by a number"),
        ("tokens float_tolerance nan", "followed by a number"),
        ("tokens float_tolerance 1 float_absolute_tolerance 1", "second time"),
    ],
)
def test_bad_checker_is_named(checker, cause):
    name, *args = checker.split()
    with pytest.raises(InputError, match=cause):
        check_arguments(Checker(name, tuple(args)))


def texts(*parts):
    return st.lists(st.sampled_from(parts), max_size=25).map(b"".join)


SPACES = texts(b" ", b"\t", b"\r", b"\n")
MIXED = texts(b"a", b"A", b"aaaaa", b"\xc3\xa9", b"\xc3", b" ", b" ", b"\t", b"\r", b"\n", b"\n")


@settings(max_examples=400)
@given(MIXED, st.integers(1, 9))
def test_trimming_does_not_depend_on_where_pieces_end(text, size):
    literal = b"\n".join(line.rstrip(b" \t") for line in text.replace(b"\r", b"").split(b"\n")).rstrip(b"\n")
    with patch.object(streams, "PIECE_BYTES", size), patch.object(lines, "PIECE_BYTES", size):
        assert b"".join(lines.trimmed(Blob(text))) == literal


@settings(max_examples=400)
@given(MIXED, SPACES, st.integers(0, 40), st.sampled_from([b"", b"a", b" "]), st.integers(1, 9), st.data())
def test_tokens_follow_the_rule(answer, spaces, place, inserted, size, data):
    output = data.draw(
        st.sampled_from([answer, answer.upper(), spaces + (spaces + b" ").join(answer.split())])
    )
    output = output[:place] + inserted + output[place:]
    rules = {
        "tokens": lambda text: text.lower().split(),
        "tokens case_sensitive": bytes.split,
        "tokens space_change_sensitive": bytes.lower,
        "exact": bytes,
    }
    with patch.object(streams, "PIECE_BYTES", size), patch.object(tokens, "PIECE_BYTES", size):
        for checker, form in rules.items():
            assert verdict(checker, answer, output) == ("AC" if form(answer) == form(output) else "WA")


STRINGS = st.text('ab,]}"\\é😀\n', max_size=30)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 1000) | st.sampled_from([1.0, 0.5, 1e30]) | STRINGS,
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(STRINGS, inner, max_size=4),
    max_leaves=20,
)


def by_value(data):
    def members(pairs):
        if len(dict(pairs)) < len(pairs):
            raise ValueError
        return dict(pairs)

    def number(text):
        return ("number", Decimal(text))

    try:
        return [json.loads(data.decode(), parse_int=number, parse_float=number, object_pairs_hook=members)]
    except ValueError:
        return None


@settings(max_examples=500)
@given(VALUES, st.sampled_from([16, 17, 23, 40, 100, 1 << 18]), st.data())
def test_json_does_not_depend_on_the_window(value, window, data):
    answer = json.dumps(value, ensure_ascii=data.draw(st.booleans())).encode()
    style = {"ensure_ascii": st.booleans(), "sort_keys": st.booleans(), "indent": st.sampled_from([None, 9])}
    output = json.dumps(value, **data.draw(st.fixed_dictionaries(style))).encode()
    with patch.object(json_reader, "WINDOW_BYTES", window):
        assert verdict("json", answer, output) == "AC"
        place = data.draw(st.integers(0, len(output)))
        edit = data.draw(st.sampled_from([b"", b" ", b",", b"0", b"]", b'"', b"1,", b'"":0,', b"\xff"]))
        output = output[:place] + edit + output[place + data.draw(st.integers(0, 1)) :]
        assert verdict("json", answer, output) == ("AC" if by_value(answer) == by_value(output) else "WA")


@pytest.mark.slow
def test_large_json_objects_in_any_order():
    members = {f"key {number}": [number, "x" * 40] for number in range(8000)}
    answer, backwards = json.dumps(members), json.dumps(dict(reversed(members.items())))
    assert len(answer) > json_reader.WINDOW_BYTES
    assert verdict("json", answer, backwards) == "AC"
    assert verdict("json", answer, backwards.replace('"key 7"', '"key 8"')) == "WA"
    assert verdict("json", answer, re.sub(r'"key 7": [^]]*], ', "", backwards)) == "WA"
    assert verdict("json", answer, backwards + "0") == "WA"
    assert verdict("json", answer + "0", backwards) == "JE"
