"""The validators here are functions, so that many formats cost little."""

import itertools
import json
from random import Random
from types import SimpleNamespace

import pytest

from judge.base.blob import Blob
from testgen.slow import input_space
from testgen.slow.fills import BOUNDLESS_FILLS, NUMBER_FILLS, PAIR_FILLS, WORD_FILLS
from testgen.slow.layout_inputs import LayoutInputs
from testgen.slow.validation import Refusal


def grown(examples, is_valid, most=40):
    """The texts of the inputs that are made, and the subjects of the notices."""

    def refusal(content, is_probe=False):
        try:
            return None if is_valid(content.read().decode()) else Refusal()
        except (ValueError, IndexError, StopIteration):
            return Refusal()

    tests, notices = [Blob(text.encode()) for text in examples], set()
    validation = SimpleNamespace(refusal=refusal, check_time=lambda: None)
    in_layout = LayoutInputs(tests, validation, "1", lambda subject, _: notices.add(subject))
    candidates = list(itertools.islice(in_layout.candidates(), most))
    made = filter(None, (each.make() for each in candidates))
    return [each.content.read().decode() for each in made], notices


def numbers(text):
    return [list(map(int, line.split())) for line in text.splitlines()]


def test_list_reaches_its_length_and_bounds_in_every_order():
    def is_valid(text):
        (n,), items = numbers(text)
        return n == len(items) <= 500 and all(-1000 <= item <= 10**9 for item in items)

    texts, notices = grown(["3\n3 1 2\n", "1\n5\n"], is_valid)
    lists = [numbers(text)[1] for text in texts]
    assert not notices and {len(items) for items in lists} == {500}
    assert [10**9] * 500 in lists and [-1000] * 500 in lists
    distinct = [items for items in lists if len(set(items)) == 500]
    assert any(items == sorted(items) for items in distinct)
    assert any(items == sorted(items, reverse=True) for items in distinct)


def test_small_subtask_is_reached_though_other_tests_are_beyond_it():
    def is_valid(text):
        (n,), items = numbers(text)
        return n == len(items) <= 10 and set(items) <= set(range(10))

    texts, notices = grown(["2\n3 1\n", "1\n5\n", "20\n" + "7 " * 19 + "7\n"], is_valid)
    assert not notices and "10\n" + "9 " * 9 + "9\n" in texts


def test_permutation_stays_one():
    def is_valid(text):
        (n,), items = numbers(text)
        return n <= 400 and sorted(items) == list(range(1, n + 1))

    lists = [numbers(text)[1] for text in grown(["3\n2 3 1\n", "2\n1 2\n"], is_valid)[0]]
    assert list(range(400, 0, -1)) in lists and len(set(map(tuple, lists))) > 3


def is_connected(n, edges):
    parts = {vertex: {vertex} for vertex in range(1, n + 1)}
    for a, b in edges:
        if not 1 <= min(a, b) < max(a, b) <= n:
            return False
        small, large = sorted((parts[a], parts[b]), key=len)
        if small is not large:
            large |= small
            parts.update(dict.fromkeys(small, large))
    return len(parts[1]) == n


def test_tree_becomes_a_path_and_a_star():
    def is_valid(text):
        (n,), *edges = numbers(text)
        return len(edges) + 1 == n <= 500 and is_connected(n, edges)

    trees = [numbers(text)[1:] for text in grown(["3\n1 2\n3 1\n", "4\n2 1\n2 3\n4 2\n"], is_valid)[0]]
    assert [[a, a + 1] for a in range(1, 500)] in trees
    assert [[1, b] for b in range(2, 501)] in trees


def test_graph_grows_in_vertices_edges_and_weights():
    def is_valid(text):
        (n, m), *rows = numbers(text)
        edges = {frozenset(row[:2]): row[:2] for row in rows}
        fits = n <= 200 and len(edges) == len(rows) == m <= 500 and all(1 <= w <= 10**6 for _, _, w in rows)
        return fits and is_connected(n, edges.values())

    texts, _ = grown(["3 3\n1 2 5\n2 3 1\n3 1 9\n", "4 3\n2 1 7\n2 3 2\n4 2 3\n"], is_valid)
    assert any(text.startswith("200 500\n1 2 1000000\n2 3 1000000\n") for text in texts)


def test_queries_of_each_kind_keep_their_own_bounds():
    def is_valid(text):
        (n, q), items, *queries = numbers(text)
        tops = {1: 10**9, 2: n}
        fits = all(1 <= a <= n and (kind - 1) * a <= b <= tops.get(kind, -1) for kind, a, b in queries)
        return fits and len(items) == n <= 100 and len(queries) == q <= 200 and set(items) <= set(range(10))

    texts, _ = grown(["4 3\n1 5 2 7\n2 1 3\n1 2 9\n2 2 4\n", "5 2\n0 0 3 1 1\n1 4 0\n2 1 5\n"], is_valid)
    assert any(text.count("\n2 1 100") == 100 for text in texts)
    assert any("\n1 100 1000000000\n" in text for text in texts)


def test_sum_of_sizes_goes_to_one_case_and_to_many():
    def is_valid(text):
        (count,), *rows = numbers(text)
        sizes = [n for (n,) in rows[::2]]
        fits = all(0 <= item <= 9 for row in rows[1::2] for item in row)
        return (
            fits and sizes == list(map(len, rows[1::2])) and len(sizes) == count <= 100 and sum(sizes) <= 1000
        )

    texts, _ = grown(["2\n3\n1 2 3\n1\n5\n", "1\n2\n4 4\n"], is_valid)
    assert {("1", "1000"), ("100", "10")} <= {tuple(text.split()[:2]) for text in texts}


def test_maze_keeps_its_one_start_and_goal():
    def is_valid(text):
        header, *rows = text.splitlines()
        n, m = map(int, header.split())
        return len(rows) == n <= 50 and {len(row) for row in rows} == {m} and m <= 40 and text.count("S") == 1

    texts, _ = grown(["2 3\nS..\n.#T\n", "3 4\n..#T\nS.#.\n....\n"], is_valid)
    assert any(text.startswith("50 40\n") and text.count(".") == 1998 for text in texts)


def test_json_lists_words_and_counts_grow():
    def is_valid(text):
        root = json.loads(text)
        fits = all(len(word["text"]) <= 30 and 1 <= word["count"] <= 1000 for word in root["words"])
        return fits and len(root["words"]) == root["n"] <= 200

    words = [{"text": "hug", "count": 10}, {"text": "é", "count": 5}]
    texts, _ = grown([json.dumps({"n": n, "words": words[:n]}) for n in (1, 2)], is_valid)
    assert {"n": 200, "words": [{"text": "g" * 30, "count": 1000}] * 200} in list(map(json.loads, texts))


def test_number_that_the_validator_does_not_limit_stays_within_the_tests():
    def is_valid(text):
        (n,), items = numbers(text)
        return n == len(items) <= 100

    texts, notices = grown(["3\n3 1 70\n", "1\n5\n"], is_valid)
    assert notices == {"no limit on a number"}
    assert {max(numbers(text)[1]) for text in texts} <= set(range(1, 71)) and texts


def test_length_that_the_validator_does_not_limit_stays_within_the_tests(monkeypatch):
    monkeypatch.setattr(input_space, "MAX_INPUT_MIB", 1)
    texts, notices = grown(["3\nabc\n", "1\nb\n"], lambda text: int(text.split()[0]) == len(text.split()[1]))
    assert notices == {"no limit on a length"} and {text.split()[0] for text in texts} == {"3"}


def test_sizes_whose_sum_the_validator_does_not_limit_rise_one_at_a_time(monkeypatch):
    def is_valid(text):
        count, *words = text.split()
        return len(words) == int(count) <= 10_000 and max(map(len, words)) <= 200_000

    monkeypatch.setattr(input_space, "MAX_INPUT_MIB", 1)
    texts, notices = grown(["2\nabc\nb\n", "1\nba\n"], is_valid)
    totals = {(int(count), sum(map(len, words))) for count, *words in map(str.split, texts)}
    assert notices == {"no shared limit"} and (1, 200_000) in totals
    assert max(totals)[0] == 10_000 and max(total for _, total in totals) == 200_000


def test_structure_that_is_not_understood_gets_a_notice():
    examples = ["1+(2*3)\n7 x\n", "4\n"]
    assert grown(examples, examples.__contains__) == ([], {"layout"})


def test_any_examples_yield_only_valid_inputs():
    random = Random(2)
    tokens = ["0", "1", "2", "3", "-1", "ab", "A", "0.5", "007", "é"]

    def text():
        rows = (random.choices(tokens[: random.choice((4, 10))], k=random.randint(0, 3)) for _ in range(3))
        return "".join(" ".join(row) + "\n" for row in list(rows)[: random.randint(1, 3)])

    def value(depth):
        inner = [value(depth - 1) for _ in range(random.randint(0, 2) if depth else 0)]
        return random.choice([inner, inner, dict(zip("ab", inner, strict=False)), 1, "", "\ud800", None, 0.5])

    def is_valid(text):
        return len(text) < 300

    made = 0
    for turn in range(60):
        examples = [text() if turn % 2 else json.dumps([value(2)]) for _ in range(random.randint(1, 2))]
        texts, _ = grown(examples, is_valid, most=4)
        assert all(map(is_valid, texts))
        made += bool(texts)
    assert made > 30


@pytest.mark.parametrize("count", [1, 2, 7, 30])
def test_patterns_fill_exactly_the_room_that_they_are_given(count):
    for low, high in ((1, 1), (0, 5), (-50, 50), (1, 10**19)):
        for name, fill in NUMBER_FILLS.items():
            items = fill(Random(1), count, low, high)
            counts_on = name in BOUNDLESS_FILLS
            assert len(items) == count and low <= min(items) and (max(items) <= high or counts_on), name
        for name, fill in PAIR_FILLS.items():
            edges = fill(Random(1), count, low, high)
            assert len(edges) == count and all(low <= end <= high for edge in edges for end in edge), name
    for length, letters in itertools.product((0, 1, 6), ("a", "abc")):
        for name, fill in WORD_FILLS.items():
            words = fill(Random(1), count, length, letters)
            assert list(map(len, words)) == [length] * count and set("".join(words)) <= set(letters), name


def test_letters_vary_though_a_number_limits_how_many_there_are():
    def is_valid(text):
        most, word = text.split()
        return len(set(word)) <= int(most) <= 26 and len(word) <= 200

    texts, _ = grown(["1\naa\n", "3\nabcab\n"], is_valid)
    assert any(len(word) == 200 and set(word) == set("abc") for _, word in map(str.split, texts))
