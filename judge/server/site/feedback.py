"""What a viewer may know of a submission. Pages get results only through here."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from judge.contest.site_rules import Feedback, Scoring
from judge.jobs.site_tables import Account, Submitted
from judge.model import Problem, Report, Verdict
from judge.model.scoring import subtask_scores
from judge.report.labels import status_beside
from judge.report.shown_lines import ShownLine, ShownLines
from judge.server.site.judging import Judged
from judge.server.site.served import Moment
from judge.server.site.visit import Visit

WAITING, RUNNING, RECEIVED, PARTIAL = "waiting", "running", "received", "partial"


class ShownSubmission(NamedTuple):
    submitted: Submitted
    author: Account
    moment: Moment
    status: str
    """A verdict, or one of the four above."""
    score: Fraction | None = None
    """Before any penalty."""
    most: Fraction | None = None
    progress: tuple[int, int] | None = None
    """Tests judged, and all tests."""
    is_provisional: bool = False

    @property
    def is_pending(self) -> bool:
        return self.status in (WAITING, RUNNING)


class ShownReport(NamedTuple):
    compile_log: str = ""
    subtasks: Mapping[str, tuple[Fraction, Fraction | None]] = {}
    """By name, the score and the most."""
    lines: tuple[ShownLine, ...] = ()
    remarks: tuple[str, ...] = ()


def feedback_for(visit: Visit) -> Feedback:
    return Feedback.FULL if visit.is_jury else visit.site.feedback


def shown_submission(visit: Visit, submitted: Submitted, judged: Judged | None) -> ShownSubmission:
    site, feedback = visit.site, feedback_for(visit)
    author, problem = site.accounts.by_id[submitted.account], visit.problem(submitted.problem).problem
    shown = ShownSubmission(submitted, author, visit.served.moment(author, submitted.received_at), WAITING)
    if judged is None:
        ticket = site.judging.ticket(submitted)
        if not (ticket and ticket.is_running):
            return shown
        progress = (ticket.cases_done, len(problem.cases)) if feedback.covers(Feedback.TESTS) else None
        return shown._replace(status=RUNNING, progress=progress)
    cell, contest = judged.cell, visit.served.contest
    if cell.status == Verdict.CE:
        return shown._replace(status=cell.status)
    if not feedback.covers(Feedback.VERDICT):  # Even a JE tells that a checker was reached.
        return shown._replace(status=RECEIVED)
    status, most = cell.status, contest.policy.max_score(problem)
    if contest.site.scoring is Scoring.POINTS:
        status = status_beside(status, cell.score, most)
    if status == Verdict.AC and most and cell.score != most:
        status = PARTIAL
    return shown._replace(status=status, score=cell.score, most=most, is_provisional=judged.is_provisional)


def shown_report(problem: Problem, scale: Fraction, report: Report, feedback: Feedback) -> ShownReport:
    """A contestant gets nothing of a JE, whose cause may quote a checker or a test."""
    sees_tests, sees_reasons = feedback.covers(Feedback.TESTS), feedback.covers(Feedback.REASONS)
    lines = (
        ShownLines(problem, scale, show_secret=feedback is Feedback.FULL).of(report) if report.cases else ()
    )
    subtasks = {}
    if feedback is Feedback.SUBTASKS and report.verdict not in (Verdict.CE, Verdict.JE):
        mosts = {group.name: group.max_score for group in problem.secret.groups()}
        mosts |= {case.name: case.max_score for case in problem.cases}
        scores = subtask_scores(problem, report)
        mosts[problem.secret.name] = None
        scores = scores if len(scores) > 1 else {}
        subtasks = {
            name: (score * scale, (most := mosts[name]) and most * scale) for name, score in scores.items()
        }
    return ShownReport(
        "" if report.verdict is Verdict.JE else report.compile_log,
        subtasks,
        tuple(
            line if sees_reasons else _without_reason(line)
            for line in lines
            if sees_tests or line.part.is_sample
        ),
        (*report.forgiven, *report.notices) if sees_reasons and report.verdict is not Verdict.JE else (),
    )


def _without_reason(line: ShownLine) -> ShownLine:
    """A program can choose the line on which it fails, and so tell its author of a secret input."""
    return (
        line._replace(result=replace(line.result, message="")) if line.result and not line.is_open else line
    )
