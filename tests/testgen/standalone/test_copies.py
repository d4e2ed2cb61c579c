import subprocess
import sys

import pytest

from judge.base.errors import PackageError
from testgen.plan import read_plan
from testgen.standalone import make_copy
from tests.support import write_tree
from tests.testgen.sum_package import with_plan, write_package

LIBRARY = {
    "shelf/__init__.py": 'from .sums import total\n\n__all__ = ["total"]\n',
    "shelf/words.py": '''\
"""Reading."""

import json
import sys
from collections import Counter

SEPARATOR = " "
"""Between numbers."""


def words():
    return sys.stdin.read().split(SEPARATOR)  # one line


def unused():
    return json.dumps(Counter())
''',
    "shelf/sums.py": """\
from functools import reduce
from operator import add, mul

from shelf.words import words


# Left to right.
def total():
    unused = [int(word) for word in words()]
    return reduce(add, unused)


def product():
    return reduce(mul, map(int, words()))


if __name__ == "__main__":
    print(product())
""",
}


@pytest.fixture
def copy_of(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(write_tree(tmp_path / "site", LIBRARY))

    def make(main, entry="generators/main.py", **modules):
        files = {f"generators/{name}.py": text for name, text in {"main": main, **modules}.items()}
        more = f"libraries: [shelf]\ncopies:\n  submissions/accepted/x.py: {entry}\n"
        plan = read_plan(write_package(tmp_path / "sum", files | with_plan(more)))
        return make_copy(plan, plan.copies[0]).decode()

    return make


def output_of(source):
    return subprocess.check_output([sys.executable, "-I", "-c", source], input="2 3", text=True).strip()


def test_a_copy_holds_just_what_is_used(copy_of):
    main = '"""Adds."""\n\nimport sys\n\nfrom shelf import total\n\nsys.stdout.write(str(total()))\n'
    expected = '''\
# Written by `testgen build` from generators/main.py; do not edit.
"""Adds."""

import sys
from functools import reduce
from operator import add

# Reading.

SEPARATOR = " "
"""Between numbers."""


def words():
    return sys.stdin.read().split(SEPARATOR)  # one line


# Left to right.
def total():
    unused = [int(word) for word in words()]
    return reduce(add, unused)


sys.stdout.write(str(total()))
'''
    assert copy_of(main) == expected
    assert output_of(expected) == "5"


def test_a_library_module_keeps_its_own_main(copy_of):
    assert output_of(copy_of("", entry="shelf.sums")) == "6"


def test_replacements_drop_what_they_make_unused(copy_of):
    entry = "{from: shelf.sums, note: Subtracts., replace: {'reduce(mul, map(int, words()))': '-1'}}"
    copy = copy_of("", entry=entry)
    assert copy.startswith("# Subtracts.\n")
    assert "import" not in copy
    assert output_of(copy) == "-1"


@pytest.mark.parametrize(
    ("main", "other", "printed"),
    [
        ("from other import f as g\nprint(g())", "def f(): return 1", "1"),
        ("from other import T\nprint(T)", "T = []\nT.append(1)\nfor i in (2,):\n    T += [i]", "[1, 2]"),
        ("from other import f\nprint(f())", "n = 0\ndef f():\n    global n\n    n += 1\n    return n", "1"),
        ("from other import f\nprint(f())", "K = 1\ndef f(K=K): return K", "1"),
        ("from other import f\nprint(f())", "x = [1]\ndef f(): return [x for x in x]", "[1]"),
        ("from other import A\nprint(A.k)", "k = 1\nclass B: pass\nclass A(B):\n    k = k", "1"),
        ("from other import R\nprint(len(R))", "R = []\ndef add(f): R.append(f)\n@add\ndef g(): pass", "1"),
        ("from other import f\nprint(f())", "from math import *\ndef f(): return gcd(4, 6)", "2"),
        ("skipped = input()\nimport sys\nprint(repr(sys.stdin.read()))", "", "''"),
        ("from other import f\ndef g(): return 2\nprint(g())", "def f(): return g()\ndef g(): pass", "2"),
        (
            "from other import f\nprint(f())",
            "from __future__ import annotations\ndef f() -> X: return 1",
            "1",
        ),
        ("\ufefffrom other import f\r\nprint(f())\r\n", "def f(): return 'é\u2028'.strip()", "é"),
    ],
)
def test_a_copy_does_what_its_source_does(copy_of, main, other, printed):
    assert output_of(copy_of(main, other=other)) == printed


@pytest.mark.parametrize(
    ("main", "other", "message"),
    [
        ("from other import f\ndef g(): pass\nf(g)", "def f(x): g()\ndef g(): pass", "`g` means something"),
        ("from other import f\ndef max(): pass\nf(max)", "def f(x): max(x)", "`max` means something"),
        ("from other import f\nfrom math import pi\nf(pi)", "pi = 3\ndef f(x): pi", "`pi` means something"),
        ("import other\nother.f()", "", "line 1: to be copied"),
        ("from other import *", "", "line 1: to be copied"),
        ("def f():\n    from other import g\nf()", "", "line 2: to be copied"),
        ("from shelf import words", "", "does not define words"),
        ("from shelf.nothing import f", "", "no module shelf.nothing"),
        ("from other import f", "def f(:", r"other\.py: line 1"),
    ],
)
def test_what_cannot_be_copied_is_refused(copy_of, main, other, message):
    with pytest.raises(PackageError, match=message):
        copy_of(main, other=other)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{from: shelf.sums, replace: {absent: x}}", "not 0 times"),
        ("{from: shelf.sums, replace: {words: x}}", "not 2 times"),
        ("generators/absent.py", "no file of the package"),
    ],
)
def test_bad_entries_are_refused(copy_of, entry, message):
    with pytest.raises(PackageError, match=message):
        copy_of("", entry=entry)
