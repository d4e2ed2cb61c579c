"""What `judge grade` prints."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from fractions import Fraction
from pathlib import Path

from judge.base.console import print_notices, show_progress, tell
from judge.base.text import count_of, format_score, table
from judge.contest.cells import UNDECIDED, Cell
from judge.contest.common_failures import common_failures
from judge.contest.gradebook import Change, Gradebook
from judge.contest.schedule import Schedule
from judge.contest.students import Cohort
from judge.contest.work import UNDECIDED_OUTPUT
from judge.model import OUTPUTS, Verdict
from judge.report.labels import added_name, shown_status
from judge.report.ranking import ranked
from judge.report.similar_text import remarks_on, tally
from judge.report.terminal import paint

_MOST_ROWS = 200
_MOST_WARNINGS = 20


def follow(schedule: Schedule) -> None:
    """Run the schedule, and show how far it has come."""
    gradings = [grading for attempts in schedule.gradings.values() for grading in attempts]
    waiting = sum(grading.result is None for grading in gradings)
    pending, done = len(schedule.pending), len(gradings) - waiting
    copies = f" ({pending} different)" if pending < waiting else ""
    tell(f"{count_of(waiting, 'submission')} to grade{copies}, {done} already graded")
    if not pending:
        return
    verdicts: Counter[str] = Counter()
    with show_progress("grading", pending) as advance:
        for outcome in schedule.run():
            verdicts[outcome.report.verdict] += 1
            advance(", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))


def matching(cohort: Cohort, problems: Sequence[str]) -> str:
    """For --dry-run: the fate of every file."""
    rows = []
    has_groups = any(student.group for student in cohort.students)
    for student in cohort.students:
        person, work = student.person, student.work
        roster = [f"{person.id} {person.name}".strip() if person else ""] * cohort.has_roster
        who = [student.label, *[student.group] * has_groups, *roster]
        for problem in problems:
            if problem in work.doubts or problem not in work.attempts:
                rows.append([*who, problem, f"({work.doubts.get(problem, 'missing')})", ""])
                continue
            for found in work.attempts[problem]:
                files = " + ".join([found.main.shown, *found.others])
                if found.language == OUTPUTS:
                    files = f"{found.main.shown} ({count_of(len(found.others), 'file')})"
                rows.append([*who, problem, files + " (late)" * found.late, found.language])
    headings = ["student", *["group"] * has_groups, *["on the roster"] * cohort.has_roster]
    text = table(rows, [*headings, "problem", "file", "language"])
    if skipped := cohort.skipped:
        text += "\n\n" + table(map(astuple, skipped), ["not graded", "reason"])
    return text


def ranking(book: Gradebook) -> str:
    names = any(map(added_name, book.snapshot.entrants))
    groups = book.has_groups
    rows = [
        [
            str(rank or ""),
            row.student.label,
            *[row.student.person.name if row.student.person else ""] * names,
            *[row.student.group] * groups,
            *(_cell(row.cells[each.id], book.policy.max_score(each)) for each in book.problems),
            _score(row.total),
        ]
        for rank, row in ranked(book)[:_MOST_ROWS]
    ]
    headings = [
        "rank",
        "student",
        *["name"] * names,
        *["group"] * groups,
        *(problem.id for problem in book.problems),
        "total",
    ]
    text = table(rows, headings, right=[0, *range(2 + names + groups, len(headings))])
    hidden = len(book.rows) - len(rows)
    return f"{text}\n... and {hidden} more in gradebook.csv" if hidden else text


def changes(changed: Sequence[Change]) -> str:
    rows = [
        [student, problem, f"{_score(before)} -> {_score(after)}"]
        for student, problem, before, after in changed
    ]
    return f"{count_of(len(changed), 'score')} changed:\n" + table(rows, ["student", "problem", "score"])


def tell_findings(book: Gradebook, cohort: Cohort, folder: Path, remarks: Sequence[str]) -> None:
    """What the grader should look at, with the gravest last, where it stays on the screen."""
    notable = cohort.worth_a_look(len(book.problems))
    if harmless := len(cohort.skipped) - len(notable):
        tell(f"{count_of(harmless, 'other file')} not needed: see not-graded.csv")
    notable = [each for each in notable if each.reason != UNDECIDED_OUTPUT]  # Their cell is listed below.
    _tell_some((f"not graded: {each.file}: {each.reason}" for each in notable), "not-graded.csv")
    print_notices(_first_of(book.notices, "index.html"))
    print_notices(_first_of(_added_flags(book), "the problems' settings"))
    similar = book.similarities
    print_notices(_first_of(similar.notices, "index.html"))
    for remark in remarks_on(similar):
        tell(remark)
    if similar.clusters():
        tell(f"{tally(similar)}: see index.html")
    tell(f"reports: {folder / 'index.html'}, gradebook.csv, gradebook.xlsx, and students/ to hand back")
    for line in (*remarks, *_common_failures(book)):
        tell(line)
    for status, advice in (
        (UNDECIDED, "NO SCORE for {}: settle what is listed, and run the same command again"),
        (Verdict.JE, "JUDGE ERROR for {}, left without a score: the same command tries them again"),
    ):
        lines = [
            f"  {who}, {problem}: {cell.note}"
            for who, problem, cell in book.cells()
            if cell.status == status and cell.score is None
        ]
        if lines:
            tell(advice.format(count_of(len(lines), "submission")))
            _tell_some(lines, "index.html")


def _added_flags(book: Gradebook) -> Iterator[str]:
    """A received problem has those of its owner's template, such as -DLOCAL, and they can change scores."""
    for problem in book.problems:
        own = problem.build_settings.flags
        if flags := "; ".join(f"{language}: {shlex.join(words)}" for language, words in own.items()):
            yield f"{problem.id}: submissions are built with added flags ({flags})"


def _common_failures(book: Gradebook) -> Iterator[str]:
    for problem in book.problems:
        attempts = [cell.attempt for row in book.rows if (cell := row.cells[problem.id]).attempt]
        results = (attempt.result for attempt in attempts if attempt.result is not None)
        yield from common_failures(problem, map(book.store.report, results))


def _tell_some(lines: Iterable[str], where: str) -> None:
    for line in _first_of(lines, where):
        tell(line)


def _first_of(lines: Iterable[str], where: str) -> list[str]:
    lines = list(lines)
    more = len(lines) - _MOST_WARNINGS
    return lines[:_MOST_WARNINGS] + ([f"... and {more} more in {where}"] if more > 0 else [])


def _cell(cell: Cell, most: Fraction | None) -> str:
    status = shown_status(cell, most)
    painted = paint(status, status) if isinstance(status, Verdict) else status
    return f"{_score(cell.score)} {painted}" + " late" * bool(cell.penalty and not cell.adjustment)


def _score(score: Fraction | None) -> str:
    return "-" if score is None else format_score(score)
