"""What is left of a source to compare."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.contest.similarity import grammars
from judge.contest.similarity.families import family_of
from judge.contest.similarity.tokens import read_tokens
from judge.languages import detect_language
from judge.languages.definitions import all_languages
from tests.judge.contest.similarity.classes import PROGRAMS, copied, original


def tokens_of(text, extension):
    return read_tokens([text.encode()], family_of(detect_language(f"a.{extension}")))


def words(text, extension):
    return b" ".join(token.text for token in tokens_of(text, extension)).decode()


def test_every_built_in_language_has_a_grammar_and_is_tested():
    families = {family_of(id) for id, language in all_languages().items() if language.extensions}
    assert all(map(grammars.has_grammar, families))
    assert families == {family_of(detect_language(f"a.{extension}")) for extension in PROGRAMS}


@pytest.mark.parametrize("extension", PROGRAMS)
def test_names_comments_and_dead_code_leave_no_trace(extension):
    before, after = (
        [token.shape for token in tokens_of(text, extension)]
        for text in (original(extension), copied(extension, reorder=False))
    )
    assert len(before) > 90
    assert after == before


@pytest.mark.parametrize(
    ("extension", "text", "kept"),
    [
        ("py", "def solve(): print(7)\nunused = solve()\n", "print ( 7 )"),
        ("py", "def f(): return 7\nprint(1, 2, f'{f()}')\n", "return 7"),
        ("py", "if False: a()\nelse: b()\n", "b ( )"),
        ("py", "class P:\n def __lt__(s, o): return 7\nprint(sorted([P()]))\n", "return 7"),
        ("py", "def for_the_grader(n):\n return 7\n", "return 7"),
        ("cpp", "int for_the_grader() { return 7; }", "return 7"),
        ("cpp", "int f() { return 7; }\n#define G f()\nint main() { G; }", "return 7"),
        ("c", "struct P { int x[7]; }; int main() { struct P p; p.x; }", "x [ 7 ]"),
        ("java", "class A { void run() { f(7); } void main() { new Thread(new A()).start(); } }", "f ( 7 )"),
        ("java", "class A { class B { static void main() { f(7); } } }", "f ( 7 )"),
    ],
)
def test_code_that_may_run_is_kept(extension, text, kept):
    assert kept in words(text, extension)


def test_a_function_in_one_file_is_used_from_another():
    files = [b"import b\nb.used(1, 2, 3)\n", b"def used(): return 7\ndef unused(): return 8\n"]
    tokens = read_tokens(files, "python3")
    assert [b"".join(files)[each.start : each.end] for each in tokens if each.text.isdigit()] == [
        *b"1 2 3 7".split()
    ]


PIECES = [
    *"{}()[];,.=<>\"'`\\#\n\t\0é数",
    "if",
    " 0",
    "/*",
    "//",
    "def f",
    "int ",
    "class A",
    "begin ",
    "#define ",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(sorted(PROGRAMS)), st.integers(0, 600), st.lists(st.sampled_from(PIECES), max_size=20))
def test_the_tokens_of_any_broken_source_lie_in_it_in_order(extension, place, damage):
    text = original(extension)[:place] + "".join(damage) + original(extension)[place + 20 :]
    end = 0
    for token in tokens_of(text, extension):
        assert end <= token.start < token.end
        assert text.encode()[token.start : token.end].lower() == token.text.lower()
        end = token.end


def test_deep_nesting_is_no_trouble():
    assert len(tokens_of(f"print({'(' * 20_000}1{')' * 20_000})", "py")) == 40_004
