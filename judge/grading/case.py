"""Judging one case: run, run again if the time was too close to call, check, score."""

import os
from dataclasses import replace
from functools import lru_cache

from judge.base.blob import EMPTY, Blob
from judge.base.errors import JudgeError
from judge.base.text import printable
from judge.checkers import compare
from judge.grading.running import run_solution
from judge.languages import Executable
from judge.model import Case, CaseResult, Judgement, Limits, Problem, Verdict
from judge.model.scoring import score_case
from judge.sandbox import Limit, RunResult, Sandbox, usable_cores

CLOSE_CALL = 0.1
"""A run that ends within this share of the time limit, on either side, is repeated alone."""

_Attempt = tuple[Judgement | None, RunResult]
"""A dialogue is judged as it runs; any other run afterwards."""


def judge_case(
    problem: Problem, case: Case, executable: Executable, sandbox: Sandbox
) -> tuple[CaseResult, Blob]:
    """The result, and the program's output. A failure of the judge or the package is the verdict JE."""
    try:
        (judgement, run), rerun = _fair_attempt(problem, case, executable, sandbox)
        judgement = judgement or _judge_output(problem, case, run, executable, sandbox)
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
    )
    return result, run.stdout


def check_output(problem: Problem, case: Case, output: Blob, sandbox: Sandbox) -> Judgement:
    if case.checker.program is None:
        return compare(case.checker, case.answer, output)
    from judge.checkers.external import check_with_program

    return check_with_program(problem, case, output, sandbox)


def _fair_attempt(
    problem: Problem, case: Case, executable: Executable, sandbox: Sandbox
) -> tuple[_Attempt, bool]:
    """The attempt that counts, and whether there were two."""
    limits = case.limits
    first = _attempt(problem, replace(case, limits=_lenient(limits)), executable, sandbox)
    run = first[1]
    if run.limit is Limit.CPU:
        return (None, run), False
    is_close = run.limit is None and run.cpu_ms >= limits.cpu_seconds * (1 - CLOSE_CALL) * 1000
    if not is_close and not (run.limit is Limit.WALL and _was_busy(problem, run, sandbox)):
        return first, False
    with sandbox.alone():
        second = _attempt(problem, case, executable, sandbox)
    # Noise only ever adds time, so one run within the limit settles it.
    was_in_time = is_close and run.cpu_ms <= limits.cpu_seconds * 1000
    if was_in_time and second[1].limit in (Limit.CPU, Limit.WALL):
        return first, True
    if second[1].starved:
        raise JudgeError("the machine is too busy: the program was kept waiting for a core")
    return second, True


@lru_cache(maxsize=64)
def _lenient(limits: Limits) -> Limits:
    """Only by letting a program run a little over can we tell a near miss from a hopeless one."""
    return replace(limits, cpu_seconds=limits.cpu_seconds * (1 + CLOSE_CALL), wall_seconds=limits.wall_limit)


def _was_busy(problem: Problem, run: RunResult, sandbox: Sandbox) -> bool:
    """A program that merely sleeps is not worth holding up every other job for."""
    if run.was_kept_waiting:
        return True
    waiting_is_unmeasured = problem.interactive or sandbox.tier == "none"
    return waiting_is_unmeasured and os.getloadavg()[0] > usable_cores()


def _attempt(problem: Problem, case: Case, executable: Executable, sandbox: Sandbox) -> _Attempt:
    if problem.interactive or problem.passes > 1:
        from judge.grading.protocols import run_dialogue

        return run_dialogue(problem, case, executable, sandbox)
    return None, run_solution(problem, case, executable, sandbox)


def _judge_output(
    problem: Problem, case: Case, run: RunResult, executable: Executable, sandbox: Sandbox
) -> Judgement:
    judgement = check_output(problem, case, run.stdout, sandbox) if run.ok else None
    if judgement is not None and judgement.verdict is Verdict.AC:
        return judgement
    from judge.grading.failures import hint_for_no_output, judge_run

    judgement = judgement or judge_run(run, case.limits, executable)
    assert judgement is not None
    is_silent = judgement.verdict in (Verdict.WA, Verdict.RE) and not run.stdout.read(100).strip()
    if is_silent and (hint := hint_for_no_output(executable.program, run, problem)):
        return replace(judgement, message=f"{judgement.message}; {hint}")
    return judgement
