"""What one `judge run` is to judge, and what comes of it. Tests without an answer are run apart."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from judge.base.errors import InputError
from judge.grading.last_lines import with_recording
from judge.grading.overrides import Overrides
from judge.model import Batch, Case, CaseResult, Checker, Group, Problem, Program, Report, Verdict, map_cases
from judge.sandbox import RunResult


@dataclass(frozen=True)
class RunRequest:
    problem: Problem
    program: Program
    overrides: Overrides
    """Already applied to the problem."""
    selected: set[str]
    """The names of the cases to run, with or without an answer."""


class RunOutcome(NamedTuple):
    report: Report
    """Of the selected cases that have an answer. Without any, its verdict is SKIP."""
    unanswered: tuple[CaseResult, ...] = ()
    """A run that ended well is SKIP, since nothing was checked."""


def showing_stderr(problem: Problem) -> Problem:
    if not problem.task.takes_outputs:
        return replace(problem, task=replace(problem.task, shows_stderr=True))
    notice = f"--show-stderr is not used: {problem.id} is {problem.task.description}"
    return replace(problem, notices=(*problem.notices, notice))


def keeping_streams(problem: Problem) -> Problem:
    """Each run then has all its stderr, or its dialogue."""
    if problem.task.is_dialogue:
        return with_recording(problem)
    return map_cases(problem, lambda case: replace(case, keeps_stderr=True))


def check_unanswered(problem: Problem) -> None:
    if problem.unanswered and not isinstance(problem.task, Batch):
        cause = f"{problem.id} is {problem.task.description}"
        raise InputError(f"the test {problem.unanswered[0].name} needs an answer, even an empty one: {cause}")
    if not (problem.cases or problem.unanswered):
        raise InputError(f"{problem.id} has no tests")


def judge_request(
    request: RunRequest,
    grade: Callable[..., Report],
    on_case: Callable[[CaseResult], None],
    on_run: Callable[[Case, RunResult], None],
    *,
    of_all: bool,
) -> RunOutcome:
    """`grade` is `judge.grade` with its sandbox. Unless `of_all`, `on_run` gets only unanswered tests."""
    problem, selected = request.problem, request.selected
    report = None
    if any(case.name in selected for case in problem.cases):
        report = grade(
            problem, request.program, only=selected, on_case=on_case, on_run=on_run if of_all else None
        )
        report = replace(report, cases=tuple(case for case in report.cases if case.name in selected))
    # The problem's own checker would be at a loss without an answer. What this one says is dropped.
    cases = tuple(
        replace(case, checker=Checker("exact")) for case in problem.unanswered if case.name in selected
    )
    if report and not (cases and report.cases):
        return RunOutcome(report)
    runs = grade(
        replace(problem, samples=(), secret=Group("secret", cases, Fraction(0))),
        request.program,
        stop_early=False,
        on_run=on_run,
        on_case=lambda result: on_case(_unchecked(result)),
    )
    if report is None:
        verdict = Verdict.SKIP if runs.cases else runs.verdict
        report = replace(
            runs, verdict=verdict, cases=(), groups=(), notices=(), max_score=problem.secret.max_score
        )
    return RunOutcome(report, tuple(map(_unchecked, runs.cases)))


def _unchecked(result: CaseResult) -> CaseResult:
    if result.verdict not in (Verdict.AC, Verdict.WA):
        return result
    return replace(result, verdict=Verdict.SKIP, message="ran, and has no answer", details=(), cause=None)
