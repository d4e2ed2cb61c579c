"""A stand-in for a missing validator: whatever is true of all known inputs must stay true.

It learns counts, sizes, signs, order and the alphabet. It cannot learn that a graph is connected.
"""

import itertools
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from testgen.shrink.document import as_value
from testgen.shrink.json_input import parse_json, walk
from testgen.shrink.text_input import (
    HEADER_WIDTH,
    REACH,
    Place,
    Rows,
    case_layouts,
    counts_in,
    split_rows,
    token_rows,
)

KEYWORD_REPEATS = 5
"""Words are commands such as ADD and QUERY, not data, if each comes this often on average."""


class Rule(NamedTuple):
    subject: Hashable
    claim: str
    detail: Hashable = None


class Patterns:
    def __init__(self, examples: Sequence[bytes]) -> None:
        self._rules = _without_accidents(set.intersection(*map(_rules, examples)))
        self._traits = set().union(*map(_traits, examples))
        words = Counter(word for example in examples for word in _words(example))
        self._keywords = set(words) if words.total() >= KEYWORD_REPEATS * len(words) else None

    def allow(self, data: bytes) -> bool:
        return (
            self._rules <= _rules(data)
            and _traits(data) <= self._traits
            and (self._keywords is None or self._keywords.issuperset(_words(data)))
        )


def _words(data: bytes) -> list[bytes]:
    return [token for token in data.split() if token.isalpha()]


def _traits(data: bytes) -> set[Hashable]:
    """What an input may show only if some example does."""
    root = parse_json(data)
    if root is None:
        tokens = [token for row in split_rows(data)[1:] for token in row]
        letters = {
            letter
            for token in data.split()
            if not token.lstrip(b"-").isdigit()
            for letter in token.decode("utf-8", "replace")
        }
        # Below the first line, zeros and ones alone may be a string of bits.
        return {*letters, *("beyond bits" for token in tokens if token.strip("01"))}
    traits: set[Hashable] = set()
    for path, node in walk(root):
        place = tuple(key if isinstance(key, str) else None for key in path)
        if isinstance(node, dict):
            traits.add((place, frozenset(node)))
        elif isinstance(node, str):
            traits.update(node)
        if not node:
            traits.add((place, "empty or zero"))
    return traits


def _rules(data: bytes) -> set[Rule]:
    """What an input must show if every example does."""
    root = parse_json(data)
    if root is not None:
        fields = root.items() if isinstance(root, dict) else ()
        sizes = {key: len(value) if isinstance(value, list) else value for key, value in fields}
        lists = [key for key, value in fields if isinstance(value, list)]
        return {
            Rule(one, "as long as", other) for one in lists for other in sizes if sizes[one] == sizes[other]
        }
    rows = token_rows(data.rstrip())
    rules = set(_case_rules(rows))
    for layout, edges in case_layouts(rows):
        cases = (set(_case_rules(rows[start:end])) for start, end in itertools.pairwise(edges))
        rules.update(rule._replace(subject=(layout, rule.subject)) for rule in set.intersection(*cases))
    return rules


def _without_accidents(rules: set[Rule]) -> set[Rule]:
    """A generator that always says n = 5, or never less, does not show that n must be so large."""
    counted = {rule.subject for rule in rules if rule.claim == "counted by"}
    large = {rule.subject for rule in rules if (rule.claim, rule.detail) == ("at least", 3)}
    return {
        rule
        for rule in rules
        if not (rule.claim == "fixed" and rule.subject in counted and rule.detail not in (1, 2))
        and not (rule.claim == "at least" and rule.subject in large and rule.detail != 1)
    }


def _case_rules(rows: Rows) -> Iterator[Rule]:
    counts = {
        (line, column): count
        for line, row in enumerate(rows[:REACH])
        if len(row) <= (2 if line else HEADER_WIDTH)
        for column, count in counts_in(row).items()
    }
    for place, count in counts.items():
        yield from (Rule(place, "at least", least) for least in (1, 2, 3) if count >= least)
        yield from (Rule(place, "at most", other) for other in counts if count <= counts[other])
    totals = {
        places: sum(counts[place] for place in places)
        for size in (1, 2)
        for places in itertools.combinations_with_replacement(counts, size)
    }
    yield from _size_rules("lines", len(rows), totals, range(REACH + 1))
    for line in {*range(min(REACH + 1, len(rows))), -1}:
        row = rows[line]
        yield from _size_rules(("tokens", line), len(row), totals if line else {}, (0, -1))
        if counts_in(row).get(0) == len(row) - 1:
            yield Rule(("tokens", line), "counted by", "the first")
        if len(row) == 1:
            yield from (
                Rule(("letters", line), "counted by", at) for at in counts if counts[at] == len(row[0])
            )
        yield from _number_rules(("line", line), row, counts)
    for skipped in range(1, REACH + 1):
        yield from _body_rules(skipped, rows[skipped:], counts)


def _size_rules(
    subject: Hashable, size: int, totals: dict[tuple[Place, ...], int], extras: Sequence[int]
) -> Iterator[Rule]:
    if size <= HEADER_WIDTH:
        yield Rule(subject, "fixed", size)
    for places, total in totals.items():
        if size - total in extras:
            yield Rule(subject, "counted by", (places, size - total))


def _body_rules(skipped: int, rows: Rows, counts: dict[Place, int]) -> Iterator[Rule]:
    body = ("after line", skipped)
    if len({len(row) for row in rows}) <= 1:
        yield Rule(body, "even rows")
    for column in range(REACH):
        yield from _number_rules((body, column), [row[column] for row in rows if column < len(row)], counts)
    pairs = [(pair[0], pair[1]) for row in rows if len(pair := counts_in(row[:2])) == 2]
    if all(first != second for first, second in pairs):
        yield Rule(body, "no loops")
    if all(first <= second for first, second in pairs):
        yield Rule(body, "ranges")


def _number_rules(subject: Hashable, tokens: list[str], counts: dict[Place, int]) -> Iterator[Rule]:
    numbers = [value for value in map(as_value, tokens) if isinstance(value, int)]
    if min(numbers, default=1) > 0:
        yield Rule(subject, "positive")
    if min(numbers, default=0) >= 0:
        yield Rule(subject, "not negative")
    if len(set(tokens)) == len(tokens):
        yield Rule(subject, "distinct")
    if numbers == sorted(numbers):
        yield Rule(subject, "sorted")
    largest = max(numbers, default=-1)
    for place, count in counts.items():
        yield from (Rule(subject, "below", (place, slack)) for slack in (0, 1) if largest < count + slack)
