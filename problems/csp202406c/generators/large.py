"""Tests 17-20. Nearly every merge touches one giant word, so rescanning that word is far too slow.

A right solution's time follows the occurrences that it merges, and those are kept few. The giant word has
frequency 1 and is mostly *filler*: letters that no other word has, whose pairs are too light to be chosen.
The merges happen in a few heavy words of `total` letters, and in their pieces, which are strewn over the
giant one. Each merged occurrence removes a token, so there are fewer than 2 * `total` of them there.
"""

from collections.abc import Sequence
from itertools import accumulate
from string import ascii_lowercase as LETTERS

from layout import MOST_FREQUENCY, MOST_LETTERS, lay_out

from testgen.toolkit import Random, run

MOST_N, MOST_M = 10_000, 5000
PIECE = 100
"""The mean length of a piece. A cut takes 1 from a pair's weight, so the giant word decides ties."""
HEAVY = 2500
"""The least frequency of a heavy word. A pair of filler weighs about 1300 at most: its length / 13 ** 2."""


def cut(text: str, lengths: list[int]) -> list[str]:
    return [text[end - length : end] for length, end in zip(lengths, accumulate(lengths), strict=True)]


def giant_word(random: Random, heavy: str, length: int, filler: list[str]) -> str:
    """Pieces of `heavy` in random order, each after a stretch of filler."""
    count = len(heavy) // PIECE
    pieces = random.shuffled(cut(heavy, random.partition(len(heavy), count)))
    stretches = random.partition(length - len(heavy), count)
    return "".join(random.string(n, filler) + piece for n, piece in zip(stretches, pieces, strict=True))


def with_giant_word(random: Random, heavy: list[str], others: Sequence[tuple[str, int]] = ()) -> str:
    """The words, and a giant one with pieces of the heavy texts. Both totals reach their limits."""
    spare_frequency = MOST_FREQUENCY - 1 - sum(frequency for _, frequency in others)
    words = [*zip(heavy, random.partition(spare_frequency, len(heavy), low=HEAVY), strict=True), *others]
    used = "".join(text for text, _ in words)
    filler = [letter for letter in LETTERS if letter not in used]
    giant = giant_word(random, "".join(heavy), MOST_LETTERS - len(used), filler)
    return lay_out(random.shuffled([*words, (giant, 1)]), MOST_M)


def most_words(random: Random, total: int, n: int) -> str:
    """Beside `n` heavy words, thousands of short and light ones decide between pairs that would tie."""
    alphabet = random.sample(LETTERS, 13)
    heavy = [random.string(length, alphabet) for length in random.partition(total, n)]
    lengths = random.integers(MOST_N - n - 1, 1, 3)
    light = [(random.string(length, alphabet), random.integer(1, 9)) for length in lengths]
    return with_giant_word(random, heavy, light)


def uniform(random: Random, total: int, n: int, letters: int) -> str:
    alphabet = random.sample(LETTERS, letters)
    return with_giant_word(random, [random.string(length, alphabet) for length in random.partition(total, n)])


def long_tokens(random: Random, total: int, longest: int, phrase: int) -> str:
    """A word made of beginnings of one phrase ends as one token of `longest` letters, early on."""
    alphabet = random.sample(LETTERS, 13)
    source = random.string(phrase, alphabet)
    text = random.choice(alphabet) * 4400  # its pair weighs just over 2 ** 32
    while len(text) < longest:
        text += source[: random.integer(1, phrase)]
    repetitive = text[:longest], MOST_FREQUENCY - 1 - HEAVY
    return with_giant_word(random, [random.string(total, alphabet)], [repetitive])


if __name__ == "__main__":
    run(most_words, uniform, long_tokens)
