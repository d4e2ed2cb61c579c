"""What the validator allows of one layout: the bounds and patterns of each column, and the largest sizes."""

import itertools
from collections.abc import Iterator, Mapping
from functools import cached_property

from judge.base.blob import Blob
from testgen.slow.candidates import Notify
from testgen.slow.columns import plain_fills
from testgen.slow.fills import BOUNDLESS_FILLS
from testgen.slow.layout import (
    AS_IN_TESTS,
    Amount,
    Column,
    Fill,
    InputLayout,
    InputWriter,
    NumberColumn,
    PairColumn,
    Repeated,
    Sizes,
    WordColumn,
    walk_layout,
)
from testgen.slow.limits import Growth, highest
from testgen.slow.validation import MAX_INPUT_MIB, TOO_LARGE, Refusal, Validation

Fills = Mapping[Column, Fill]

_SMALL_SIZES = (13, 17, 23, 29, 37)
"""They differ from each other and from any likely constant, so a bound that equals one is that size."""
_FIRST_TRIES = 12


class InputSpace:
    """Patterns and bounds are probed on small inputs, which cost little."""

    def __init__(
        self,
        layout: InputLayout,
        validation: Validation,
        small: Sizes,
        plain: Fills,
        notify: Notify,
    ) -> None:
        self.layout, self.validation, self.small = layout, validation, small
        self._plain, self._notify = plain, notify
        self._unlimited: set[Column] = set()
        self._allowed: dict[tuple[Column, str], bool] = {}

    @classmethod
    def of(
        cls, layout: InputLayout, validation: Validation, notify: Notify, *, may_copy: bool
    ) -> "InputSpace | None":
        """None if no small input of this layout is found valid: a wrong guess, or too subtle a rule."""
        largest = max(layout.examples, key=lambda sizes: sum(sizes.values()))
        odd = dict(zip(largest, itertools.cycle(_SMALL_SIZES)))
        counts = {piece.size for piece, _ in walk_layout(layout.root) if isinstance(piece, Amount)}
        sizes: list[Sizes] = [odd, {**largest, **{name: odd[name] for name in odd if name in counts}}]
        sizes += [{**largest, **{name: 14 for name in odd if name in counts}}, largest]
        options = [plain_fills(column) for column in layout.columns]
        if may_copy:
            options = [fills[::-1] for fills in options]
        else:
            options = [fills[:-1] or fills for fills in options]
        firsts = [fills[0] for fills in options]
        changes = [(at, fill) for at, fills in enumerate(options) for fill in fills[1:]]
        tries = [firsts, *([*firsts[:at], fill, *firsts[at + 1 :]] for at, fill in changes)]
        distinct = [each for at, each in enumerate(sizes) if each not in sizes[:at]]
        for small, fills in itertools.product(distinct, tries[:_FIRST_TRIES]):
            space = cls(layout, validation, small, dict(zip(layout.columns, fills, strict=True)), notify)
            if not space._probe(small, space._plain):
                return space
        return None

    def written(self, sizes: Sizes, fills: Fills, seed: int) -> Blob | None:
        """None if it would be too large."""
        self.validation.check_time()
        if self.layout.volume(sizes) > MAX_INPUT_MIB << 20:
            return None
        (text,) = InputWriter(sizes, fills, seed).write(self.layout.root)
        return Blob(text.encode("utf-8", "surrogateescape"))

    @cached_property
    def cheapest(self) -> Fills:
        """The cheapest valid fills, which leave the sizes the most room."""
        fills = dict(self._plain)
        for column, fill in self._plain.items():
            for pattern in column.patterns[:1]:
                if not self._probe(self.small, {**fills, column: fill._replace(pattern=pattern)}):
                    fills[column] = fill._replace(pattern=pattern)
        return fills

    @cached_property
    def widest(self) -> Fills:
        """The cheapest fills, with the lowest and highest numbers that are allowed."""
        return {
            column: self._widened(column, fill) if isinstance(column, NumberColumn | PairColumn) else fill
            for column, fill in self.cheapest.items()
        }

    def allows(self, column: Column, pattern: str) -> bool:
        if (column, pattern) not in self._allowed:
            tries = self._tries(column, pattern) if pattern in column.patterns else ()
            self._allowed[column, pattern] = any(not self._probe(self.small, fills) for fills in tries)
        return self._allowed[column, pattern]

    def largest_sizes(self) -> Iterator[Sizes]:
        """Several, if not all sizes can be at their limits at once."""
        start = dict(self.small)
        for name in self._multiplying_sizes():  # One test case leaves the most room for its n.
            if not self._probe({**start, name: 1}, self.cheapest):
                start[name] = 1
        growth = Growth(start, lambda sizes: self._probe(sizes, self.cheapest))
        limits = {}
        for name, limit in growth.limits(self.sizes_in_use).items():
            limits[name] = limit or max(sizes[name] for sizes in self.layout.examples)
            if limit is None:
                self._report_no_limit("length", limits[name])
        for sizes in growth.largest_values(limits):
            if growth.lacks_shared_limit:
                self._notify(
                    "no shared limit",
                    "the validator lets sizes rise together until the input is too large to check, so "
                    "they were raised in turn; if the statement limits their sum, the validator should too",
                )
            yield sizes

    def _report_no_limit(self, kind: str, kept: int) -> None:
        self._notify(
            f"no limit on a {kind}",
            f"the validator shows no limit on a {kind} in the input, so that stays at {kept}, as in the "
            "existing tests; make the validator refuse more than the statement allows",
        )

    def _tries(self, column: Column, pattern: str) -> Iterator[Fills]:
        """Small inputs in which the column has the pattern."""
        fill = self.widest[column]._replace(pattern=pattern)
        if pattern in BOUNDLESS_FILLS and column in self._unlimited:
            return
        yield {**self.cheapest, column: fill}
        if fill.high.size is None:  # The column's sum may be limited too.
            lower = Amount(None, max(fill.low + 1, fill.high.plus // 1000))
            yield {**self.cheapest, column: fill._replace(high=lower)}
        highest_singles: Fills = {  # One of them may limit the column.
            piece: self.widest[piece]._replace(pattern="highest")
            for piece, repeats in walk_layout(self.layout.root)
            if isinstance(piece, NumberColumn) and not repeats
        }
        yield {**self.cheapest, **highest_singles, column: fill}

    def _probe(self, sizes: Sizes, fills: Fills) -> Refusal | None:
        content = self.written(sizes, fills, 0)
        return TOO_LARGE if content is None else self.validation.refusal(content, is_probe=True)

    @cached_property
    def sizes_in_use(self) -> list[str]:
        """Words that are copied from the tests have no length to choose."""
        used = set()
        for piece, _ in walk_layout(self.layout.root):
            if isinstance(piece, Amount | Repeated):
                used.add(piece.size if isinstance(piece, Amount) else piece.times.size)
            elif isinstance(piece, WordColumn) and self.cheapest[piece].pattern != AS_IN_TESTS:
                used.add(piece.length.size)
        return [name for name in self.small if name in used]

    def _multiplying_sizes(self) -> list[str]:
        """Those of lists within lists, and of lists of words."""
        names = set()
        for piece, repeats in walk_layout(self.layout.root):
            if len(repeats) > 1 or isinstance(piece, WordColumn):
                names |= {times.size for times in repeats}
        return [name for name in self.small if name in names]

    def _widened(self, column: Column, fill: Fill) -> Fill:
        def probe(number: int) -> Refusal | None:
            return self._probe(self.small, {**self.cheapest, column: fill._replace(last=number)})

        seen = list(map(int, column.tokens))
        ties = [Amount(name, plus) for name in self.small for plus in (0, -1, 1)]
        if fill.high.size and probe(fill.high.at(self.small) + 1):
            high = fill.high
        else:
            start = fill.high.at(self.small)
            if fill.pattern == "counting up":
                start = max(start, fill.low + self._count(column) - 1)
            if max(seen) > start and not probe(max(seen)):
                start = max(seen)
            top = highest(max(0, start), probe) if start >= 0 or not probe(0) else max(seen)
            if top is None:
                top = max(seen)
                self._report_no_limit("number", top)
                self._unlimited.add(column)
            high = next((tie for tie in ties if tie.at(self.small) == top > 10), Amount(None, top))
        low = fill.low
        if isinstance(column, NumberColumn):
            if probe(-1):
                low = next((least for least in (0, 1, min(seen)) if least < low and not probe(least)), low)
            else:
                depth = highest(1, lambda number: probe(-number))
                low = min(seen) if depth is None else -depth
        return fill._replace(low=low, high=high)

    def _count(self, column: Column) -> int:
        repeats = next(repeats for piece, repeats in walk_layout(self.layout.root) if piece is column)
        return repeats[-1].at(self.small) if repeats else 1
