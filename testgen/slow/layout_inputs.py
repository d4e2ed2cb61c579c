"""Inputs in the layout of the existing tests, at the largest sizes, in patterns that slow programs down."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from judge.base.blob import Blob
from testgen.plan import derive_seed
from testgen.shrink.json_input import parse_json
from testgen.slow.candidates import Notify, ValidInput
from testgen.slow.input_space import Fills, InputSpace
from testgen.slow.json_layouts import json_layouts
from testgen.slow.layout import (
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
from testgen.slow.text_layouts import text_layouts
from testgen.slow.validation import SMALL_BYTES, Validation

EXAMPLES = 12
MAX_EXAMPLE_BYTES = 2 << 20
MAX_LAYOUTS = 8


class PatternMix(NamedTuple):
    """A pattern for each kind of column. The first of its alternatives that the validator allows is used."""

    numbers: str
    single_numbers: str
    pairs: str
    words: str
    kinds: str


MIXES = (
    PatternMix("random|shuffled|random parents", "highest", "random", "random", "random"),
    PatternMix("highest|ascending", "highest", "path", "one letter", "in phases"),
    PatternMix("ascending", "middle", "widest|path backwards", "odd last letter|two runs", "in turn"),
    PatternMix("descending", "highest", "path backwards", "two letters", "in phases backwards"),
    PatternMix("lowest", "highest", "star", "common start", "in phases"),
    PatternMix("prime|near the top", "prime", "path turned", "two runs", "in phases"),
    PatternMix("few values", "middle", "star turned", "periodic", "in phases backwards"),
    PatternMix("near the top", "lowest", "path turned and backwards", "another letter", "nearly all last"),
    PatternMix("zigzag", "near the top", "wide", "random", "nearly all first"),
    PatternMix("peak", "random", "widest", "one letter", "random"),
    PatternMix("counting up", "lowest", "path backwards", "two letters", "in phases"),
)


class LayoutInputs:
    def __init__(self, tests: Sequence[Blob], validation: Validation, seed: str, notify: Notify) -> None:
        self._tests, self._validation, self._notify = tests, validation, notify
        self._seed = derive_seed(seed, "shapes")

    def candidates(self) -> Iterator["LayoutCandidate"]:
        space = self._space()
        if space is None:
            self._notify(
                "layout",
                "the structure of the tests was not understood, so only generators can make larger inputs",
            )
            return
        # Further sizes are dear to find, so the first get some mixes before the next are looked for.
        waiting: list[Iterator[LayoutCandidate]] = []
        largest = space.largest_sizes()
        while (sizes := next(largest, None)) is not None or waiting:
            if sizes is not None:
                waiting.append(self._in_each_mix(space, sizes))
            for candidates in waiting[::-1]:
                taken = list(itertools.islice(candidates, 2))
                yield from taken
                if not taken:
                    waiting.remove(candidates)

    def _in_each_mix(self, space: InputSpace, sizes: Sizes) -> Iterator["LayoutCandidate"]:
        seen = []
        for mix in MIXES:
            patterns = {
                column: next(
                    (each for each in _wanted(mix, column, repeats).split("|") if space.allows(column, each)),
                    space.cheapest[column].pattern,
                )
                for column, repeats in walk_layout(space.layout.root)
                if isinstance(column, Column)
            }
            if patterns not in seen:
                seen.append(patterns)
                yield LayoutCandidate(space, sizes, patterns, self._seed)
            # A pattern that slides along a text costs most at half its length.
            if mix.single_numbers == "middle" and len(space.sizes_in_use) > 1:
                name = space.sizes_in_use[-1]
                yield LayoutCandidate(space, {**sizes, name: (sizes[name] + 1) // 2}, patterns, self._seed)

    def _space(self) -> InputSpace | None:
        """Values are copied from the tests only if no layout is valid with values that are made up."""
        passes = itertools.tee(itertools.islice(self._layouts(), MAX_LAYOUTS))
        for may_copy, layouts in zip((False, True), passes, strict=True):
            for layout in layouts:
                if space := InputSpace.of(layout, self._validation, self._notify, may_copy=may_copy):
                    return space
        return None

    def _examples(self) -> list[bytes]:
        """Small tests that keep to the limits in force, which those of another subtask may not."""
        tests = sorted(self._tests, key=lambda each: each.size)
        small = [each for each in tests if 0 < each.size <= SMALL_BYTES and self._is_valid(each)]
        larger = (each for each in tests if SMALL_BYTES < each.size <= MAX_EXAMPLE_BYTES)
        chosen = small[:: len(small) // EXAMPLES + 1] or itertools.islice(filter(self._is_valid, larger), 1)
        return list(dict.fromkeys(each.read() for each in chosen))

    def _is_valid(self, test: Blob) -> bool:
        return not self._validation.refusal(test, is_probe=True)

    def _layouts(self) -> Iterator[InputLayout]:
        examples = self._examples()
        roots = list(map(parse_json, examples))
        if not examples:
            return iter(())
        return text_layouts(examples, self._validation.check_time) if None in roots else json_layouts(roots)


def _wanted(mix: PatternMix, column: Column, repeats: Sequence[Amount]) -> str:
    if isinstance(column, NumberColumn):
        return mix.numbers if repeats else mix.single_numbers
    by_kind = {PairColumn: mix.pairs, WordColumn: mix.words, KindColumn: mix.kinds}
    return by_kind.get(type(column), "")


@dataclass(frozen=True, eq=False)
class LayoutCandidate:
    space: InputSpace
    sizes: Sizes
    patterns: Mapping[Column, str]
    seed: int

    def make(self) -> ValidInput | None:
        tried = []
        for fills in self._fills():
            content = None if fills in tried else self.space.written(self.sizes, fills, self.seed)
            tried.append(fills)
            if content and not self.space.validation.refusal(content):
                return ValidInput(content, self._description())
        return None

    def divided(self, divisor: int) -> "LayoutCandidate | None":
        small = self.space.small
        smaller = {
            name: max(small[name], size // divisor) for name, size in self.sizes.items() if size > small[name]
        }
        return replace(self, sizes={**self.sizes, **smaller}) if smaller else None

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
            column: self.space.cheapest[column]._replace(pattern=name)
            for column, name in self.patterns.items()
        }

    def _description(self) -> str:
        sizes = " and ".join(str(self.sizes[name]) for name in self.space.sizes_in_use)
        patterns = ", ".join(dict.fromkeys(self.patterns.values()))
        return "; ".join(filter(None, (sizes and f"grown to {sizes}", patterns and f"values: {patterns}")))
