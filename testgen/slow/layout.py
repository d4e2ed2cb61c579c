"""The structure of a problem's inputs, from which one of any size can be written.

A layout is a tree. Its leaves are columns: all the values that have one place in the structure.
"""

import itertools
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

from testgen.slow.fills import KIND_FILLS, NUMBER_FILLS, PAIR_FILLS, WORD_FILLS

AS_IN_TESTS = "as in the tests"

Sizes = Mapping[str, int]
"""The lengths of an input's lists and words, by name."""


class Amount(NamedTuple):
    """A size plus a constant, as in the n - 1 edges of a tree, or a constant alone."""

    size: str | None
    plus: int = 0

    def at(self, sizes: Sizes) -> int:
        return self.plus + (0 if self.size is None else sizes[self.size])


class Fill(NamedTuple):
    pattern: str
    low: int = 0
    high: Amount = Amount(None)
    last: int | None = None
    """Takes the place of each list's last number, to probe a bound."""


class Seen(NamedTuple):
    """One list of a column in an existing test, and that test's sizes."""

    tokens: Sequence[str]
    sizes: Sizes


@dataclass(frozen=True, eq=False)
class Column:
    """Tokens that we cannot make up, such as fractions. Subclasses know more."""

    seen: Sequence[Seen]

    @property
    def patterns(self) -> Sequence[str]:
        return ()

    @cached_property
    def tokens(self) -> list[str]:
        return [token for each in self.seen for token in each.tokens]

    @cached_property
    def _distinct(self) -> list[str]:
        return list(dict.fromkeys(self.tokens))

    def write(self, writer: "InputWriter", count: int) -> Sequence[str]:
        return list(itertools.islice(itertools.cycle(self._distinct), count))


@dataclass(frozen=True, eq=False)
class NumberColumn(Column):
    @property
    def patterns(self) -> Sequence[str]:
        return list(NUMBER_FILLS)

    def write(self, writer: "InputWriter", count: int) -> Sequence[str]:
        pattern, low, high, last = writer.fills[self]
        if pattern == AS_IN_TESTS:
            tokens = super().write(writer, count)
        else:
            numbers = NUMBER_FILLS[pattern](writer.random, count, low, max(low, high.at(writer.sizes)))
            tokens = list(map(str, numbers))
        return tokens if last is None else [*tokens[:-1], str(last)]


@dataclass(frozen=True, eq=False)
class PairColumn(Column):
    """The two ends of an edge, or of a range. Among the tokens, they follow each other."""

    separator: str

    @property
    def patterns(self) -> Sequence[str]:
        return list(PAIR_FILLS)

    def write(self, writer: "InputWriter", count: int) -> Sequence[str]:
        pattern, low, high, last = writer.fills[self]
        pairs: list[tuple[object, object]]
        if pattern == AS_IN_TESTS:
            seen = zip(self.tokens[::2], self.tokens[1::2], strict=True)
            pairs = list(itertools.islice(itertools.cycle(seen), count))
        else:
            pairs = list(PAIR_FILLS[pattern](writer.random, count, low, max(low, high.at(writer.sizes))))
        if last is not None:
            pairs[-1] = pairs[-1][0], last
        return [f"{a}{self.separator}{b}" for a, b in pairs]


@dataclass(frozen=True, eq=False)
class WordColumn(Column):
    length: Amount
    is_json: bool = False

    @property
    def patterns(self) -> Sequence[str]:
        return list(WORD_FILLS)

    @cached_property
    def marks(self) -> list[str]:
        """Letters of which every grid has just one, such as the start and the goal of a maze."""
        counts = [Counter("".join(each.tokens)) for each in self.seen]
        is_even = all(len(set(map(len, each.tokens))) == 1 for each in self.seen)
        is_grid = is_even and len(self.tokens) > len(self.seen) > 1
        return [letter for letter in counts[0] if is_grid and all(each[letter] == 1 for each in counts)]

    @cached_property
    def letters(self) -> str:
        """In order, so that columns agree; of signs, the commonest first, which in a maze is the floor.

        Letters of several bytes are left out, since limits often count bytes.
        """
        ranked = [letter for letter, _ in Counter("".join(self.tokens)).most_common()]
        plain = [letter for letter in ranked if letter.isascii() and letter not in self.marks]
        letters = "".join(plain or ranked) or "a"
        return "".join(sorted(letters)) if letters.isalnum() else letters

    def write(self, writer: "InputWriter", count: int) -> Sequence[str]:
        pattern = writer.fills[self].pattern
        if pattern == AS_IN_TESTS:
            words = list(super().write(writer, count))
        else:
            words = list(
                WORD_FILLS[pattern](writer.random, count, self.length.at(writer.sizes), self.letters)
            )
            if self.marks:
                start, *others = self.marks
                words[0] = start + words[0][1:]
                words[-1] = words[-1][: len(words[-1]) - len(others)] + "".join(others)
        return list(map(json.dumps, words)) if self.is_json else words


@dataclass(frozen=True, eq=False)
class KindColumn(Column):
    """Lines of several kinds, which their first token tells apart: queries, most often."""

    kinds: Sequence["Piece"]

    @property
    def patterns(self) -> Sequence[str]:
        return list(KIND_FILLS)

    def write(self, writer: "InputWriter", count: int) -> Sequence[str]:
        fill = KIND_FILLS.get(writer.fills[self].pattern, KIND_FILLS["in turn"])
        order = fill(writer.random, count, len(self.kinds))
        lines = [iter(writer.write(kind, 1, order.count(index))) for index, kind in enumerate(self.kinds)]
        return [next(lines[index]) for index in order]


@dataclass(frozen=True, eq=False)
class Joined:
    parts: Sequence["Piece"]
    separator: str = ""


@dataclass(frozen=True, eq=False)
class Repeated:
    item: "Piece"
    times: Amount
    separator: str = ""


Piece = str | Amount | Column | Joined | Repeated


class InputLayout(NamedTuple):
    root: Piece
    examples: Sequence[Sizes]
    """The sizes of the tests that it was read from."""

    @property
    def columns(self) -> list[Column]:
        return [piece for piece, _ in walk_layout(self.root) if isinstance(piece, Column)]

    def volume(self, sizes: Sizes) -> int:
        """About how many bytes an input has at least, which is known before it is written."""
        total = 0
        for piece, repeats in walk_layout(self.root):
            if isinstance(piece, Column | Amount):
                volume = piece.length.at(sizes) + 1 if isinstance(piece, WordColumn) else 8
                for times in repeats:
                    volume *= times.at(sizes)
                total += volume
        return total


def walk_layout(piece: Piece, repeats: tuple[Amount, ...] = ()) -> Iterator[tuple[Piece, tuple[Amount, ...]]]:
    """Every piece, with the lengths of the lists that it is in, the outermost first."""
    yield piece, repeats
    if isinstance(piece, Repeated):
        yield from walk_layout(piece.item, (*repeats, piece.times))
    elif isinstance(piece, Joined | KindColumn):
        for part in piece.parts if isinstance(piece, Joined) else piece.kinds:
            yield from walk_layout(part, repeats)


class InputWriter:
    """Writes a whole column at a time, which is what makes a million numbers affordable."""

    def __init__(self, sizes: Sizes, fills: Mapping[Column, Fill], seed: int) -> None:
        self.sizes, self.fills, self.random = sizes, fills, Random(seed)

    def write(self, piece: Piece, lists: int = 1, count: int = 1) -> Sequence[str]:
        """The texts of a piece that stands `count` times in each of so many lists."""
        total = lists * count
        if total <= 0:
            return []
        if isinstance(piece, str | Amount):
            return [piece if isinstance(piece, str) else str(piece.at(self.sizes))] * total
        if isinstance(piece, Column):
            return [text for _ in range(lists) for text in piece.write(self, count)]
        if isinstance(piece, Joined):
            parts = [self.write(part, lists, count) for part in piece.parts]
            return list(map(piece.separator.join, zip(*parts, strict=True))) or [""] * total
        times = max(0, piece.times.at(self.sizes))
        items = self.write(piece.item, total, times)
        return [piece.separator.join(items[index * times : (index + 1) * times]) for index in range(total)]
