"""Short runs of tokens as numbers, and how much it tells that two students share one."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from judge.contest.similarity.tokens import NAME, Token, read_tokens

SHAPE_RUN, TEXT_RUN = 8, 3
_AROUND_A_USE, _EARLIER_USES = 3, 5
NEGLIGIBLE = 0.035
"""What half of any class shares weighs less."""
_SMALLEST_CLASS = 8
"""In a smaller one, two or three students are not yet much of the class."""


class Fingerprints(NamedTuple):
    """Of one program, each once."""

    shapes: Collection[int]
    """Of runs without their names and literals, which survive a renaming."""
    texts: Collection[int]
    """Of shorter runs as they were written, which tell a copy from the same idea."""
    uses: Collection[int]
    """Of two places where one name is used. They follow a variable past the statements between them."""


def read_fingerprints(files: Sequence[bytes], family: str, *, with_unused: bool = False) -> Fingerprints:
    tokens = read_tokens(files, family, with_unused=with_unused)
    texts = _runs([token.text for token in tokens], TEXT_RUN)
    return Fingerprints(*(array("q", set(kind)) for kind in (shape_runs(tokens), texts, _uses(tokens))))


def shape_runs(tokens: Sequence[Token]) -> list[int]:
    """The fingerprint of the run that starts at each token."""
    return _runs([token.shape for token in tokens], SHAPE_RUN)


def _uses(tokens: Sequence[Token]) -> Iterator[int]:
    """Each use of a name with each of the last few, in either order. A use is the shapes around it.

    In `s = 0; n = 5; s += n`, the first and third statements make a pair for `s`, whatever it is called.
    """
    margin = [b""] * _AROUND_A_USE
    places = _runs([*margin, *(token.shape for token in tokens), *margin], 2 * _AROUND_A_USE + 1)
    earlier = defaultdict[bytes, list[int]](list)
    for token, place in zip(tokens, places, strict=True):
        if token.shape == NAME:
            for other in earlier[token.text][-_EARLIER_USES:]:
                yield hash((place, other) if place < other else (other, place))
            earlier[token.text].append(place)


def _runs(words: Sequence[bytes], length: int) -> list[int]:
    numbers = list(map(crc32, words))  # Unlike that of bytes, the hash of numbers is the same in every run.
    return list(map(hash, zip(*(numbers[skipped:] for skipped in range(length)), strict=False)))


def weigh(students: Collection[Iterable[Fingerprints]], handed_out: Iterable[int]) -> dict[int, float]:
    """The weight of each fingerprint that is handed out or that several students have. Any other weighs 1."""
    holders: Counter[int] = Counter()
    for attempts in students:
        holders.update(set(chain.from_iterable(chain.from_iterable(attempts))))
    by_count = {count: rarity(count, len(students)) for count in set(holders.values()) - {1}}
    weights = {fingerprint: by_count[count] for fingerprint, count in holders.items() if count > 1}
    return weights | dict.fromkeys(handed_out, 0.0)


def rarity(holders: int, students: int) -> float:
    """1 for what only a pair has, and less with each further holder.

    From a quarter of the class to a half, it fades to next to nothing. That rest never flags a pair of usual
    size, but still ranks the pairs of a class in which most have copied.
    """
    others, students = holders - 1, max(students, _SMALLEST_CLASS)
    fading = min(1, max(0.1, 2 - 4 * others / students))
    return fading * (1 - math.log(others) / math.log(students))
