"""How alike the programs of a class are, for one problem in one language."""

from array import array
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import repeat
from math import fsum
from typing import NamedTuple

from judge.contest.similarity.fingerprints import Fingerprints
from judge.contest.similarity.index import likely_pairs

ENOUGH_CODE = 120
"""In weighted runs of tokens. A smaller program must share as much as one of this size, to be flagged."""
_SHARE_OF_SHAPES, _SHARE_OF_USES, _SHARE_OF_TEXTS = 0.3, 0.6, 0.1
_WEIGHT_IN_THE_LARGEST_RING = 1 / 3


class WeightedRuns(NamedTuple):
    """One kind of one program's fingerprints."""

    total: float
    shared: Sequence[int]
    """Those that count, and that another student has too."""


class WeightedProgram(NamedTuple):
    shapes: WeightedRuns
    texts: WeightedRuns
    uses: WeightedRuns


class Overlap(NamedTuple):
    students: tuple[int, int]
    attempts: tuple[int, int]
    """Both are places in what `overlaps` was given."""
    score: float
    shares_enough: bool


def is_enough(runs: float, threshold: float) -> bool:
    """Whether two programs that share so many could be flagged."""
    return runs > 0 and runs >= threshold * ENOUGH_CODE


def weighted(fingerprints: Fingerprints, weights: Mapping[int, float]) -> WeightedProgram:
    def runs(kind: Collection[int]) -> WeightedRuns:
        return WeightedRuns(fsum(map(weights.get, kind, repeat(1.0))), array("q", filter(weights.get, kind)))

    return WeightedProgram(*map(runs, fingerprints))


def overlaps(
    students: Sequence[Sequence[WeightedProgram]], weights: Mapping[int, float], threshold: float
) -> Iterator[Overlap]:
    """Given each student's attempts, the pairs that reach the threshold, each with its closest attempts."""

    def in_common(ours: Sequence[int], theirs: Sequence[int]) -> list[float]:
        return list(map(weights.__getitem__, set(ours).intersection(theirs)))

    def share_in_common(ours: WeightedRuns, theirs: WeightedRuns) -> float:
        shared = in_common(ours.shared, theirs.shared)
        return fsum(shared) / min(ours.total, theirs.total) if shared else 0

    def closest(attempts: Sequence[WeightedProgram], theirs: Sequence[int]) -> int:
        if len(attempts) == 1:
            return 0
        sizes = (fsum(in_common(each.shapes.shared, theirs)) for each in attempts)
        return max((size, place) for place, size in enumerate(sizes))[1]

    shared = [array("q", {run for each in attempts for run in each.shapes.shared}) for attempts in students]
    for a, b in sorted(likely_pairs(shared, weights)):
        first = closest(students[a], shared[b])
        second = closest(students[b], students[a][first].shapes.shared)
        one, other = students[a][first], students[b][second]
        shapes = in_common(one.shapes.shared, other.shapes.shared)
        if not shapes:
            continue
        # Against the smaller of the two, so that padding a copy does not hide it.
        score = _SHARE_OF_SHAPES * fsum(shapes) / min(one.shapes.total, other.shapes.total)
        score += _SHARE_OF_USES * share_in_common(one.uses, other.uses)
        if score + _SHARE_OF_TEXTS < threshold:
            continue
        score += _SHARE_OF_TEXTS * share_in_common(one.texts, other.texts)
        if (score := round(score, 4)) >= threshold:
            yield Overlap((a, b), (first, second), score, is_enough(_evidence(shapes), threshold))


def _evidence(weights: Sequence[float]) -> float:
    """How much a pair shares, with its rarest run counted as 1, unless even that is common.

    Five who copy one program make all of it less rare, and must hide no better than two.
    """
    rarest = max(weights, default=0)
    return fsum(weights) / (rarest if rarest >= _WEIGHT_IN_THE_LARGEST_RING else 1)
