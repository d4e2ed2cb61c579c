"""Lines of tokens, in which a number may count the lines, tokens, letters or test cases that follow."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial

from testgen.shrink.document import Series, Value, as_value

Rows = list[list[str]]
Place = tuple[int, int]

HEADER_WIDTH = 6
"""Only so many numbers at the start of a line are taken for counts."""
REACH = 3
"""How many other lines may lie between a count and what it counts."""
COUNTING_LINES = 50
"""Counts are looked for in so many lines; later ones move up as the input shrinks."""


def split_rows(data: bytes) -> Rows:
    text = data.decode("utf-8", "surrogateescape").removesuffix("\n")
    return [line.split(" ") if line else [] for line in text.split("\n")]


def token_rows(data: bytes) -> Rows:
    """Without the empty tokens that stand for extra spaces."""
    return [[token for token in row if token] for row in split_rows(data)]


def _join(rows: Rows) -> bytes:
    return "".join(" ".join(row) + "\n" for row in rows).encode("utf-8", "surrogateescape")


def tidy(data: bytes) -> bytes:
    """The text with single spaces between tokens, and none around them."""
    return b"".join(b" ".join(line.split()) + b"\n" for line in data.rstrip().splitlines())


def counts_in(row: Sequence[str]) -> dict[int, int]:
    """The numbers that could be counts, by column."""
    values = enumerate(map(as_value, row[:HEADER_WIDTH]))
    return {column: value for column, value in values if isinstance(value, int) and value >= 0}


def case_layouts(rows: Rows) -> Iterator[tuple[tuple[int | None, int], list[int]]]:
    """The ways to read the input as a number of test cases, each with the lines at which they start and end.

    A case has a fixed number of lines, plus as many as one column of its first line says.
    """
    cases = counts_in(rows[0]).get(0) if len(rows[0]) == 1 else None
    if not cases or cases >= len(rows):
        return
    for column, fixed in itertools.product((None, 0, 1, 2), range(2 * REACH)):
        edges = [1]
        while len(edges) <= cases and edges[-1] < len(rows):
            counted = 0 if column is None else counts_in(rows[edges[-1]]).get(column)
            if counted is None or counted + fixed == 0:
                break
            edges.append(edges[-1] + counted + fixed)
        if len(edges) == cases + 1 and edges[-1] == len(rows):
            yield (column, fixed), edges


class TextInput:
    shortest_string = 1

    def __init__(self, data: bytes) -> None:
        self._rows = rows = split_rows(data)
        self._places = [(line, column) for line, row in enumerate(rows) for column in range(len(row))]
        self.values = [as_value(token) for row in rows for token in row]

    def replaced(self, changes: Mapping[int, Value]) -> bytes:
        rows = [row[:] for row in self._rows]
        for index, value in changes.items():
            line, column = self._places[index]
            rows[line][column] = str(value)
        return _join(rows)

    @cached_property
    def series(self) -> list[Series]:
        rows = self._rows
        found = [
            Series(len(edges) - 1, partial(self._without_lines, [(0, 0)], edges, False))
            for _, edges in case_layouts(rows)
        ]
        for line, row in enumerate(rows[:COUNTING_LINES]):
            for column, count in counts_in(row).items():
                if count > 0:
                    found += self._counted_lines((line, column), count)
                    found += self._counted_items((line, column), count)
        found.append(Series(len(rows), partial(self._without_lines, [], range(len(rows) + 1), False)))
        for line, row in enumerate(rows[:COUNTING_LINES]):
            found.append(Series(len(row), partial(self._without_tokens, [], [line], 0, False)))
        return found

    def _counted_lines(self, counter: Place, count: int) -> Iterator[Series]:
        rows, (line, _) = self._rows, counter
        # A line that is shaped like the one above is an item rather than a header.
        if line > REACH and len(rows[line - 1]) == len(rows[line]) > 1:
            return
        skips = {*range(REACH), *counts_in(rows[line]).values()}
        for length in (count, count - 1):  # a tree has one edge fewer than it has vertices
            for first in sorted({line + 1 + skip for skip in skips} | {len(rows) - length}):
                if first > line and length > 0 and self._is_block(line, first, first + length):
                    edges = range(first, first + length + 1)
                    yield Series(length, partial(self._without_lines, [counter], edges, False))
                    if all(len(counts_in(rows[index][:2])) == 2 for index in edges[:-1]):
                        yield Series(length, partial(self._without_lines, [counter], edges, True))

    def _is_block(self, header: int, first: int, end: int) -> bool:
        """Whether a header could be counting these lines: both ends lie where something else ends."""
        rows = self._rows
        siblings = counts_in(rows[header]).values()

        def is_edge(line: int) -> bool:
            if line in (header + 1, len(rows)) or len(rows[line - 1]) != len(rows[line]):
                return True
            return line - header - 1 in siblings and len(rows) - line in siblings

        return end <= len(rows) and is_edge(first) and is_edge(end)

    def _counted_items(self, counter: Place, count: int) -> Iterator[Series]:
        rows, (line, column) = self._rows, counter
        if len(rows[line]) - column - 1 == count:
            yield Series(count, partial(self._without_tokens, [counter], [line], column + 1, False))
        for lines in self._lines_of_size(line, count, [len(row) for row in rows]):
            yield Series(count, partial(self._without_tokens, [counter], lines, 0, False))
            if len(lines) == 1 and sorted(rows[lines[0]]) == sorted(map(str, range(1, count + 1))):
                yield Series(count, partial(self._without_tokens, [counter], lines, 0, True))
            if len(lines) == count > 1:
                yield Series(count, partial(self._without_rows_and_columns, counter, lines))
        for lines in self._lines_of_size(line, count, [len(row[0]) if len(row) == 1 else 0 for row in rows]):
            yield Series(count, partial(self._without_letters, counter, lines))

    def _lines_of_size(self, header: int, size: int, sizes: list[int]) -> Iterator[range]:
        """The first line of that size soon after the header: with all like it that follow, and alone."""
        for first in range(header + 1, min(header + 2 + REACH, len(sizes))):
            if sizes[first] == size:
                end = next((line for line in range(first, len(sizes)) if sizes[line] != size), len(sizes))
                yield range(first, end)
                if end > first + 1:
                    yield range(first, first + 1)
                return

    def _counted_down(self, counters: Sequence[Place], amount: int) -> Rows:
        rows = [row[:] for row in self._rows]
        for line, column in counters:
            rows[line][column] = str(int(rows[line][column]) - amount)
        return rows

    def _without_lines(
        self, counters: Sequence[Place], edges: Sequence[int], renumber: bool, start: int, stop: int
    ) -> bytes:
        rows = self._counted_down(counters, stop - start)
        if renumber:
            _close_gaps(rows[edges[0] : edges[start]] + rows[edges[stop] : edges[-1]], columns=2)
        del rows[edges[start] : edges[stop]]
        return _join(rows)

    def _without_tokens(
        self,
        counters: Sequence[Place],
        lines: Sequence[int],
        skip: int,
        renumber: bool,
        start: int,
        stop: int,
    ) -> bytes:
        rows = self._counted_down(counters, stop - start)
        for line in lines:
            del rows[line][skip + start : skip + stop]
            if renumber:
                _close_gaps([rows[line]], columns=len(rows[line]))
        return _join(rows)

    def _without_rows_and_columns(self, counter: Place, lines: range, start: int, stop: int) -> bytes:
        rows = self._counted_down([counter], stop - start)
        for line in lines:
            del rows[line][start:stop]
        del rows[lines.start + start : lines.start + stop]
        return _join(rows)

    def _without_letters(self, counter: Place, lines: range, start: int, stop: int) -> bytes:
        rows = self._counted_down([counter], stop - start)
        for line in lines:
            rows[line] = [token[:start] + token[stop:] for token in rows[line]]
        return _join(rows)


def _close_gaps(rows: Rows, columns: int) -> None:
    """Renumber vertices, or the elements of a permutation, from 1 (or 0) upwards in the same order."""
    labels = sorted({int(token) for row in rows for token in row[:columns]})
    rank = {label: index for index, label in enumerate(labels, start=0 if 0 in labels else 1)}
    for row in rows:
        row[:columns] = [str(rank[int(token)]) for token in row[:columns]]
