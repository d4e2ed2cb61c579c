"""Judging one case: run it fairly, check the output, and score that."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from judge.base.blob import EMPTY, Blob
from judge.base.errors import FileChangedError, JudgeError, RunDisturbedError
from judge.base.text import printable
from judge.grading.signals import check_undisturbed
from judge.grading.strictness import oversized
from judge.grading.tasks import Attempt, attempt
from judge.grading.timing import fair_attempt
from judge.languages import Executable
from judge.model import Case, CaseResult, Judgement, Limits, Problem, Rules, Verdict
from judge.model.scoring import score_case
from judge.sandbox import Limit, RunResult, Sandbox
from judge.sandbox.retrying import TRIES, despite_accidents

QUOTED_BYTES = 8 << 10


class Examined(NamedTuple):
    """All that is known of a test before it is scored."""

    judgement: Judgement
    run: RunResult = RunResult(None, None, 0, 0, 0)
    rerun: bool = False
    provisional: bool = False
    forgiven: tuple[str, ...] = ()

    def without_output(self) -> "Examined":
        return self._replace(run=replace(self.run, stdout=EMPTY, stderr=b"", files={}, transcript=None))


def judge_case(
    problem: Problem, case: Case, executable: Executable, sandbox: Sandbox
) -> tuple[CaseResult, Blob]:
    """The result, and the program's output. A failure of the judge, the machine or the package is JE."""
    examined = examine_case(problem, executable, sandbox, case)
    return score_examined(case, examined), examined.run.stdout


def examine_case(problem: Problem, executable: Executable, sandbox: Sandbox, case: Case) -> Examined:
    return examine_patiently(partial(_try_case, problem, case, executable, sandbox), sandbox)


def examine_patiently(one_try: Callable[[int], Examined], sandbox: Sandbox) -> Examined:
    """Tries again after an accident. A failure that stays is JE."""
    try:
        return despite_accidents(one_try, sandbox)
    except (JudgeError, OSError) as error:
        if sandbox.closed:
            raise
        return judge_error(error)


def score_examined(case: Case, examined: Examined) -> CaseResult:
    judgement, run, rerun, provisional, forgiven = examined
    try:
        score = score_case(case, judgement)
    except JudgeError as error:
        return score_examined(case, judge_error(error))
    return CaseResult(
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
        provisional,
        judgement.cause,
        forgiven,
        *((_start_of(run.stdout), _start_of(Blob(run.stderr))) if case.quotes_streams else ()),
    )


def _start_of(stream: Blob) -> str:
    return printable(stream.read(QUOTED_BYTES)) + "\n..." * (stream.size > QUOTED_BYTES)


def judge_error(error: Exception) -> Examined:
    message, *details = printable(str(error)).split("\n")
    return Examined(Judgement(Verdict.JE, message, tuple(details)))


def _try_case(
    problem: Problem, case: Case, executable: Executable, sandbox: Sandbox, number: int
) -> Examined:
    """Raises if an accident has struck, so that `despite_accidents` tries again."""
    executable = executable.intact(sandbox)
    if problem.rules is Rules.STRICT and (too_large := oversized(executable, case.limits)):
        return Examined(too_large)

    def undisturbed_attempt(limits: Limits) -> Attempt:
        made = attempt(problem, replace(case, limits=limits), executable, sandbox)
        check_undisturbed(made.run, executable.program, is_last_try=number == TRIES)
        return made

    with unchanged(case):
        (run, judge), is_second, doubt = fair_attempt(undisturbed_attempt, case.limits, sandbox)
        had_extra_time = run.limit is Limit.CPU and not is_second
        judgement = _over_real_limit(problem, case, run, executable) if had_extra_time else judge()
    if run.was_paused and judgement.verdict is not Verdict.AC and number == 1:
        raise RunDisturbedError("the program was paused")  # It may have been going by the clock.
    doubt = doubt if judgement.verdict is Verdict.TLE else ""
    # A program that an interactor has left may crash before it is stopped, which is no news.
    if run.stderr and (problem.task.shows_stderr or not problem.task.is_dialogue):
        from judge.grading.failures import with_stderr

        stderr = executable.in_users_words(run.stderr)
        judgement = with_stderr(judgement, stderr, in_full=problem.task.shows_stderr)
    if judgement.verdict is not Verdict.AC:
        from judge.grading.remarks import with_remarks

        judgement = with_remarks(judgement, run, case.limits, executable.program, sandbox.tier, doubt)
    return Examined(judgement, run, rerun=is_second or number > 1, provisional=bool(doubt))


@contextmanager
def unchanged(case: Case) -> Iterator[None]:
    data = (case.input, case.answer, *case.files.values())
    stamps = [content.stamp() for content in data]
    yield
    if stamps != [content.stamp() for content in data]:
        raise FileChangedError("the test's files were being changed")


def _over_real_limit(problem: Problem, case: Case, run: RunResult, executable: Executable) -> Judgement:
    """A first run is allowed a little more time than the case gives, but its TLE names the case's limit."""
    from judge.grading.failures import explained, judge_limit

    return explained(judge_limit(run, case.limits), problem, run, executable)
