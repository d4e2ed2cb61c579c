import hashlib
import itertools
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from testgen.toolkit import Random, run

randoms = st.integers(0, 2**31 - 1).map(Random)
SHAPES = ("uniform", "path", "star", "binary", "caterpillar", "deep", "shallow")


def is_connected(nodes, edges):
    reached = set(nodes[:1])
    for _ in nodes:
        reached |= {node for edge in edges if reached & set(edge) for node in edge}
    return reached == set(nodes)


def test_values_are_pinned():
    """Every package's data depends on these sequences. They were the same on Python 3.11, 3.12 and 3.13."""
    random = Random(2024)
    drawn = [
        random.integers(5, -9, 9),
        random.integer(0, 10**40),
        random.distinct(5, 1, 10**18),
        random.real(-1, 1),
        random.choices("abc", 9, [1, 2.5, 0]),
        random.shuffled(range(9)),
        random.string(9),
        random.partition(100, 7),
        random.partition(100, 9, 2, 20),
        random.partition(170, 9, 2, 20),
        [random.tree(9, shape) for shape in SHAPES],
        random.graph(7, 12, connected=True),
        random.graph(7, 30, directed=True),
        random.graph(7, 12, acyclic=True),
    ]
    assert hashlib.sha256(repr(drawn).encode()).hexdigest()[:16] == "aa0dfa7f6de04be1"


@given(randoms, st.integers(), st.integers(0, 2**200))
def test_integers_stay_within_bounds(random, low, width):
    assert all(low <= value <= low + width for value in random.integers(5, low, low + width))


def test_huge_integers_are_random_in_their_high_and_low_bits():
    values = Random(1).integers(400, 0, 2**120 - 1)
    assert {value % 8 for value in values} == {value >> 117 for value in values} == set(range(8))


@given(randoms, st.integers(0, 30), st.integers(-5, 5), st.integers(0, 40))
def test_distinct_numbers_differ(random, count, low, slack):
    high = low + count - 1 + slack
    assert len(set(random.distinct(count, low, high)) & set(range(low, high + 1))) == count


@given(randoms, st.integers(0, 12), st.integers(-3, 3), st.integers(0, 9), st.booleans(), st.data())
def test_partitions_add_up_within_bounds(random, parts, low, room, bounded, data):
    total = data.draw(st.integers(parts * low, parts * (low + room)))
    high = low + room if bounded else None
    numbers = random.partition(total, parts, low, high)
    assert (len(numbers), sum(numbers)) == (parts, total)
    assert all(low <= number and (high is None or number <= high) for number in numbers)


@given(randoms, st.integers(1, 20), st.sampled_from(SHAPES), st.integers(0, 1))
def test_trees_are_trees(random, n, shape, first):
    edges = random.tree(n, shape, first)
    assert len(edges) == n - 1
    assert is_connected(range(first, first + n), edges)


@pytest.mark.parametrize(("shape", "degree"), [("path", 2), ("star", 49), ("binary", 3)])
def test_tree_shapes(shape, degree):
    assert max(Counter(itertools.chain(*Random(1).tree(50, shape))).values()) == degree


@given(randoms, st.integers(1, 9), st.booleans(), st.sampled_from(["", "directed", "acyclic"]), st.data())
def test_graphs_are_simple(random, n, connected, kind, data):
    most = n * (n - 1) // (1 if kind == "directed" else 2)
    m = data.draw(st.integers(n - 1 if connected else 0, most))
    edges = random.graph(n, m, connected=connected, **({kind: True} if kind else {}))
    assert len(edges) == len({edge if kind == "directed" else frozenset(edge) for edge in edges}) == m
    assert all(a != b and min(a, b) >= 1 and max(a, b) <= n for a, b in edges)
    assert not connected or is_connected(range(1, n + 1), edges)
    if kind == "acyclic":
        for _ in range(n):
            edges = [(a, b) for a, b in edges if any(a == end for _, end in edges)]
        assert not edges


@pytest.mark.parametrize(
    ("draw", "outcomes"),
    [
        (lambda random: tuple(random.permutation(4)), 24),
        (lambda random: tuple(random.partition(7, 3)), 15),
        (lambda random: frozenset(map(frozenset, random.tree(4))), 16),
        (lambda random: frozenset(map(frozenset, random.graph(4, 2))), 15),
    ],
)
def test_every_outcome_is_about_equally_likely(draw, outcomes):
    random = Random(7)
    counts = Counter(draw(random) for _ in range(400 * outcomes))
    assert len(counts) == outcomes
    assert all(330 < count < 470 for count in counts.values())


def test_weights_are_followed():
    counts = Counter(Random(3).choices("abcd", 4000, [0, 3, 1, 0]))
    assert set(counts) == {"b", "c"}
    assert 2850 < counts["b"] < 3150


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda random: random.integer(2, 1), "in order"),
        (lambda random: random.integer(1, 1e9), "whole numbers"),
        (lambda random: random.distinct(3, 1, 2), "no 3 different"),
        (lambda random: random.choice([]), "nothing to choose"),
        (lambda random: random.choices("ab", 1, [1]), "needs a weight"),
        (lambda random: random.shuffled({"a", "b"}), "order of a set"),
        (lambda random: random.choice({"a", "b"}), "set"),
        (lambda random: random.partition(2, 3), "no 3 numbers of at least 1"),
        (lambda random: random.partition(10, 3, 1, 3), "no 3 numbers of 1 to 3"),
        (lambda random: random.tree(3, "bush"), "unknown shape"),
        (lambda random: random.graph(4, 2, connected=True), "3 to 6 edges"),
    ],
)
def test_impossible_requests_are_refused(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(Random(1))


def all_kinds(random, n: int, text: str = "", share: float = 0, flag: bool = False, other=None):
    return repr((n, text, share, flag, other))


def seeded(random):
    print(random.integer(1, 10**9))


def test_run_converts_arguments(monkeypatch, capsys):
    monkeypatch.setattr(
        sys, "argv", ["g", "all-kinds", "n=-10^3", "text=01", "share=1", "flag=true", "other=7"]
    )
    run(all_kinds, seeded)
    assert capsys.readouterr().out == "(-1000, '01', 1.0, True, 7)\n"


def test_run_takes_the_seed_from_the_environment(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["g"])
    monkeypatch.setenv("TESTGEN_SEED", "41")
    run(seeded)
    assert int(capsys.readouterr().out) == Random(41).integer(1, 10**9)


@pytest.mark.parametrize(
    ("words", "message"),
    [("", "one of: all_kinds, seeded"), ("all_kinds n=x", "type int"), ("all_kinds 5", "key=value")],
)
def test_run_explains_bad_arguments(monkeypatch, words, message):
    monkeypatch.setattr(sys, "argv", ["g", *words.split()])
    with pytest.raises(SystemExit, match=message):
        run(all_kinds, seeded)
