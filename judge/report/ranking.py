"""What the gradebook says of the class as a whole: ranks, the spread of scores, and pass rates."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from judge.contest.gradebook import Gradebook, Row
from judge.model import Problem, Verdict

BANDS = 10


class Band(NamedTuple):
    low: Fraction
    high: Fraction
    students: int


class PassRate(NamedTuple):
    case: str
    passed: int
    tried: int

    @property
    def share(self) -> float:
        return self.passed / (self.tried or 1)

    @property
    def percent(self) -> int:
        """Only all is 100, and only none is 0."""
        return min(max(round(100 * self.share), 1), 99) if 0 < self.share < 1 else int(100 * self.share)


def ranked(book: Gradebook) -> list[tuple[int | None, Row]]:
    """Best first. Equal totals share a rank (1, 1, 3). Rows without a total come last, and have none."""
    ranks = _ranks(book.rows)
    pairs = [(ranks.get(row.student.label), row) for row in book.rows]
    return sorted(pairs, key=lambda pair: pair[0] or len(pairs) + 1)


def group_ranks(book: Gradebook) -> dict[str, int]:
    """By student, the rank within their group, for those who have both a group and a total."""
    groups = defaultdict(list)
    for row in book.rows:
        if row.student.group:
            groups[row.student.group].append(row)
    return {student: rank for rows in groups.values() for student, rank in _ranks(rows).items()}


def _ranks(rows: Sequence[Row]) -> dict[str, int]:
    """Totals are compared exactly, never as they are shown."""
    totals = {row.student.label: row.total for row in rows if row.total is not None}
    places: dict[Fraction, int] = {}
    for place, total in enumerate(sorted(totals.values(), reverse=True), 1):
        places.setdefault(total, place)
    return {student: places[total] for student, total in totals.items()}


def has_raw_totals(book: Gradebook) -> bool:
    """Whether a penalty or an adjustment changed any total."""
    return any(row.raw_total != row.total for row in book.rows)


def distribution(book: Gradebook) -> list[Band]:
    """Each band holds its lower end, and the last one the full score too."""
    totals = [row.total for row in book.rows if row.total is not None]
    width = (book.max_total or max(totals, default=Fraction(0)) or Fraction(1)) / BANDS
    counts = [0] * BANDS
    for total in totals:
        counts[max(0, min(total // width, BANDS - 1))] += 1
    return [Band(index * width, (index + 1) * width, count) for index, count in enumerate(counts)]


def pass_rates(book: Gradebook, problem: Problem) -> list[PassRate]:
    """Among the submissions that compiled. A skipped test counts as failed, and a JE does not count."""
    passed, tried = [0] * len(problem.cases), [0] * len(problem.cases)
    for row in book.rows:
        for index, mark in enumerate(row.cells[problem.id].marks):
            if mark and mark.verdict is not Verdict.JE:
                tried[index] += 1
                passed[index] += mark.verdict is Verdict.AC and not mark.partial
    return list(map(PassRate, (case.name for case in problem.cases), passed, tried))
