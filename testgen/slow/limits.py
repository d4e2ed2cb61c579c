"""Finds a problem's limits by asking its validator. Large probes are dear, so it asks about round numbers."""

import itertools
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from testgen.slow.validation import Refusal

Key = TypeVar("Key", bound=Hashable)

_STRIDES = (10, 100, 1000, 10**4, 10**5, 200_000, 500_000, 10**6, 3 * 10**6, 10**9, 10**12, 10**18, 2**64)
_TYPE_LIMITS = {2**31 - 1, 2**32 - 1, 2**63 - 1}
"""A validator that stops there, and does not say so, may only have read the number into a C integer."""
_ROUND = sorted(
    {tenths * 10**power for tenths in (10, 15, 20, 25, 30, 40, 50, 60, 80) for power in range(19)}
    | {2**30, *_TYPE_LIMITS}
)
_EXACT_BELOW = 300
"""Probes with such small numbers are cheap enough to try every one."""
_NUMBER = re.compile(r"\d{1,20}")


def highest(good: int, probe: Callable[[int], Refusal | None], ceiling: int | None = None) -> int | None:
    """The highest number from `good` up that the probe accepts. None if no stated limit is found.

    A `ceiling` is known to be the limit under easier conditions.
    """
    strides = [stride for stride in _STRIDES if stride > good]
    if ceiling is not None:
        # Other numbers are at their limits, so every probe is large, and there is often no room at all.
        strides = sorted({min(stride, ceiling) for stride in (2 * good, *strides[1::2], ceiling)} - {good})
    for bad in strides:
        if refusal := probe(bad):
            break
        good = bad
    else:
        return None if ceiling is None else good
    while True:
        # Most complaints name the limit.
        named = [int(number) for number in _NUMBER.findall(refusal.text)] if refusal.is_by_rule else []
        between = [number for number in _ROUND if good < number < bad]
        hints = [number for number in named if number in between]
        if good in named and good in _ROUND and not hints:
            return good
        if hints:
            guess = max(hints)
        elif between:
            guess = between[len(between) // 2 if good not in _STRIDES else 0]
        elif bad <= _EXACT_BELOW and bad - good > 1:
            guess = (good + bad) // 2 if good not in _ROUND else good + 1
        else:
            break
        if again := probe(guess):
            bad, refusal = guess, again
        else:
            good = guess
    odd = max((number for number in named if good < number < bad), default=None)
    if odd is not None and not probe(odd):
        return odd
    if not refusal.is_by_rule or (good in _TYPE_LIMITS and probe(good + 1)):
        return None
    return good


class Growth(Generic[Key]):
    """Raises several numbers that may limit each other, such as n and m, or T and the sum of n."""

    def __init__(
        self, start: Mapping[Key, int], probe: Callable[[Mapping[Key, int]], Refusal | None]
    ) -> None:
        self._start, self._probe = dict(start), probe
        self.lacks_shared_limit = False
        """No rule stopped some numbers from rising together, until the input was too large."""

    def limits(self, keys: Sequence[Key]) -> dict[Key, int | None]:
        """How high each gets while the others are low. None for those that the validator does not limit."""
        found = {key: self._highest(self._start, [key]) for key in keys}
        # A graph's edges and vertices stop each other at once, unless they rise together.
        low = {key: limit for key, limit in found.items() if limit is not None and limit < 1000}
        for one, other in itertools.permutations(self._start, 2):
            if one not in low or found[one] != low[one] or found.get(other, 0) is None:
                continue
            both = 2 * max(low[one], self._start[other], 5)
            values = {**self._start, one: both, other: both}
            if not self._probe(values) and (top := self._highest(values, [one, other])):
                values |= {one: top, other: top}
                for key in (one, other):
                    found[key] = max(self._highest(values, [key]) or top, found.get(key) or 0)
        return found

    def largest_values(self, limits: Mapping[Key, int]) -> Iterator[dict[Key, int]]:
        """Accepted values of which none can rise. If not all fit at once, each goes first in turn."""
        if not self._probe({**self._start, **limits}):
            yield {**self._start, **limits}
            return
        keys = sorted(limits, key=lambda key: -limits[key])
        seen = []
        for first in (keys[:1], keys, *([key] for key in keys[1:])):
            values = dict(self._start)
            for rising in (first, *([key] for key in keys if [key] != first)):
                values = self._raised(values, rising, limits)
            if values not in seen:
                seen.append(values)
                yield values

    def _highest(self, values: Mapping[Key, int], keys: Sequence[Key]) -> int | None:
        return highest(values[keys[0]], lambda number: self._probe({**values, **dict.fromkeys(keys, number)}))

    def _raised(
        self, values: Mapping[Key, int], keys: Sequence[Key], limits: Mapping[Key, int]
    ) -> dict[Key, int]:
        def at(number: int) -> dict[Key, int]:
            return {**values, **{key: max(values[key], min(number, limits[key])) for key in keys}}

        low, ceiling = min(values[key] for key in keys), max(limits[key] for key in keys)
        top = highest(low, lambda number: self._probe(at(number)), ceiling)
        # The statement probably limits their sum, so an input in between might break it.
        self.lacks_shared_limit |= top is None
        return at(top or low)
