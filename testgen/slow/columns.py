"""Tells what kind of column some tokens of the existing tests are, and how to fill it without risk."""

import itertools
from collections.abc import Iterator, Sequence

from testgen.shrink.document import as_value
from testgen.slow.layout import (
    AS_IN_TESTS,
    Amount,
    Column,
    Fill,
    KindColumn,
    NumberColumn,
    PairColumn,
    Piece,
    Seen,
    WordColumn,
)

_LONG_PATH = 20


def are_numbers(seen: Sequence[Seen]) -> bool:
    return all(isinstance(as_value(token), int) for each in seen for token in each.tokens)


def with_first_pair(columns: Sequence[Piece], separator: str) -> list[Piece]:
    """Joins the first two neighbours that could be the ends of edges, or of ranges."""
    for index, (left, right) in enumerate(itertools.pairwise(columns)):
        if isinstance(left, NumberColumn) and isinstance(right, NumberColumn):
            seen = [
                Seen(
                    [token for pair in zip(one.tokens, other.tokens, strict=True) for token in pair],
                    one.sizes,
                )
                for one, other in zip(left.seen, right.seen, strict=True)
            ]
            pair = PairColumn(seen, separator)
            is_range = all(int(a) <= int(b) for a, b in zip(left.tokens, right.tokens, strict=True))
            if is_range or next(_ties(pair), None):
                return [*columns[:index], pair, *columns[index + 2 :]]
    return list(columns)


def plain_fills(column: Column) -> list[Fill]:
    """Fills that keep to what the tests show, the likeliest to be valid first. The last copies the tests."""
    if isinstance(column, KindColumn):
        return [Fill("in turn")]
    if isinstance(column, WordColumn):
        return [Fill("one letter"), Fill("common start"), Fill("two runs"), Fill(AS_IN_TESTS)]
    if not isinstance(column, NumberColumn | PairColumn):
        return [Fill(AS_IN_TESTS)]
    lists = [list(map(int, each.tokens)) for each in column.seen if each.tokens]
    # The smallest numbers leave the most room, where their sum is limited.
    smallest = min(lists, key=lambda numbers: max(map(abs, numbers)))
    low, high = min(smallest), Amount(None, max(smallest))
    copied, least = Fill(AS_IN_TESTS, low, high), min(map(min, lists))
    if isinstance(column, PairColumn):
        ties = list(_ties(column))[:2]
        # A long path is refused if the first column is no end of anything, but the kind of a query.
        paths = [Fill("path", min(least, 1), tie) for tie in ties]
        return [*(paths or [Fill("path", low, Amount(None, max(high.plus, low + _LONG_PATH)))]), copied]
    fills = [Fill("lowest", low, high), Fill("counting up", least, high)]
    is_distinct = all(len(set(numbers)) == len(numbers) for numbers in lists)
    return [*(fills[::-1] if is_distinct and max(map(len, lists)) > 1 else fills), copied]


def _ties(column: Column) -> Iterator[Amount]:
    """The sizes within which the column's numbers always stay, as vertices stay within n."""
    least = min(map(int, column.tokens))
    seen = [(max(map(int, each.tokens)), each.sizes) for each in column.seen if each.tokens]
    for size in seen[0][1] if least >= 0 else ():
        for plus in (-1, 0) if least == 0 else (0,):
            if all(top <= sizes.get(size, -1) + plus for top, sizes in seen):
                yield Amount(size, plus)
                break
