"""One student's mark for one problem: the attempt that counts, in the contest's points, less any penalty."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from judge.base.blob import digest_of
from judge.base.text import as_number, count_of, format_score, one_line
from judge.contest.policy import Counted, Policy
from judge.contest.snapshot import Answer, StoredAttempt
from judge.jobs.store import Adjustment, Store
from judge.model import Problem, Program, Report, Verdict
from judge.model.scoring import subtask_scores

MISSING = "missing"
UNDECIDED = "undecided"


class Mark(NamedTuple):
    """What the overviews need of one test."""

    verdict: Verdict
    score: int | float
    """In the problem's own points."""
    partial: bool


_shared_mark = cache(Mark)  # a contest has a million marks, but few different ones


@dataclass(frozen=True, slots=True)
class Cell:
    status: str
    """A verdict, MISSING, or UNDECIDED: the grader must say which file counts or whose it is, or mend it."""
    score: Fraction | None
    """The mark. None for JE and UNDECIDED, which must never pass for a zero, unless it was adjusted."""
    note: str = ""
    """For the grader: the note of a JE may quote secret data."""
    attempt: StoredAttempt | None = None
    """The one that counts."""
    raw_score: Fraction | None = None
    """What its tests gave, in the contest's points."""
    penalty: Fraction = Fraction(0)
    """The points that it lost for being late."""
    adjustment: Adjustment | None = None
    """The grader's own score, which `score` then is."""
    attempts: tuple["Cell", ...] = ()
    """Where there are several, each as if it were the only one. The earliest is first."""
    marks: tuple[Mark | None, ...] = ()
    """For each of the problem's cases, if any was run."""
    source: str = ""
    """A digest of the text, whatever the file's name. Empty for a blank file."""
    ungraded: str = ""
    """Where there is no attempt, a digest of the files that may be meant as one."""
    toolchain: tuple[str, str] | None = None
    """The language, and what it was graded with."""
    forgiven: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    subtasks: tuple[tuple[str, Fraction], ...] = ()
    """If the contest counts by subtask, each with its part of `raw_score`."""
    subtask_sources: tuple[tuple[str, int], ...] = ()
    """If no attempt alone gives the mark, each subtask that scored, with the number of its best attempt."""

    @property
    def file(self) -> str:
        return self.attempt.file if self.attempt else ""


def make_cell(problem: Problem, answer: Answer, policy: Policy, store: Store) -> Cell:
    if answer.doubt:
        return Cell(UNDECIDED, None, answer.doubt, ungraded=answer.ungraded)
    if not answer.attempts:
        note = f"{MISSING} ({answer.absence})" if answer.absence else MISSING
        return Cell(MISSING, Fraction(0), note, raw_score=Fraction(0), ungraded=answer.ungraded)
    judged = ((attempt_cell(problem, each, policy, store), each.late) for each in answer.attempts)
    return counted_cell(
        [late_cell(cell, policy) if is_late else cell for cell, is_late in judged], problem, policy
    )


def attempt_cell(problem: Problem, attempt: StoredAttempt, policy: Policy, store: Store) -> Cell:
    """As if it were the only one, and on time."""
    if attempt.result is None:
        return Cell(Verdict.JE, None, "JE, no result came back", attempt)
    report, scale = store.report(attempt.result), policy.scale(problem)
    raw = None if report.verdict is Verdict.JE else report.score * scale
    forgiven = (*attempt.forgiven, *report.forgiven)
    by_subtask = subtask_scores(problem, report) if policy.attempts is Counted.SUBTASKS else {}
    return Cell(
        report.verdict,
        raw,
        _joined(_failure(report), f"forgiven: {'; '.join(forgiven)}" * bool(forgiven)),
        attempt,
        raw,
        marks=_marks(problem, report),
        source=_source_digest(store.program(attempt.program)),
        toolchain=(report.language, report.toolchain) if report.toolchain else None,
        forgiven=forgiven,
        notices=report.notices,
        subtasks=tuple((name, score * scale) for name, score in by_subtask.items()),
    )


def late_cell(cell: Cell, policy: Policy) -> Cell:
    if not (cell.score and policy.late_penalty):
        return cell
    penalty = cell.score * policy.late_penalty
    note = f"{format_score(cell.score)} less {format_score(100 * policy.late_penalty)}% for lateness"
    return replace(cell, score=cell.score - penalty, penalty=penalty, note=_joined(note, cell.note))


def counted_cell(cells: Sequence[Cell], problem: Problem, policy: Policy) -> Cell:
    """What one or more attempts give, the earliest first."""
    if len(cells) == 1:
        return cells[0]
    # One without a score may be the best. Of equals, the later counts.
    best = max(reversed(cells), key=lambda cell: (cell.score is None, cell.score))
    counted = best if policy.attempts in (Counted.BEST, Counted.SUBTASKS) else cells[-1]
    choice = f"{policy.attempts} of {count_of(len(cells), 'attempt')}"
    if policy.attempts is Counted.SUBTASKS:
        choice = f"best {choice}"
        counted = _by_subtask(cells, best, policy.max_score(problem))
    return replace(counted, attempts=tuple(cells), note=_joined(counted.note, choice))


def _by_subtask(cells: Sequence[Cell], best: Cell, most: Fraction | None) -> Cell:
    """`best`, unless the attempts together give more."""
    if best.score is None:
        return best
    score = raw = Fraction(0)
    sources = []
    for index, (name, _) in enumerate(best.subtasks):
        kept, number = max((_kept(cell, cell.subtasks[index][1]), n) for n, cell in enumerate(cells, 1))
        score, raw = score + kept, raw + cells[number - 1].subtasks[index][1]
        sources += [(name, number)] if kept else []
    if most is not None:  # Each part may have been rounded up.
        score, raw = min(score, most), min(raw, most)
    if score <= best.score:
        return best
    return replace(
        best, score=score, raw_score=raw, penalty=raw - score, note="", subtask_sources=tuple(sources)
    )


def _kept(cell: Cell, points: Fraction) -> Fraction:
    """After the cell's penalty."""
    return points * cell.score / cell.raw_score if cell.score is not None and cell.raw_score else points


def _joined(*remarks: str) -> str:
    return ", ".join(filter(None, remarks))


def _failure(report: Report) -> str:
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
