"""Tests 9-16. Thousands of tokens remain to the last round, so recounting them is far too slow.

Rescanning the words that a merge touches is quick: either they are short, or the rounds are few.
"""

from string import ascii_lowercase as LETTERS

from layout import MOST_FREQUENCY, MOST_LETTERS, lay_out

from reference.authoring import traps
from testgen.toolkit import Random, run

MIDDLE_N, MIDDLE_M = 2000, 2500


def weighed(random: Random, texts: list[str], m: int) -> str:
    """The texts in random order, with frequencies that add up to the limit."""
    frequencies = random.partition(MOST_FREQUENCY, len(texts))
    return lay_out(zip(random.shuffled(texts), frequencies, strict=True), m)


def middle_lengths(random: Random, total: int, n: int = MIDDLE_N) -> list[int]:
    return random.partition(total, n, high=2 * total // n)


def prose(random: Random, total: int) -> str:
    return weighed(random, traps.prose(random, middle_lengths(random, total), LETTERS), MIDDLE_M)


def uniform(random: Random, total: int, letters: int) -> str:
    alphabet = random.sample(LETTERS, letters)
    return weighed(random, [random.string(n, alphabet) for n in middle_lengths(random, total)], MIDDLE_M)


def all_ties(random: Random, total: int, letters: int) -> str:
    alphabet = random.sample(LETTERS, letters)
    return lay_out([(random.string(n, alphabet), 1) for n in middle_lengths(random, total)], MIDDLE_M)


def repeated_words(random: Random, total: int) -> str:
    texts = [random.string(n) for n in middle_lengths(random, total, n=MIDDLE_N * 3 // 4)]
    return weighed(random, texts + random.choices(texts, MIDDLE_N - len(texts)), MIDDLE_M)


def runs(random: Random, total: int) -> str:
    """Runs of one letter and of two, where occurrences overlap and touch."""

    def text(length: int) -> str:
        stretches = (random.string(random.integer(1, 2)) * random.integer(1, 5) for _ in range(length))
        return "".join(stretches)[:length]

    return weighed(random, [text(n) for n in middle_lengths(random, total)], MIDDLE_M)


def self_similar(random: Random, total: int) -> str:
    """All-a, Fibonacci and Thue-Morse words collapse in a few merges, so random words keep up the load."""
    a, b = random.sample(LETTERS, 2)
    shorter, fibonacci, thue_morse = a, a + b, a
    while len(fibonacci) < 4000:
        shorter, fibonacci = fibonacci, fibonacci + shorter
    while len(thue_morse) < 4000:
        thue_morse += thue_morse.translate(str.maketrans(a + b, b + a))
    regular = [(a * 4095, 100_000), (fibonacci, 100_000), (thue_morse, 100_000)]
    noise = [(random.string(n), random.integer(1, 99)) for n in middle_lengths(random, total, MIDDLE_N - 3)]
    return lay_out(random.shuffled(regular + noise), MIDDLE_M)


def skewed_frequencies(random: Random, total: int) -> str:
    """Frequencies fall as 1/rank: common words become single tokens before the rest have begun."""
    lengths = middle_lengths(random, total)
    words = [(random.string(n), 120_000 // rank) for rank, n in enumerate(lengths, 1)]
    return lay_out(random.shuffled(words), MIDDLE_M)


def longest_word(random: Random, m: int) -> str:
    """Every round merges about 400 occurrences, so `m` must be small."""
    return weighed(random, [random.string(MOST_LETTERS)], m)


if __name__ == "__main__":
    run(prose, longest_word, uniform, all_ties, repeated_words, runs, self_similar, skewed_frequencies)
