import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.blob import Blob
from judge.checkers import BUILT_IN, compare
from judge.model import Checker


def explained(checker, answer, output):
    name, *args = checker.split()
    answer, output = (Blob(text.encode() if isinstance(text, str) else text) for text in (answer, output))
    return compare(Checker(name, tuple(args)), answer, output)


TEXT_CAUSES = [
    ("1\n2\n", "", "no output"),
    ("1\n2\n", " \n", "no output"),
    ("1\n2\n3\n", "1\n2\n", "cut short"),
    ("1 2 3\n", "1 2\n", "cut short"),
    ("1\n2\n", "1\n2\n3\n", "extra output"),
    ("1\n2\n", "n = 2\n1\ni = 1\n2\n", "debugging print"),
    ("42\n", "Enter a number: 42\n", "a prompt"),
    ("42\n", "请输入：42\n", "a prompt"),
    ("42\n", "Sum=42\n", "a prompt"),
    ("1\n2\n", "> 1\n> 2\n", "a prompt"),
    ("42\n", "142\n", "differs from the answer"),
    ("42\n", "x = -42\n", "differs from the answer"),
    ("possible\n", "impossible\n", "differs from the answer"),
    ("可能\n", "不可能\n", "differs from the answer"),
    ("1 2\n", "12\n", "only the spacing"),
    ("Yes\n", "YES\n", "only the letter case"),
    ("café\n", "cafe\u0301\n", "expected NFC, got NFD"),
    ("a\n", "\ufeffa\n", "byte order mark"),
    ("é\n", b"\xe9\n", "not valid UTF-8"),
    ("123\n", "12\n", "differs from the answer"),
    ("12\n", "123\n", "differs from the answer"),
    ("2 3\n", "1 2 3\n", "differs from the answer"),
]


@pytest.mark.parametrize("checker", ["lines", "exact", "tokens case_sensitive"])
@pytest.mark.parametrize(("answer", "output", "cause"), TEXT_CAUSES)
def test_cause_in_text(checker, answer, output, cause):
    assert cause in explained(checker, answer, output).message


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("\n", "no output"),
        ('{"tokens": [["é"', "cut short"),
        ('{"tok', "cut short"),
        ('steps: 3\n{"tokens": [["é", 1]]}', "debugging print"),
        ('[1, 2]\n{"tokens": [["é", 1]]}', "debugging print"),
        ("('a', 'b')\nresult {\n\"tokens\": [[\"é\", 1]]}", "debugging print"),
        ('{"tokens": [["é", 1]]}\ndone', "debugging print"),
        ('{"tokens": []}\ndone', "extra output"),
        ("{'tokens': [['é', 1]]}", "Python repr"),
        ('{"tokens": [["e\u0301", 1]]}', "expected NFC, got NFD"),
        ('{"tokens": [["É", 1]]}', "only the letter case"),
        ('{"tokens": [["é", true]]}', "expected a number, got a boolean"),
        ('{"tokens": [["é", NaN]]}', "NaN"),
        ('{"tokens": [["é"]]}', "an array is too short"),
        ('{"tokens": [["é", 1], []]}', "an array is too long"),
        ("{}", "lacks a key"),
        ('{"tokens": [], "tokens": []}', "duplicate key"),
        (b'{"tokens": [["\xe9", 1]]}', "not valid UTF-8"),
        ('\ufeff{"tokens": [["é", 1]]}', "byte order mark"),
    ],
)
def test_cause_in_json(output, cause):
    assert cause in explained("json", '{"tokens": [["é", 1]]}', output).message


def test_place_is_the_line_and_character():
    judgement = explained("lines", "a\n中文 é then\nz\n", "a\r\n中文 è then\r\nz\r\n")
    assert judgement.message.startswith("line 2, column 4:")
    assert judgement.details == (
        "expected: 中文 é then",
        "actual:   中文 è then",
        "               ^",
        "expected U+00E9 (latin small letter e with acute), got U+00E8 (latin small letter e with grave)",
    )


def test_place_far_into_a_long_line():
    start = "x\n" * 100_000 + "7 " * 100_000
    for checker in ("lines", "tokens", "exact"):
        judgement = explained(checker, start + "abc " + start, start + "abd " + start)
        assert judgement.message.startswith("line 100001, column 200003:")
        assert judgement.details[1].startswith("actual:   ...")
        assert judgement.details[1][judgement.details[2].index("^")] == "d"


def test_invisible_characters_are_shown():
    assert explained("lines", "ab\n", "a\u200bb\n").details[1] == "actual:   a\\u200bb"
    assert explained("exact", "a\n", "a \n").details[1] == "actual:   a\\x20"
    assert "U+0065 U+0301" in explained("lines", "é\n", "e\u0301\n").details[3]
    assert "U+0061 U+0301" in explained("lines", "a\u0300\n", "a\u0301\n").details[3]


def test_json_path():
    judgement = explained("json", '{"tokens": [[], [], [1, 2, 3, 4]]}', '{"tokens": [[], [], [1, 2, 3, 5]]}')
    assert judgement.details == ("at tokens[2][3]", "expected: 4", "actual:   5")
    assert explained("json", '[{"a b": {"c": 1}}]', '[{"a b": {}}]').details[0] == 'at [0]["a b"].c'


def test_float_error_against_the_tolerance():
    judgement = explained("tokens float_absolute_tolerance 0.01", "x 1.5\n", "x\n1.75\n")
    assert judgement.message == "line 2, column 1: a number is outside the tolerance"
    assert judgement.details[-1] == "absolute error 0.25 (allowed 0.01)"


def test_an_error_just_at_the_tolerance_has_enough_digits():
    judgement = explained("tokens float_absolute_tolerance 1e-6", "0.5\n", "0.500001\n")
    assert judgement.details[-1] == "absolute error 1.00000000003e-06 (allowed 1e-06)"


PARTS = st.sampled_from(
    [b"SECRET", b'"SECRET"', b"\x1b[2J", b"\xff", b"\xe2\x80\xae", *map(str.encode, '{}[]:, \r\n"\\')]
)


@given(st.lists(PARTS, max_size=12).map(b"".join), st.sampled_from(sorted(BUILT_IN)))
def test_message_quotes_nothing_and_details_are_printable(output, checker):
    judgement = explained(checker, '{"SECRET": ["SECRET\\u001b"]}', output)
    assert judgement.verdict == "WA"
    assert "SECRET" not in judgement.message
    assert all(line.isprintable() for line in (judgement.message, *judgement.details))


@pytest.mark.parametrize("checker", ["lines", "tokens", "exact"])
def test_a_missing_or_extra_line_is_the_one_shown(checker):
    short, long = explained(checker, "1\n2\n3\n", "1\n2\n"), explained(checker, "1\n2\n", "1\n2\n3\n")
    assert short.message.startswith("line 3, column 1:") and long.message.startswith("line 3, column 1:")
    assert short.details[:2] == ("expected: 3", "actual:   <end of output>")
    assert long.details[:2] == ("expected: <end of output>", "actual:   3")
