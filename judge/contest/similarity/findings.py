"""What the search for similar sources found, as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class SentProgram:
    student: str
    file: str
    """Its path within the submissions."""
    key: str
    """What its contents are loaded by."""


@dataclass(frozen=True, slots=True)
class Span:
    """In bytes of a program's files, joined."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Passage:
    """Tokens that two programs have in the same order. Comments and dead code part the spans."""

    in_a: tuple[Span, ...]
    in_b: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class SimilarPair:
    a: SentProgram
    b: SentProgram
    score: float
    passages: tuple[Passage, ...] = ()
    """In the order of `a`. Only the pairs that get a page have them."""


@dataclass(frozen=True)
class SimilarCluster:
    """Students who are joined by a chain of flagged pairs."""

    students: tuple[str, ...]
    pairs: tuple[SimilarPair, ...]
    """Best first."""

    @property
    def score(self) -> float:
        return self.pairs[0].score


@dataclass(frozen=True)
class ProblemFindings:
    problem: str
    compared: int
    """The number of students."""
    too_short: int
    """Those of them who have too little code of their own to be flagged."""
    clusters: tuple[SimilarCluster, ...] = ()
    widespread: tuple[tuple[str, ...], ...] = ()
    """The students of each long program that was discounted whole, because so many sent it."""
    notices: tuple[str, ...] = ()
    identical: tuple[tuple[SentProgram, ...], ...] = ()
    """The groups that sent the very same files, but are in no one cluster and not widespread."""
    alone: int = 0
    """Those compared who have enough code, but in a language that nobody else wrote in."""
    left_out: int = 0
    """The students who sent something, and are not among those compared."""
    failure: str = ""
    """Why the search did not get to its end, if it did not."""

    @property
    def untold(self) -> int:
        """The students of whom a copy could have gone unseen."""
        return self.too_short + self.alone + self.left_out

    @property
    def is_too_short(self) -> bool:
        return self.compared > 1 and 2 * self.too_short > self.compared


@dataclass(frozen=True)
class Similarities:
    threshold: float
    problems: tuple[ProblemFindings, ...]
    notices: tuple[str, ...] = ()
    """With those of the problems."""

    def clusters(self) -> list[tuple[int, str, SimilarCluster]]:
        """Best first, each with its number and its problem."""
        found = [(each.problem, cluster) for each in self.problems for cluster in each.clusters]
        found.sort(key=lambda entry: -entry[1].score)
        return [(number, *entry) for number, entry in enumerate(found, 1)]

    def pairs(self) -> list[tuple[int, str, SimilarPair]]:
        """Best first, each with its cluster's number and its problem."""
        found = [(number, problem, pair) for number, problem, each in self.clusters() for pair in each.pairs]
        return sorted(found, key=lambda entry: -entry[2].score)

    def cluster_numbers(self) -> dict[tuple[str, str], int]:
        """By student and problem."""
        return {(who, problem): number for number, problem, each in self.clusters() for who in each.students}
