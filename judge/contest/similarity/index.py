"""Finds the pairs that are worth scoring, with a fixed amount of work for each student."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

SMALL_CLASS = 100
"""Up to this size, the index would save nothing."""
_PARTNERS = 15
_HOLDERS_KEPT = 30
"""All who share one program then meet its first holders, which is enough to join them in a cluster."""
_LOOKUPS = 2000


def likely_pairs(students: Sequence[Collection[int]], weights: Mapping[int, float]) -> set[tuple[int, int]]:
    """Given each student's shared fingerprints, pairs of their places, the lesser first."""
    if len(students) <= SMALL_CLASS:
        return set(combinations(range(len(students)), 2))
    holders = defaultdict[int, list[int]](list)
    for student, fingerprints in enumerate(students):
        for fingerprint in fingerprints:
            if len(known := holders[fingerprint]) < _HOLDERS_KEPT:
                known.append(student)
    pairs = set()
    for student, fingerprints in enumerate(students):
        votes, lookups = defaultdict[int, float](float), 0
        for fingerprint in sorted(fingerprints, key=weights.__getitem__, reverse=True):
            weight, known = weights[fingerprint], holders[fingerprint]
            for other in known:
                votes[other] += weight
            if (lookups := lookups + len(known)) > _LOOKUPS:
                break
        votes.pop(student, None)
        for other in heapq.nlargest(_PARTNERS, votes, key=votes.__getitem__):
            pairs.add((min(student, other), max(student, other)))
    return pairs
