import doctest
import json

import pytest
import tiktoken
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
from reference import bytebpe, csp202406c, naive, weightedbpe
from tests.support import ROOT

END = "</w>"


def texts(pieces, shortest=0):
    return st.lists(st.sampled_from(pieces), min_size=shortest, max_size=14).map("".join)


def corpora(text):
    counts = st.integers(1, 3) | st.integers(1, 10**18)
    return st.lists(st.tuples(text, counts), max_size=6) | st.lists(st.tuples(text, st.just(1)), max_size=6)


def tasks(text):
    words = corpora(text).map(lambda words: [{"text": text, "count": count} for text, count in words])
    return st.fixed_dictionaries(
        {"words": words, "steps": st.integers(0, 60), "test_words": st.lists(text, max_size=4)}
    )


@pytest.mark.parametrize("module", [reference, csp202406c, weightedbpe, bytebpe])
def test_examples_in_docstrings(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


@pytest.mark.parametrize("solver", [csp202406c, naive.csp202406c])
@pytest.mark.parametrize(
    ("words", "size", "vocabulary"),
    [
        ([("cut", 15), ("cute", 10), ("but", 6), ("execute", 3)], 8, "b c e t u x ut cut"),
        ([("a", 1)], 2, "a"),
        ([("cccb", 1)], 4, "b c cc cb"),
        ([("dc", 1), ("dc", 1), ("da", 1)], 4, "a c d dc"),
        ([("aaabbb", 1)], 6, "a b aa bb abb abbb"),
        ([("cabc", 1)], 5, "a b c ab cab"),
        ([("bcabbc", 1)], 6, "a b c bc ab abbc"),
    ],
)
def test_known_vocabularies(solver, words, size, vocabulary):
    assert solver.solve(words, size) == vocabulary.split()


@pytest.mark.parametrize("solver", [weightedbpe, naive.weightedbpe])
@pytest.mark.parametrize(
    ("words", "steps", "merges"),
    [
        ([("aa", 1)], 1, [("a", END)]),
        ([("111", 1)], 2, [("1", "1"), ("1", END)]),
        ([("\U0001f600\uff21", 1)], 1, [("\uff21", END)]),
        ([("\xe9", 1), ("e", 1), ("e\u0301", 1)], 1, [("\xe9", END)]),
        ([("", 5)], 1, []),
    ],
)
def test_known_weighted_merges(solver, words, steps, merges):
    assert solver.train(words, steps) == merges


@pytest.mark.parametrize("solver", [weightedbpe, naive.weightedbpe])
def test_a_literal_end_token_lets_one_merge_be_learned_twice(solver):
    merges = solver.train([("a", 3), ("a</w>a</w>", 1)], 5)
    assert merges[0] == merges[4] == ("a", END)
    assert solver.encode("a</w>", merges[:4]) == ["a", END, END]
    assert solver.encode("a</w>", merges) == ["a</w>", END]


@pytest.mark.parametrize("letters", ["a", "ab", "abc", "abcdefgh"])
@given(data=st.data(), size=st.integers(1, 70))
def test_fast_equals_naive_for_letters(letters, data, size):
    words = data.draw(corpora(texts(letters, shortest=1)))
    assert csp202406c.solve(words, size) == naive.csp202406c.solve(words, size)
    text, merges = data.draw(texts(letters)), csp202406c.train(words, size)
    assert csp202406c.encode(text, merges) == naive.csp202406c.encode(text, merges)


@pytest.mark.parametrize("problem", ["weightedbpe", "bytebpe"])
@pytest.mark.parametrize(
    "text",
    [
        texts("a1"),
        texts("abc"),
        texts(["a", END, "<", "w>"]),
        texts("e\xe9\u0301\u0323\0"),
        st.text(max_size=9),
    ],
    ids=["two", "three", "literal end token", "marks", "any"],
)
@given(data=st.data())
def test_fast_equals_naive_for_json(problem, text, data):
    task = data.draw(tasks(text))
    assert getattr(reference, problem).solve(task) == getattr(naive, problem).solve(task)


@given(texts("ab"), st.lists(st.tuples(*[st.sampled_from(["a", "b", "aa", "ab", "ba", END])] * 2)))
def test_encoding_takes_merges_that_no_training_would_give(text, merges):
    assert weightedbpe.encode(text, merges) == naive.weightedbpe.encode(text, merges)


def test_one_long_word():
    assert csp202406c.solve([("a" * 2**16, 1)], 99) == ["a" * 2**power for power in range(17)]


def test_a_count_must_be_positive():
    with pytest.raises(ValueError, match="must be positive, not 0"):
        bytebpe.train([("ab", 0)], 1)


@pytest.mark.parametrize("solver", [bytebpe, naive.bytebpe])
@given(corpora(st.text(max_size=9)), st.text())
def test_decoding_gives_back_any_text(solver, words, other):
    merges = solver.train(words, 30)
    for text in [other, *(text for text, _ in words)]:
        assert solver.decode(solver.encode(text, merges), merges) == text


@pytest.mark.parametrize("solver", [bytebpe, naive.bytebpe])
@pytest.mark.parametrize("ids", [[257], [-1], [228, 184]])
def test_decoding_refuses_unknown_ids_and_half_a_character(solver, ids):
    with pytest.raises(ValueError):
        solver.decode(ids, [(97, 98)])


def tiktoken_for(merges):
    ranks = {piece: token for token, piece in bytebpe.vocabulary(merges).items()}
    return tiktoken.Encoding("trained", pat_str=r"[\s\S]+", mergeable_ranks=ranks, special_tokens={})


@pytest.mark.slow
@pytest.mark.parametrize("test", ["17-most-words", "19-all-ties", "20-many-scripts"])
def test_encoding_equals_tiktoken_for_a_large_vocabulary(test):
    task = json.loads((ROOT / f"problems/bytebpe/data/secret/group2/{test}.in").read_bytes())
    words = [(word["text"], word["count"]) for word in task["words"]]
    merges = bytebpe.train(words, task["steps"])
    samples = task["test_words"] + [text for text, _ in words]
    peer = tiktoken_for(merges)
    assert len(merges) == 2000
    assert bytebpe.encode_all(samples, merges) == [peer.encode_ordinary(text) for text in samples]


@settings(max_examples=50)
@given(corpora(texts("ab é中")), texts("ab é中"))
def test_encoding_equals_tiktoken_among_ties(words, text):
    merges = bytebpe.train(words, 40)
    assert bytebpe.encode(text, merges) == tiktoken_for(merges).encode_ordinary(text)
