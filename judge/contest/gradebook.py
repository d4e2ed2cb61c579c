"""Every student's score for every problem: what the sheets, the pages and the terminal all show."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

from judge.base.blob import digest_of
from judge.base.errors import ExitStatus
from judge.base.text import as_number, one_line
from judge.contest.schedule import Grading, Schedule
from judge.contest.students import Cohort, Student
from judge.contest.wording import first_few
from judge.jobs.store import Score, Store
from judge.model import Problem, Program, Report, Verdict

MISSING = "missing"
UNDECIDED = "undecided"


class Mark(NamedTuple):
    """What the overviews need of one test."""

    verdict: Verdict
    score: int | float
    partial: bool


_shared_mark = cache(Mark)  # a contest has a million marks, but few different ones


@dataclass(frozen=True, slots=True)
class Cell:
    status: str
    """A verdict, MISSING, or UNDECIDED: the grader must say which file counts or whose it is, or mend it."""
    score: Fraction | None
    """None for JE and UNDECIDED, which must never pass for a zero."""
    note: str = ""
    """For the grader: the note of a JE may quote secret data."""
    file: str = ""
    grading: Grading | None = None
    marks: tuple[Mark | None, ...] = ()
    """For each of the problem's cases, if any was run."""
    source: str = ""
    """A digest of the text, whatever the file's name. Empty for a blank file."""
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Row:
    student: Student
    cells: Mapping[str, Cell]
    """By problem id."""

    @cached_property
    def total(self) -> Fraction | None:
        scores = [cell.score for cell in self.cells.values() if cell.score is not None]
        return sum(scores, Fraction(0)) if len(scores) == len(self.cells) else None

    @property
    def notes(self) -> list[str]:
        notes = [f"{problem}: {cell.note}" for problem, cell in self.cells.items() if cell.note]
        return [*notes, "late"] if self.student.late else notes


class Change(NamedTuple):
    student: str
    problem: str
    before: Fraction | None
    after: Fraction | None


@dataclass
class Gradebook:
    problems: Sequence[Problem]
    cohort: Cohort
    store: Store
    rows: list[Row] = field(default_factory=list)
    """In the order of the cohort."""
    toolchains: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """What each language was graded with."""

    def details(self, cell: Cell) -> tuple[Program, Report] | None:
        if cell.grading is None or cell.grading.result is None:
            return None
        return self.store.program(cell.grading.program), self.store.report(cell.grading.result)

    def cells(self) -> Iterator[tuple[str, str, Cell]]:
        """Each with its student and problem."""
        for row in self.rows:
            for problem, cell in row.cells.items():
                yield row.student.label, problem, cell

    @property
    def max_total(self) -> Fraction | None:
        maxima = [problem.secret.max_score for problem in self.problems]
        return None if None in maxima else sum(filter(None, maxima), Fraction(0))

    @property
    def notices(self) -> list[str]:
        mixed = [
            f"{language} was graded with different toolchains: {'; '.join(sorted(names))}"
            for language, names in self.toolchains.items()
            if len(names) > 1
        ]
        concerned = defaultdict(list)
        for student, problem, cell in self.cells():
            for notice in cell.notices:
                concerned[problem, notice].append(student)
        in_grading = (
            f"{problem} ({first_few(who)}): {notice}" for (problem, notice), who in concerned.items()
        )
        return [*self.cohort.notices, *mixed, *in_grading]

    @property
    def all_notices(self) -> list[str]:
        """With those of the problems, which the terminal shows before grading."""
        of_problems = (f"{each.id}: {notice}" for each in self.problems for notice in each.notices)
        return list(dict.fromkeys((*of_problems, *self.notices)))

    @property
    def exit_status(self) -> ExitStatus:
        statuses = {cell.status for _, _, cell in self.cells()}
        if Verdict.JE in statuses:
            return ExitStatus.JUDGE_ERROR
        return ExitStatus.FALLS_SHORT if UNDECIDED in statuses else ExitStatus.OK

    def changes(self) -> list[Change]:
        """The scores that differ from those of the last finished run, for the problems that it had."""
        before = self.store.scores()
        graded = {problem for _, problem in before}
        return [
            Change(student, problem, before.get((student, problem)), cell.score)
            for student, problem, cell in self.cells()
            if problem in graded and before.get((student, problem)) != cell.score
        ]

    def record(self) -> None:
        scores = (
            Score(student, problem, cell.score, cell.grading.result if cell.grading else None)
            for student, problem, cell in self.cells()
        )
        self.store.finish((problem.id for problem in self.problems), scores)


def make_gradebook(
    problems: Sequence[Problem], cohort: Cohort, schedule: Schedule, store: Store
) -> Gradebook:
    book = Gradebook(problems, cohort, store)
    for student in cohort.students:
        cells = {problem.id: _cell(book, schedule, student, problem) for problem in problems}
        book.rows.append(Row(student, cells))
    return book


def _cell(book: Gradebook, schedule: Schedule, student: Student, problem: Problem) -> Cell:
    place, work = (student.label, problem.id), student.work
    if doubt := work.doubts.get(problem.id) or schedule.unreadable.get(place):
        return Cell(UNDECIDED, None, doubt)
    if (grading := schedule.gradings.get(place)) is None:
        others = first_few(
            [skipped.file for skipped in sorted(work.skipped, key=lambda file: file.is_litter)]
        )
        return Cell(MISSING, Fraction(0), f"{MISSING} (not graded: {others})" if others else MISSING)
    file = work.submissions[problem.id].main.shown
    if grading.result is None:
        return Cell(Verdict.JE, None, "JE, no result came back", file)
    report = book.store.report(grading.result)
    if report.toolchain:
        book.toolchains[report.language].add(report.toolchain)
    score = None if report.verdict is Verdict.JE else report.score
    source = _source_digest(book.store.program(grading.program))
    marks = _marks(problem, report)
    return Cell(report.verdict, score, _note(report), file, grading, marks, source, report.notices)


def _note(report: Report) -> str:
    if report.verdict is Verdict.JE:
        causes = (f"{case.name}: {case.message}" for case in report.cases if case.verdict is Verdict.JE)
        return f"JE, {one_line(report.message or next(causes, 'judge error')):.300}"
    if report.verdict is not Verdict.CE:
        return ""
    is_forbidden = report.compile_log.startswith("this problem allows only")
    return f"CE, {one_line(report.compile_log):.300}" if is_forbidden else "CE, does not compile"


def _marks(problem: Problem, report: Report) -> tuple[Mark | None, ...]:
    marks = {
        case.name: _shared_mark(case.verdict, as_number(case.score), 0 < case.score < (case.max_score or 0))
        for case in report.cases
    }
    return () if report.verdict is Verdict.CE else tuple(marks.get(case.name) for case in problem.cases)


def _source_digest(program: Program) -> str:
    texts = sorted(content.strip() for content in program.files.values())
    return digest_of(*texts) if any(texts) else ""
