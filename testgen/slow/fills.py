"""The patterns that fill one list of an input: of numbers, of pairs of numbers, or of words.

Each table starts with its cheapest pattern, which suits probes.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from random import Random

NumberFill = Callable[[Random, int, int, int], Sequence[int]]
"""Gives so many numbers, from the low to the high bound."""
Edge = tuple[int, int]
PairFill = Callable[[Random, int, int, int], Sequence[Edge]]
WordFill = Callable[[Random, int, int, str], Sequence[str]]
"""Gives so many words of a length, in an alphabet."""


def _random(random: Random, count: int, low: int, high: int) -> list[int]:
    """Distinct where there is room, so that a rule against repeats rarely refuses them."""
    span = high - low + 1
    if 2 * count < span < 2**63:
        return random.sample(range(low, high + 1), count)
    return [low + random.getrandbits(80) % span for _ in range(count)]


def _ascending(_: Random, count: int, low: int, high: int) -> list[int]:
    return [low + (high - low) * index // max(1, count - 1) for index in range(count)]


def _zigzag(random: Random, count: int, low: int, high: int) -> list[int]:
    ascending = _ascending(random, count, low, high)
    return [ascending[~(index // 2) if index % 2 else index // 2] for index in range(count)]


def _peak(random: Random, count: int, low: int, high: int) -> list[int]:
    ascending = _ascending(random, count, low, high)
    return ascending[::2] + ascending[1::2][::-1]


def _prime(_: Random, count: int, low: int, high: int) -> list[int]:
    """Fermat's test is enough: a rare mistake only makes an easier input."""
    primes = (number for number in range(high, max(low, 3), -1) if pow(2, number - 1, number) == 1)
    return [next(primes, high)] * count


NUMBER_FILLS: dict[str, NumberFill] = {
    "lowest": lambda _, count, low, high: [low] * count,
    "counting up": lambda _, count, low, high: range(low, low + count),
    "highest": lambda _, count, low, high: [high] * count,
    "middle": lambda _, count, low, high: [(low + high + 1) // 2] * count,
    "prime": _prime,
    "random": _random,
    "shuffled": lambda random, count, low, high: random.sample(_ascending(random, count, low, high), count),
    "ascending": _ascending,
    "descending": lambda random, count, low, high: _ascending(random, count, low, high)[::-1],
    "near the top": lambda random, count, low, high: _random(random, count, high - (high - low) // 20, high),
    "few values": lambda random, count, low, high: random.choices(_ascending(random, 3, low, high), k=count),
    "zigzag": _zigzag,
    "peak": _peak,
    "random parents": lambda random, count, low, high: [
        low + random.randrange(index + 1) for index in range(count)
    ],
}
BOUNDLESS_FILLS = ("counting up", "random parents")
"""They go as high as the list is long, whatever the bound."""


def _take(edges: Iterator[Edge], count: int, low: int) -> list[Edge]:
    """Edges repeat only when there are no others."""
    found = list(itertools.islice(edges, count)) or [(low, low)]
    return list(itertools.islice(itertools.cycle(found), count))


def _path(_: Random, count: int, low: int, high: int) -> list[Edge]:
    """Further edges join near neighbours, so the graph stays long."""
    edges = ((a, a + step) for step in range(1, high - low + 1) for a in range(low, high - step + 1))
    return _take(edges, count, low)


def _star(_: Random, count: int, low: int, high: int) -> list[Edge]:
    return _take(((a, b) for a in range(low, high) for b in range(a + 1, high + 1)), count, low)


def _wide(_: Random, count: int, low: int, high: int) -> list[Edge]:
    edges = ((low + cut, high - lost + cut) for lost in range(high - low) for cut in range(lost + 1))
    return _take(edges, count, low)


def _random_pairs(random: Random, count: int, low: int, high: int) -> list[Edge]:
    """Without loops or repeats, the lower end first, and connected if there are enough."""
    span = high - low + 1
    if 3 * count > span * (span - 1) // 2:
        return random.sample(_path(random, count, low, high), count)
    tree = range(1, span if count >= span - 1 else 0)
    edges = {(low + int(random.random() * end), low + end) for end in tree}
    while len(edges) < count:
        a, b = low + random.getrandbits(80) % span, low + random.getrandbits(80) % span
        if a != b:
            edges.add((a, b) if a < b else (b, a))
    return random.sample(list(edges), count)


def _backwards(fill: PairFill) -> PairFill:
    return lambda *arguments: fill(*arguments)[::-1]


def _turned(fill: PairFill) -> PairFill:
    return lambda *arguments: [(b, a) for a, b in fill(*arguments)]


PAIR_FILLS: dict[str, PairFill] = {
    "widest": lambda _, count, low, high: [(low, high)] * count,
    "path": _path,
    "random": _random_pairs,
    "wide": _wide,
    "star": _star,
    "path backwards": _backwards(_path),
    "path turned": _turned(_path),
    "path turned and backwards": _turned(_backwards(_path)),
    "star turned": _turned(_star),
}


def _random_words(random: Random, count: int, length: int, letters: str) -> list[str]:
    text = "".join(random.choices(letters, k=count * length))
    return [text[index * length : (index + 1) * length] for index in range(count)]


def _common_start(_: Random, count: int, length: int, letters: str) -> list[str]:
    """Distinct words, if there are so many."""
    tail = min(length, count.bit_length())
    ends = itertools.islice(itertools.cycle(itertools.product(letters, repeat=tail)), count)
    return ["".join(end).rjust(length, letters[0]) for end in ends]


def _same(word: Callable[[int, str], str]) -> WordFill:
    return lambda _, count, length, letters: [word(length, letters * 2)] * count


WORD_FILLS: dict[str, WordFill] = {
    "one letter": _same(lambda length, letters: letters[0] * length),
    "common start": _common_start,
    "random": _random_words,
    "two letters": lambda random, count, length, letters: _random_words(random, count, length, letters[:2]),
    "another letter": _same(lambda length, letters: letters[1] * length),
    "odd last letter": _same(lambda length, letters: letters[1].rjust(length, letters[0])[:length]),
    "periodic": _same(lambda length, letters: (letters[:2] * length)[:length]),
    "two runs": _same(lambda length, letters: (letters[0] * (length // 2)).ljust(length, letters[1])),
}

KindFill = Callable[[Random, int, int], Sequence[int]]
"""Says, for so many lines, which of so many kinds each one is."""

KIND_FILLS: dict[str, KindFill] = {
    "in turn": lambda _, count, kinds: [index % kinds for index in range(count)],
    "random": lambda random, count, kinds: random.choices(range(kinds), k=count),
    "in phases": lambda _, count, kinds: [index * kinds // count for index in range(count)],
    "in phases backwards": lambda _, count, kinds: [
        ~index % count * kinds // count for index in range(count)
    ],
    "nearly all first": lambda _, count, kinds: [max(0, index - count + kinds) for index in range(count)],
    "nearly all last": lambda _, count, kinds: [min(index, kinds - 1) for index in range(count)],
}
