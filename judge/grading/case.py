"""Judging one case: run, run again if the time was too close to call, check, score."""

import os
from dataclasses import replace
from functools import lru_cache, partial

from judge.base.blob import EMPTY, Blob
from judge.base.errors import JudgeError
from judge.base.text import printable
from judge.grading.tasks import Attempt, attempt
from judge.languages import Executable
from judge.model import Case, CaseResult, Limits, Problem, Verdict
from judge.model.scoring import score_case
from judge.sandbox import Limit, Sandbox, usable_cores

CLOSE_CALL = 0.1
"""A run that ends within this share of the time limit, on either side, is repeated alone."""


def judge_case(
    problem: Problem, case: Case, executable: Executable, sandbox: Sandbox
) -> tuple[CaseResult, Blob]:
    """The result, and the program's output. A failure of the judge or the package is the verdict JE."""
    try:
        fair, rerun = _fair_attempt(problem, case, executable, sandbox)
        run, judgement = fair.run, fair.judge()
        score = score_case(case, judgement)
    except (JudgeError, OSError) as error:
        if sandbox.closed:
            raise
        message, *details = printable(str(error)).split("\n")
        failure = CaseResult(case.name, Verdict.JE, max_score=case.max_score, message=message)
        return replace(failure, details=tuple(details)), EMPTY
    result = CaseResult(
        case.name,
        judgement.verdict,
        score,
        case.max_score,
        run.cpu_ms,
        run.wall_ms,
        run.memory_kib,
        judgement.message,
        judgement.details,
        rerun,
        judgement.notices,
    )
    return result, run.stdout


def _fair_attempt(
    problem: Problem, case: Case, executable: Executable, sandbox: Sandbox
) -> tuple[Attempt, bool]:
    """The attempt that counts, and whether there were two."""
    limits = case.limits
    first = attempt(problem, replace(case, limits=_lenient(limits)), executable, sandbox)
    run = first.run
    if run.limit is Limit.CPU:
        from judge.grading.failures import judge_limit

        return Attempt(run, partial(judge_limit, run, limits)), False  # It is told the real limit.
    is_close = run.limit is None and run.cpu_ms >= limits.cpu_seconds * (1 - CLOSE_CALL) * 1000
    if not is_close and not (run.limit is Limit.WALL and _was_busy(first, sandbox)):
        return first, False
    with sandbox.alone():
        second = attempt(problem, case, executable, sandbox)
    # Noise only ever adds time, so one run within the limit settles it.
    was_in_time = is_close and run.cpu_ms <= limits.cpu_seconds * 1000
    if was_in_time and second.run.limit in (Limit.CPU, Limit.WALL):
        return first, True
    if second.run.starved:
        raise JudgeError("the machine is too busy: the program was kept waiting for a core")
    return second, True


@lru_cache(maxsize=64)
def _lenient(limits: Limits) -> Limits:
    """Only by letting a program run a little over can we tell a near miss from a hopeless one."""
    return replace(limits, cpu_seconds=limits.cpu_seconds * (1 + CLOSE_CALL), wall_seconds=limits.wall_limit)


def _was_busy(made: Attempt, sandbox: Sandbox) -> bool:
    """A program that merely sleeps is not worth holding up every other job for."""
    if made.run.was_kept_waiting:
        return True
    waiting_is_unmeasured = made.has_partner or sandbox.tier == "none"
    return waiting_is_unmeasured and os.getloadavg()[0] > usable_cores()
