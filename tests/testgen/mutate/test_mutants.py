import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.errors import InputError
from testgen.mutate.mutants import MAX_SOURCE_BYTES, mutants_of


def variants(source):
    return {mutant.source.decode() for mutant in mutants_of("a.py", source.encode())}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = a < b", "x = a <= b"),
        ("x = a < b < c", "x = a < b > c"),
        ("x = range(n)", "x = range(n - 1)"),
        ("x = range(n)", "x = range(1, n)"),
        ("x = s[i:]", "x = s[i + 1:]"),
        ("x = min(a)", "x = max(a)"),
        ("x = sorted(a, key=f)", "x = sorted(a)"),
        ("x = sorted(a, key=f)", "x = list(a)"),
        ("f = lambda p: (a, b, c)", "f = lambda p: (a, c)"),
        ("f = lambda p: (a, b, c)", "f = lambda p: (a, c, b)"),
        ("f = lambda p: (len(a), b)", "f = lambda p: (-len(a), b)"),
        ("x = normalize('NFC', text)", "x = text"),
        ("x = normalize('NFC', text)", "x = normalize('NFKC', text)"),
        ("x = text.strip()", "x = text"),
        ("total[k] += w", "total[k] = w"),
        ("total[k] += w", "total[k] += 1"),
        ("x = a * b % m", "x = a * b"),
        ("x = a and b", "x = b"),
        ("x = [a for a in b if a]", "x = [a for a in b if True]"),
        ("while a:\n    break", "while a:\n    continue"),
        ("a.sort()  # why", "pass  # why"),
        ("x = 'é' + s[a << b :]", "x = 'é' + s[(a << b) + 1 :]"),
        ("x = 2 * abs(a - b)", "x = 2 * (a - b)"),
        ("x = 0 ** k", "x = (-1) ** k"),
    ],
)
def test_fault_is_planted(source, expected):
    assert expected in variants(source)


def test_diff_shows_the_changed_line_with_its_neighbours():
    source = b"# top\nimport sys\n\nx = a<b  # kept\ny\nz\n"
    mutant = next(m for m in mutants_of("a.py", source) if b"<=" in m.source)
    assert (mutant.line, mutant.kind) == (4, "comparison changed")
    assert mutant.diff == "@@ -3,3 +3,3 @@\n \n-x = a<b  # kept\n+x = a <= b  # kept\n y"


def test_what_computes_nothing_is_left_alone():
    source = '''"""Words."""
import sys
def f(a: tuple[int, int]) -> tuple[int, int]:
    """More words."""
    assert a < 3
    raise ValueError("no")
x = 1 + 2  # pragma: no mutate
if __name__ == "__main__":
    f()
'''
    assert variants(source) == {source.replace("    f()", "    pass")}


@pytest.mark.parametrize(
    "source",
    ["\ufeffx = 'é' < b\n".encode(), "x = 'é' < b\r\n".encode()],
)
def test_source_as_editors_save_it(source):
    assert "x = 'é' <= b\n".encode() in {mutant.source for mutant in mutants_of("a.py", source)}


def test_declared_encoding_is_kept():
    source = "# coding: gbk\nx = '词' < b\n".encode("gbk")
    assert "# coding: gbk\nx = '词' <= b\n".encode("gbk") in {m.source for m in mutants_of("a.py", source)}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"x = (", "line 1"),
        (b"#" * (MAX_SOURCE_BYTES + 1), "too long"),
        (b"x = " + b"a+" * 9000 + b"a", "nested too deeply"),
        (b"x = 1\n\ny = '\xff'", "not Python source"),
    ],
    ids=["syntax", "size", "depth", "encoding"],
)
def test_bad_source_is_refused_by_name(source, cause):
    with pytest.raises(InputError, match=f"a.py: .*{cause}"):
        mutants_of("a.py", source)


expressions = st.recursive(
    st.sampled_from(["a", "0", "7", "'é'", "True"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["({} + {})", "({} < {})", "min({}, {})", "({}, {})", "({} or not {})", "s[{}:{}]"]),
        inner,
        inner,
    ),
    max_leaves=6,
)


@given(expressions)
def test_mutants_are_distinct_valid_and_confined_to_their_line(expression):
    source = f"import a\nx = {expression}\nimport b\n"
    mutants = mutants_of("a.py", source.encode())
    shapes = [ast.dump(ast.parse(text)) for text in (source, *(mutant.source for mutant in mutants))]
    assert len(set(shapes)) == len(shapes) > 1
    assert all(mutant.source.splitlines()[::2] == [b"import a", b"import b"] for mutant in mutants)
