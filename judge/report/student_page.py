"""The page to hand back to a student. Its points are the contest's, so they add up to the student's total."""

from fractions import Fraction
from typing import NamedTuple

from judge.contest.cells import Cell
from judge.contest.gradebook import Gradebook, Row
from judge.model import Problem, Program, Report
from judge.report.labels import rules_in_force, shown_status, status_beside
from judge.report.outline import outline
from judge.report.pages import render
from judge.report.shown_lines import ShownLine, ShownLines


class ShownAttempt(NamedTuple):
    cell: Cell
    status: str
    counts: bool
    program: Program | None = None
    report: Report | None = None
    lines: tuple[ShownLine, ...] = ()


class StudentPages:
    def __init__(self, book: Gradebook) -> None:
        self._book = book
        self._rules = rules_in_force(book.snapshot)
        self._lines = {
            problem.id: ShownLines(problem, book.policy.scale(problem), show_secret=book.snapshot.show_secret)
            for problem in book.problems
        }
        self._problem_rules = {
            problem.id: next(part.rule for part in outline(problem) if part.depth == 0)
            for problem in book.problems
        }

    def page(self, row: Row) -> bytes:
        book, sections = self._book, []
        for problem in book.problems:
            cell, most = row.cells[problem.id], book.policy.max_score(problem)
            attempts = [
                self._attempt(problem, each, most, counts=each.attempt is cell.attempt)
                for each in cell.attempts or [cell]
                if each.attempt
            ]
            sections.append((problem, cell, shown_status(cell, most), most, attempts))
        return render(
            "student.html",
            snapshot=book.snapshot,
            rules=self._rules,
            problem_rules=self._problem_rules,
            row=row,
            max_total=book.max_total,
            sections=sections,
        )

    def _attempt(self, problem: Problem, cell: Cell, most: Fraction | None, counts: bool) -> ShownAttempt:
        attempt = ShownAttempt(cell, status_beside(cell.status, cell.raw_score, most), counts)
        if (details := self._book.details(cell)) is None:
            return attempt
        program, report = details
        lines = tuple(self._lines[problem.id].of(report)) if cell.marks else ()
        return attempt._replace(program=program, report=report, lines=lines)
