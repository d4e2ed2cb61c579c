"""The programs that a class sent for one problem in one family of languages, weighed against each other."""

from collections import defaultdict
from collections.abc import Mapping

from judge.contest.similarity.clusters import founders_of
from judge.contest.similarity.findings import SentProgram, SimilarPair
from judge.contest.similarity.fingerprints import Fingerprints, weigh
from judge.contest.similarity.scoring import is_enough, overlaps, weighted

Attempts = Mapping[str, Mapping[SentProgram, Fingerprints]]
"""By student."""
_FEWEST_OF_A_WIDESPREAD_PROGRAM = 3


class ClassComparison:
    def __init__(self, students: Attempts, handed_out: set[int], threshold: float) -> None:
        self._students, self._handed_out, self._threshold = students, handed_out, threshold
        self.weights = weigh([attempts.values() for attempts in students.values()], handed_out)
        programs = [[weighted(each, self.weights) for each in sent.values()] for sent in students.values()]
        sent = [list(attempts) for attempts in students.values()]
        found = {
            SimilarPair(sent[a][first], sent[b][second], score): shares_enough
            for (a, b), (first, second), score, shares_enough in overlaps(programs, self.weights, threshold)
        }
        # One that shares too little joins no students, but it is listed if others have joined them.
        founders = founders_of(pair for pair, shares_enough in found.items() if shares_enough)
        self.pairs = [
            pair
            for pair in found
            if founders.get(pair.a.student, pair.a.student) == founders.get(pair.b.student)
        ]
        self.long_enough = founders.keys() | {
            student
            for student, attempts in zip(students, programs, strict=True)
            if any(is_enough(each.shapes.total, threshold) for each in attempts)
        }
        """The students who are flagged, or of whom an exact copy would be."""

    def widespread(self) -> list[tuple[str, ...]]:
        """Those who would be flagged, were they fewer. A leaked solution looks just like a starter."""
        senders = defaultdict[frozenset[int], dict[str, None]](dict)
        for student, attempts in self._students.items():
            for fingerprints in () if student in self.long_enough else attempts.values():
                own = frozenset(fingerprints.shapes) - self._handed_out
                if is_enough(len(own), self._threshold):
                    senders[own][student] = None
        fewest = max(_FEWEST_OF_A_WIDESPREAD_PROGRAM, len(self._students) / 4)
        return [tuple(students) for students in senders.values() if len(students) >= fewest]
