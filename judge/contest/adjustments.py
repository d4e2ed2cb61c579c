"""Scores that the grader set: recording them, and laying them over a gradebook."""

import re
import shlex
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from judge.base.blob import digest_of
from judge.base.errors import InputError
from judge.base.text import format_score, one_line
from judge.contest.cells import MISSING, UNDECIDED, Cell
from judge.contest.gradebook import Gradebook, Row
from judge.contest.identity import FoundRow, Register, StudentIdentity
from judge.contest.lookup import loose
from judge.contest.names import fold
from judge.jobs import codec
from judge.jobs.adjustments import Adjustment, AdjustmentEntry
from judge.model import Problem

_MOST_REASON_CHARACTERS = 1000


@dataclass(frozen=True)
class Basis:
    """What the grader saw when they set a score."""

    student: StudentIdentity
    work: str
    """A digest of all the attempts, or of the files that were not graded. Empty if there were neither."""
    score: Fraction | None
    max_score: Fraction | None


class PlacedAdjustment(NamedTuple):
    """An adjustment that is in force, and its place in the present gradebook."""

    entry: AdjustmentEntry
    basis: Basis
    row: Row | None
    problem: Problem | None
    is_guess: bool


def read_score(text: str) -> Fraction:
    """Three decimals are refused: `1,000` could be a thousand, and the reports show only two."""
    plain = unicodedata.normalize("NFKC", text).strip().replace(",", ".")
    if not re.fullmatch(r"[0-9]{1,15}(\.[0-9]{1,2})?|\.[0-9]{1,2}", plain):
        raise InputError(
            f"{text[:40]!r} is not a score of 0 or more with at most two decimals, such as 60 or 7.5"
        )
    return Fraction(plain)


def read_reason(text: str) -> str:
    reason = one_line(" ".join(text.split()))
    if all(unicodedata.category(character)[0] in "CZ" for character in text):
        raise InputError("it is blank; say why the score is adjusted")
    if len(reason) > _MOST_REASON_CHARACTERS:
        raise InputError(f"it may have at most {_MOST_REASON_CHARACTERS} characters")
    return reason


def standing_adjustments(book: Gradebook) -> list[PlacedAdjustment]:
    """The earliest first."""
    entries = [entry for entry in book.store.adjustments.entries() if entry.stands]
    register = Register(book.rows if entries else ())
    problems = {fold(problem.id): problem for problem in book.problems}
    by_label = {row.student.label: FoundRow(row) for row in book.rows}
    standing = []
    for entry in entries:
        basis = codec.loads(Basis, entry.basis, book.store.content)
        found = (
            by_label.get(entry.student) if book.snapshot.has_fixed_labels else register.find(basis.student)
        )
        row, is_guess = found or (None, False)
        standing.append(PlacedAdjustment(entry, basis, row, problems.get(fold(entry.problem)), is_guess))
    return standing


def adjustments_of(book: Gradebook, row: Row, problem: Problem) -> list[AdjustmentEntry]:
    return [each.entry for each in standing_adjustments(book) if each.row is row and each.problem is problem]


def unplaced_adjustments(book: Gradebook, student: str, problem: str) -> list[AdjustmentEntry]:
    """Those that were made under these names, and have no cell in this gradebook."""
    unplaced = (each.entry for each in standing_adjustments(book) if not (each.row and each.problem))
    wanted = loose(student), loose(problem)
    return [entry for entry in unplaced if (loose(entry.student), loose(entry.problem)) == wanted]


def set_score(book: Gradebook, row: Row, problem: Problem, score: Fraction, reason: str) -> Fraction:
    """Replaces any that was set before, and returns the score. `book` is as `make_gradebook` left it."""
    cell, maximum = row.cells[problem.id], book.policy.max_score(problem)
    if maximum is not None and format_score(maximum) == format_score(score):
        score = maximum  # 33.33 is how the reports show 100/3
    if maximum is not None and score > maximum:
        raise InputError(f"--score {format_score(score)}: {problem.id} is worth only {format_score(maximum)}")
    basis = Basis(Register(book.rows).identify(row), _work(cell), cell.score, maximum)
    book.store.adjustments.add(
        row.student.label,
        problem.id,
        score,
        reason=reason,
        basis=codec.dumps(basis, book.store.add_content),
        ending=adjustments_of(book, row, problem),
    )
    return score


def apply_adjustments(book: Gradebook) -> None:
    """Call it once, after `make_gradebook`."""
    notices = []
    adjusted: dict[str, dict[str, Cell]] = {}
    for entry, basis, row, problem, is_guess in reversed(standing_adjustments(book)):
        assert entry.score is not None
        adjustment = Adjustment(entry.score, entry.reason, entry.made_at)
        if row is None or problem is None:
            lack = f"{entry.problem} is not graded" if row else "no row is surely this student's"
            notices.append(_unplaced(entry, lack))
            continue
        label, cell, maximum = row.student.label, row.cells[problem.id], book.policy.max_score(problem)
        cells = adjusted.setdefault(label, {})
        subject = f"{label}, {problem.id}: the adjustment to {format_score(entry.score)}"
        if problem.id in cells:
            notices.append(f"{subject} is not used, as there is a later one; adjust again to settle which")
        elif maximum is not None and entry.score > maximum:
            cause = f"is not used, as the problem is worth {format_score(maximum)}"
            cells[problem.id] = _noted(cell, f"the adjustment to {format_score(entry.score)} {cause}")
            notices.append(f"{subject} {cause}; adjust again, or undo it")
        else:
            note = f"adjusted {from_to(cell, entry.score)}: {one_line(entry.reason)}"
            cells[problem.id] = replace(_noted(cell, note), score=entry.score, adjustment=adjustment)
            renaming = [f"it was made for {entry.student}, whose work this is"] * is_guess
            if doubts := [*renaming, *_changes(basis, cell, maximum)]:
                advice = "adjust again to confirm it, or undo it"
                notices.append(f"{subject} still counts, but {' and '.join(doubts)}; {advice}")
    book.adjustment_notices = notices[::-1]
    book.rows = [
        replace(row, cells={**row.cells, **changed}) if (changed := adjusted.get(row.student.label)) else row
        for row in book.rows
    ]


def from_to(cell: Cell, score: Fraction) -> str:
    """`from 40 to 60`, or only `to 60` where there was no score."""
    return f"from {format_score(cell.score)} " * (cell.score is not None) + f"to {format_score(score)}"


def _noted(cell: Cell, note: str) -> Cell:
    return replace(cell, note=f"{cell.note}, {note}" if cell.note else note)


def _unplaced(entry: AdjustmentEntry, cause: str) -> str:
    undoing = shlex.join(["judge", "adjust", "DIR", entry.student, entry.problem, "--undo"])
    subject = f"{entry.student}, {entry.problem}: the adjustment to {format_score(entry.score)}"
    return f"{subject} ({one_line(entry.reason)}) is not used, as {cause}; `{undoing}` drops it"


def _changes(basis: Basis, cell: Cell, maximum: Fraction | None) -> Iterator[str]:
    if (work := _work(cell)) != basis.work:
        change = "has changed" if work and basis.work else "has appeared" if work else "has gone"
        yield f"the work {change} since"
    if cell.score != basis.score:
        old, new = ("none" if score is None else format_score(score) for score in (basis.score, cell.score))
        yield f"the score under it went from {old} to {new}"
    if maximum != basis.max_score:
        yield f"the maximum went from {format_score(basis.max_score)} to {format_score(maximum)}"


def _work(cell: Cell) -> str:
    if cell.status in (MISSING, UNDECIDED):
        return cell.ungraded
    return digest_of(*(each.source for each in cell.attempts or [cell]))
