import contextlib
import itertools
import json
import random
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from testgen.shrink import shrink
from testgen.shrink.patterns import Patterns


def table(data):
    return [[int(token) for token in line.split()] for line in data.splitlines()]


def text_of(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


def smallest(data, fails):
    """`fails` raises for an invalid input."""

    def holds(candidate):
        with contextlib.suppress(AssertionError, ValueError, LookupError, TypeError):
            return fails(candidate)
        return False

    assert holds(data)
    return shrink(data, holds)[-1].decode()


def array(data):
    (n,), items = table(data)
    assert n == len(items) > 0
    return items


def two_arrays(data):
    (n,), first, second = table(data)
    assert n == len(first) == len(second) > 0
    return list(zip(first, second, strict=True))


def queries(data):
    (n, q), items, *ranges = table(data)
    assert n == len(items) and q == len(ranges) > 0 and min(items) > 0
    assert all(1 <= low <= high <= n for low, high in ranges)
    return [items[low - 1 : high] for low, high in ranges]


def cases(data):
    (count,), *rows = table(data)
    assert len(rows) == 2 * count > 0
    return [array(text_of(rows[index : index + 2])) for index in range(0, len(rows), 2)]


def permutation(data):
    items = array(data)
    assert sorted(items) == list(range(1, len(items) + 1))
    return items


def tree(data):
    (n,), *edges = table(data)
    part = {vertex: vertex for vertex in range(1, n + 1)}
    for u, v in edges:
        assert part[u] != part[v]
        part = {vertex: part[u] if label == part[v] else label for vertex, label in part.items()}
    assert len(edges) == n - 1
    return [vertex for edge in edges for vertex in edge]


def grid(data):
    header, *rows = data.decode().splitlines()
    height, width = map(int, header.split())
    assert len(rows) == height and all(len(row) == width and set(row) <= set(".#") for row in rows)
    return rows


def matrix(data):
    (n,), *rows = table(data)
    assert [len(row) for row in rows] == [n] * n
    return rows


def two_lists(data):
    (n, m), *rows = table(data)
    assert len(rows) == n + m and n > 0 and m > 0
    return rows[:n], rows[n:]


@pytest.mark.parametrize(
    ("data", "fails", "expected"),
    [
        (b"6\n5 -40 913 7 88 2\n", lambda d: max(array(d)) >= 100, "1\n100\n"),
        (b"3\n5 -40 9\n", lambda d: min(array(d)) < -6, "1\n-7\n"),
        (b"4\n1 2 3 4\n9 8 3 7\n", lambda d: any(a == b > 0 for a, b in two_arrays(d)), "1\n1\n1\n"),
        (b"4 3\n5 6 7 8\n1 1\n1 2\n4 4\n", lambda d: max(map(len, queries(d))) > 1, "2 1\n1 1\n1 2\n"),
        (b"3\n2\n1 2\n3\n4 77 5\n1\n9\n", lambda d: any(77 in case for case in cases(d)), "1\n1\n77\n"),
        (b"6\n2 4 6 5 1 3\n", lambda d: permutation(d) != sorted(permutation(d)), "2\n2 1\n"),
        (
            b"6\n1 2\n2 6\n6 3\n6 4\n4 5\n",
            lambda d: max(map(tree(d).count, tree(d))) > 2,
            "4\n1 4\n4 2\n4 3\n",
        ),
        (b"3 4\n....\n.##.\n#...\n", lambda d: any("#." in row for row in grid(d)), "1 2\n#.\n"),
        (b"3\n1 2 3\n4 5 6\n7 8 9\n", lambda d: matrix(d)[-1][-1] == 9, "1\n9\n"),
        (
            b"3 2\n1 1\n2 2\n3 3\n4 4\n2 2\n",
            lambda d: all([2, 2] in p for p in two_lists(d)),
            "1 1\n2 2\n2 2\n",
        ),
        (b"hello  wide world \r\n", lambda d: len(d.split()[1]) > 2, "a aaa\n"),
        (b"caf\xff\xfe 12\n", lambda d: b"12" in d, "12\n"),
    ],
    ids=[
        *("array", "negative", "parallel", "queries", "cases", "permutation", "tree", "grid", "matrix"),
        *("two-lists", "words", "not-utf8"),
    ],
)
def test_text_shrinks_with_its_counts(data, fails, expected):
    assert smallest(data, fails) == expected


def test_json_loses_items_letters_and_spaces():
    def fails(data):
        root = json.loads(data)
        return root["k"] >= 3 and any("é" in item["s"] and item["n"] > 0 for item in root["items"])

    root = {"k": 70, "extra": [1.5, None], "items": [{"s": text, "n": 9} for text in ("xy", "café", "z")]}
    assert smallest(json.dumps(root, indent=2).encode(), fails) == '{"k":3,"items":[{"s":"é","n":1}]}\n'


def test_json_arrays_shrink_with_their_count():
    def fails(data):
        root = json.loads(data)
        return root["n"] == len(root["a"]) == len(root["b"]) and 7 in root["b"]

    assert smallest(b'{"n": 3, "a": [1, 2, 3], "b": [6, 7, 8]}', fails) == '{"n":1,"a":[0],"b":[7]}\n'


def test_json_keeps_escapes_if_the_failure_needs_them():
    assert smallest(b'["ab", "x\\u00e9y"]', lambda d: json.loads(d) and b"\\u00e9" in d) == '["\\u00e9"]\n'


def test_a_large_input_takes_few_attempts():
    items = random.Random(1).sample(range(10**6), 20000)
    attempts = []

    def fails(data):
        attempts.append(data)
        return items[12345] in array(data)

    assert smallest(text_of([[len(items)], items]), fails) == f"1\n{items[12345]}\n"
    assert len(attempts) < 100


def test_nothing_is_tried_after_the_deadline():
    assert shrink(b"2\n1 2\n", pytest.fail, deadline=time.monotonic() - 1) == [b"2\n1 2\n"]


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3),
    max_leaves=8,
)
inputs = st.one_of(
    st.binary(max_size=20),
    st.text("0123 \n-a", max_size=30).map(str.encode),
    st.lists(st.lists(st.integers(0, 4), max_size=4), max_size=7).map(text_of),
    json_values.map(lambda value: json.dumps(value).encode()),
)


@settings(max_examples=300)
@given(inputs, st.integers(1, 4))
def test_every_step_holds_and_is_smaller_whatever_the_input(data, modulus):
    def holds(candidate):
        return sum(candidate) % modulus == sum(data) % modulus

    steps = shrink(data, holds)
    assert steps[0] == data and all(map(holds, steps))
    assert all((len(new), new) < (len(old), old) for old, new in itertools.pairwise(steps))
    assert steps == shrink(data, holds)
    assert Patterns([data]).allow(data)


def random_array(rng):
    n = rng.randint(1, 9)
    return [[n], [rng.randint(1, 999) for _ in range(n)]]


def array_of_five(rng):
    return [[5], [rng.randint(1, 999) for _ in range(5)]]


def five_lines(rng):
    return [[5], *([rng.randint(1, 999)] for _ in range(5))]


def column(data):
    (n,), *rows = table(data)
    assert [len(row) for row in rows] == [1] * n
    return rows


def random_queries(rng):
    (n,), items = random_array(rng)
    ranges = [sorted(rng.choices(range(1, n + 1), k=2)) for _ in range(rng.randint(1, 9))]
    return [[n, len(ranges)], items, *ranges]


def random_cases(rng):
    count = rng.randint(1, 5)
    return [[count], *(row for _ in range(count) for row in random_array(rng))]


def random_permutation(rng):
    n = rng.randint(1, 9)
    return [[n], rng.sample(range(1, n + 1), n)]


def random_grid(rng):
    height, width = rng.randint(1, 6), rng.randint(1, 6)
    return [[height, width], *(["".join(rng.choices(".#", k=width))] for _ in range(height))]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("generate", "read"),
    [
        (random_array, array),
        (array_of_five, array),
        (five_lines, column),
        (random_queries, queries),
        (random_cases, cases),
        (random_permutation, permutation),
        (random_grid, grid),
    ],
)
def test_learned_patterns_keep_inputs_valid_without_a_validator(generate, read):
    rng = random.Random(5)
    examples = [text_of(generate(rng)) for _ in range(30)]
    patterns = Patterns(examples)
    for example in sorted(examples, key=len)[-8:]:
        steps = shrink(example, patterns.allow)
        assert all(read(step) for step in steps)
        assert len(steps[-1]) <= 10


def test_learned_patterns_of_json():
    patterns = Patterns([b'{"n": 2, "a": ["x", "yz"]}', b'{"n": 3, "a": ["x", "y", "x"]}'])
    assert shrink(b'{"n": 2, "a": ["y", "yz"]}', patterns.allow)[-1] == b'{"n":1,"a":["y"]}\n'


def test_commands_keep_their_spelling():
    patterns = Patterns([b"2\nADD 5\nASK 7\n"] * 5 + [b"1\nADD 1\n"])
    assert shrink(b"2\nADD 5\nASK 7\n", patterns.allow)[-1] == b"1\nADD 1\n"
