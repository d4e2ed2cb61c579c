"""From flagged pairs to groups of students."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from judge.base.text import natural_key
from judge.contest.similarity.findings import SimilarCluster, SimilarPair


def clusters_of(pairs: Sequence[SimilarPair]) -> tuple[SimilarCluster, ...]:
    """Both the pairs and the clusters are best first."""
    founders, groups = founders_of(pairs), defaultdict(list)
    for pair in pairs:
        groups[founders[pair.a.student]].append(pair)
    return tuple(SimilarCluster(_students(group), tuple(group)) for group in groups.values())


def founders_of(pairs: Iterable[SimilarPair]) -> dict[str, str]:
    """For each student in a pair, the one who stands for their cluster."""
    partners = defaultdict(list)
    for pair in pairs:
        partners[pair.a.student].append(pair.b.student)
        partners[pair.b.student].append(pair.a.student)
    founders: dict[str, str] = {}
    for founder in partners:
        waiting = [founder]
        while waiting:
            if (student := waiting.pop()) not in founders:
                founders[student] = founder
                waiting += partners[student]
    return founders


def most_telling(pairs: Sequence[SimilarPair], count: int) -> set[SimilarPair]:
    """Of pairs that are best first. Each student's best goes first, so that no large cluster takes all."""
    best: dict[str, SimilarPair] = {}
    for pair in pairs:
        best.setdefault(pair.a.student, pair)
        best.setdefault(pair.b.student, pair)
    firsts = [cluster.pairs[0] for cluster in clusters_of(pairs)]
    return set(list(dict.fromkeys((*firsts, *best.values(), *pairs)))[:count])


def _students(pairs: Iterable[SimilarPair]) -> tuple[str, ...]:
    return tuple(sorted({sent.student for pair in pairs for sent in (pair.a, pair.b)}, key=natural_key))
