"""Inputs in the layout of the existing tests, at the largest sizes, in patterns that slow programs down."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from testgen.harden.slow.candidates import SMALL_BYTES, ValidInput, Validity
from testgen.harden.slow.input_space import Fills, InputSpace
from testgen.harden.slow.json_layouts import json_layouts
from testgen.harden.slow.layout import (
    Amount,
    Column,
    InputLayout,
    KindColumn,
    NumberColumn,
    PairColumn,
    Sizes,
    WordColumn,
    walk_layout,
)
from testgen.harden.slow.text_layouts import text_layouts
from testgen.plan import derive_seed
from testgen.search import Inputs
from testgen.shrink.json_input import parse_json

EXAMPLES = 12
MAX_EXAMPLE_BYTES = 2 << 20
MAX_LAYOUTS = 8


class Theme(NamedTuple):
    """A pattern for each kind of column. The first of its alternatives that the validator allows is used."""

    numbers: str
    single_numbers: str
    pairs: str
    words: str
    kinds: str


THEMES = (
    Theme("random|shuffled|random parents", "highest", "random", "random", "random"),
    Theme("highest|ascending", "highest", "path", "one letter", "in phases"),
    Theme("ascending", "middle", "widest|path backwards", "odd last letter|two runs", "in turn"),
    Theme("descending", "highest", "path backwards", "two letters", "in phases backwards"),
    Theme("lowest", "highest", "star", "common start", "in phases"),
    Theme("prime|near the top", "prime", "path turned", "two runs", "in phases"),
    Theme("few values", "middle", "star turned", "periodic", "in phases backwards"),
    Theme("near the top", "lowest", "path turned and backwards", "another letter", "nearly all last"),
    Theme("zigzag", "near the top", "wide", "random", "nearly all first"),
    Theme("peak", "random", "widest", "one letter", "random"),
    Theme("counting up", "lowest", "path backwards", "two letters", "in phases"),
)


class ShapedInputs:
    def __init__(
        self, inputs: Inputs, validity: Validity, seed: str, notify: Callable[[str, str], None]
    ) -> None:
        self._inputs, self._validity, self._notify = inputs, validity, notify
        self._seed = derive_seed(seed, "shapes")

    def candidates(self) -> Iterator["ShapedCandidate"]:
        space = self._space()
        if space is None:
            self._notify(
                "layout",
                "the structure of the tests was not understood, so only generators can make larger inputs",
            )
            return
        # The next corner is dear to find, so the first has some themes before it is looked for.
        waiting: list[Iterator[ShapedCandidate]] = []
        corners = space.corners()
        while (sizes := next(corners, None)) is not None or waiting:
            if sizes is not None:
                waiting.append(self._themed(space, sizes))
            for themed in waiting[::-1]:
                taken = list(itertools.islice(themed, 2))
                yield from taken
                if not taken:
                    waiting.remove(themed)

    def _themed(self, space: InputSpace, sizes: Sizes) -> Iterator["ShapedCandidate"]:
        seen = []
        for theme in THEMES:
            patterns = {
                column: next(
                    (
                        each
                        for each in _wanted(theme, column, repeats).split("|")
                        if space.allows(column, each)
                    ),
                    space.modest[column].pattern,
                )
                for column, repeats in walk_layout(space.layout.root)
                if isinstance(column, Column)
            }
            if patterns not in seen:
                seen.append(patterns)
                yield ShapedCandidate(space, sizes, patterns, self._seed)
            # A pattern that slides along a text costs most at half its length.
            if theme.single_numbers == "middle" and len(space.sizes_in_use) > 1:
                name = space.sizes_in_use[-1]
                yield ShapedCandidate(space, {**sizes, name: (sizes[name] + 1) // 2}, patterns, self._seed)

    def _space(self) -> InputSpace | None:
        """Values are copied from the tests only if no layout is valid with values that are made up."""
        passes = itertools.tee(itertools.islice(self._layouts(), MAX_LAYOUTS))
        for may_copy, layouts in zip((False, True), passes, strict=True):
            for layout in layouts:
                if space := InputSpace.of(layout, self._validity, self._on_no_limit, may_copy=may_copy):
                    return space
        return None

    def _layouts(self) -> Iterator[InputLayout]:
        contents = sorted((case.input for case in self._inputs.problem.cases), key=lambda each: each.size)
        small = [each for each in contents if 0 < each.size <= SMALL_BYTES]
        small = small or [each for each in contents if 0 < each.size <= MAX_EXAMPLE_BYTES][:1]
        examples = list(dict.fromkeys(each.read() for each in small[:: len(small) // EXAMPLES + 1]))
        roots = list(map(parse_json, examples))
        if not examples:
            return iter(())
        return text_layouts(examples, self._validity.check_time) if None in roots else json_layouts(roots)

    def _on_no_limit(self) -> None:
        self._notify(
            "no limit",
            "the validator sets no limit on a size or a number of the input, "
            "so that one was not grown beyond the existing tests",
        )


def _wanted(theme: Theme, column: Column, repeats: Sequence[Amount]) -> str:
    if isinstance(column, NumberColumn):
        return theme.numbers if repeats else theme.single_numbers
    by_kind = {PairColumn: theme.pairs, WordColumn: theme.words, KindColumn: theme.kinds}
    return by_kind.get(type(column), "")


@dataclass(frozen=True, eq=False)
class ShapedCandidate:
    space: InputSpace
    sizes: Sizes
    patterns: Mapping[Column, str]
    seed: int

    def make(self) -> ValidInput | None:
        tried = []
        for fills in self._fills():
            content = None if fills in tried else self.space.written(self.sizes, fills, self.seed)
            tried.append(fills)
            if content and not self.space.validity.refusal(content):
                return ValidInput(content, self._description())
        return None

    def divided(self, divisor: int) -> "ShapedCandidate | None":
        small = self.space.small
        smaller = {
            name: max(small[name], size // divisor) for name, size in self.sizes.items() if size > small[name]
        }
        return replace(self, sizes={**self.sizes, **smaller}) if smaller else None

    def varied(self, random: Random) -> "ShapedCandidate":
        sizes, patterns = dict(self.sizes), dict(self.patterns)
        if len(self.space.sizes_in_use) > 1 and random.random() < 0.15:
            one, other = random.sample(self.space.sizes_in_use, 2)
            sizes[one] = max(1, min(sizes[one] // 2, sizes[other]))
        else:
            for column in random.sample(list(patterns), min(len(patterns), random.randint(1, 2))):
                others = random.sample(column.patterns, len(column.patterns))
                allowed = (
                    each for each in others if each != patterns[column] and self.space.allows(column, each)
                )
                patterns[column] = next(allowed, patterns[column])
        return replace(self, sizes=sizes, patterns=patterns, seed=random.randrange(2**31))

    def _fills(self) -> Iterator[Fills]:
        """The widest bounds; those shared out, in case a sum is limited; and the tests' own."""
        widest = {
            column: self.space.widest[column]._replace(pattern=name) for column, name in self.patterns.items()
        }
        yield widest
        shared = dict(widest)
        for column, repeats in walk_layout(self.space.layout.root):
            if isinstance(column, NumberColumn) and widest[column].high.size is None:
                low, high = widest[column].low, widest[column].high.plus
                for times in repeats:
                    high //= max(1, times.at(self.sizes))
                shared[column] = widest[column]._replace(high=Amount(None, max(low, high)))
        yield shared
        yield {
            column: self.space.modest[column]._replace(pattern=name) for column, name in self.patterns.items()
        }

    def _description(self) -> str:
        sizes = " and ".join(str(self.sizes[name]) for name in self.space.sizes_in_use)
        patterns = ", ".join(dict.fromkeys(self.patterns.values()))
        return "; ".join(filter(None, (sizes and f"grown to {sizes}", patterns and f"values: {patterns}")))
