"""csp202406c's large tests are easy for the textbook solution and hard for a rescanning one, on any seed.

The work is counted, since a time would vary with the machine.
"""

import os
import subprocess
import sys

import pytest

from reference.csp202406c import encode_all, train
from testgen.plan import read_plan
from tests.problems.contestant import read_word_list
from tests.support import ROOT

pytestmark = pytest.mark.slow

PACKAGE = ROOT / "problems/csp202406c"
LARGE = {test.name: test.source for test in read_plan(PACKAGE).tests if not test.naive}
LARGEST = [name for name in LARGE if "group4" in name]
# The textbook C++ makes about two million changes of weight a second, and has 0.75 s.
MOST_CHANGES = 550_000
CHANGES_PER_OCCURRENCE = 5  # three pairs are forgotten, and two recorded


def shipped_input(name):
    return (PACKAGE / "data" / f"{name}.in").read_text()


def generated_input(name, seed):
    argv = [sys.executable, "-B", PACKAGE / "generators" / LARGE[name].generator, *LARGE[name].args]
    return subprocess.check_output(argv, env=os.environ | {"TESTGEN_SEED": str(seed)}, text=True)


def words_and_size(text):
    return read_word_list(text)[0], int(text.split(maxsplit=2)[1])


def weight_changes(text):
    """How many the textbook solution makes."""
    words, size = words_and_size(text)
    texts = [word for word, _ in words]
    letters = sum(map(len, texts))
    merged = letters - sum(map(len, encode_all(texts, train(words, size))))
    return letters + CHANGES_PER_OCCURRENCE * merged


@pytest.mark.parametrize("name", LARGE)
def test_few_occurrences_are_merged(name):
    assert weight_changes(shipped_input(name)) <= MOST_CHANGES


@pytest.mark.parametrize("name", LARGEST)
def test_few_occurrences_are_merged_on_another_seed(name):
    assert weight_changes(generated_input(name, seed=1)) <= MOST_CHANGES


@pytest.mark.parametrize("name", LARGEST)
def test_the_giant_word_holds_most_new_tokens_and_its_end_changes_the_answer(name):
    words, size = words_and_size(shipped_input(name))
    *others, (giant, frequency) = sorted(words, key=lambda word: len(word[0]))
    merges = train(words, size)
    assert len(giant) >= 200_000
    assert sum(left + right in giant for left, right in merges) >= 4000
    assert train([*others, (giant[: len(giant) * 9 // 10], frequency)], size) != merges
