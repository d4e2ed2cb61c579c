"""The submission and the interactor run at once, each reading what the other writes."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from judge.base.blob import EMPTY, Blob
from judge.checkers.conventions import OUTPUT
from judge.checkers.programs import command_for, read_judgement, undisturbed
from judge.checkers.streams import is_blank
from judge.grading.failures import judge_run
from judge.grading.running import working_files
from judge.grading.tasks import Attempt
from judge.grading.tasks.batch import check_output
from judge.grading.tasks.multi_pass import Files, in_passes
from judge.languages import Executable
from judge.model import Case, Interactive, Judgement, Problem, Verdict
from judge.sandbox import Command, Limit, RunResult, Sandbox

_GRACE_SECONDS = 0.5
"""How long an interactor has to reject what a failed submission said, before it learns of the failure."""


def attempt(problem: Problem, case: Case, executable: Executable, sandbox: Sandbox) -> Attempt:
    return in_passes(partial(_interact, problem, executable, sandbox), case, problem.passes)


def _interact(
    problem: Problem, executable: Executable, sandbox: Sandbox, case: Case, kept: Files
) -> tuple[Judgement, RunResult, Files]:
    task = problem.task
    assert isinstance(task, Interactive)
    interactor = replace(task.interactor, args=(*task.interactor.args, *case.interactor_args))
    command = command_for(interactor, problem, case, EMPTY, sandbox, kept)
    read = partial(read_judgement, interactor, case)
    limits = case.limits
    # The submission's clock runs while the interactor thinks or waits for a core. If that made it late, it
    # gets a longer one.
    for wall in (limits.wall_limit, limits.wall_limit + command.limits.cpu_seconds):
        limits = replace(limits, wall_seconds=wall)
        submission = executable.command(
            limits, args=case.args, files=working_files(case, executable), unbuffered=task.unbuffered
        )
        run, check, unprompted = _converse(submission, command, read, sandbox)
        if run.limit is not Limit.WALL or check.limit or check.cpu_ms + check.waited_ms < run.wall_ms / 4:
            break
    run = _with_holdups(run, check)
    files = {**kept, **undisturbed(check).files}
    judgement = read(replace(check, files=files))
    if task.is_checked and judgement.verdict is Verdict.AC:
        judgement = _rejection(problem, case, files.get(OUTPUT, EMPTY), sandbox) or judgement
    if judgement.verdict is Verdict.JE or (unprompted and judgement.verdict is not Verdict.AC):
        # What it did afterwards does not count. But its being killed may be what crashed the interactor.
        return judgement, replace(run, limit=None, was_told_to_kill=unprompted or not run.was_killed), files
    failure = judge_run(run, limits, executable)
    if failure and run.limit is Limit.WALL:
        failure = replace(failure, message=f"{failure.message} (is its output flushed?)")
    return failure or judgement, run, files


def _with_holdups(run: RunResult, check: RunResult) -> RunResult:
    """The submission's run, held up by what the machine did to either side, but not by the other side."""
    waited_ms = max(0, run.waited_ms - check.cpu_ms)  # The two often share a core.
    if run.limit is Limit.WALL:
        waited_ms += max(0, check.waited_ms - run.cpu_ms)
    return replace(run, waited_ms=waited_ms, paused_ms=max(run.paused_ms, check.paused_ms))


def _rejection(problem: Problem, case: Case, written: Blob, sandbox: Sandbox) -> Judgement | None:
    """Polygon's interactors may accept anything, and leave in `tout` what a checker is to judge."""
    if is_blank(written) or is_blank(case.answer):
        return None
    judgement = check_output(problem, case, written, sandbox)
    if judgement.verdict is Verdict.AC:
        return None
    return replace(judgement, message=f"in what the interactor wrote to tout: {judgement.message}")


def _converse(
    submission: Command, interactor: Command, read: Callable[[RunResult], Judgement], sandbox: Sandbox
) -> tuple[RunResult, RunResult, bool]:
    """Both runs, and whether the interactor ended before it could know that the submission had.

    When one side ends, the other often fails at once on the closed pipe, and clocks cannot tell cause from
    effect. So we hold the submission's writing end until we have seen how it ended: an interactor that
    ends before that has judged what was said, not the silence. We also hold both reading ends, and empty
    them, so that neither side dies or blocks for writing to one that has left.
    """
    ended = threading.Event()

    def await_interactor() -> RunResult:
        try:
            check = asker.wait()
        finally:
            ended.set()
        if read(check).verdict is not Verdict.AC:
            answerer.kill()
        _drain(answers_out)
        return check

    patience = submission.limits.wall_limit + interactor.limits.wall_limit
    interactor = replace(interactor, limits=replace(interactor.limits, wall_seconds=patience))
    with _pipe() as (questions_out, questions_in), _pipe() as (answers_out, answers_in):
        asker = sandbox.start(replace(interactor, stdin=answers_out.fileno(), stdout=questions_in.fileno()))
        questions_in.close()
        with ThreadPoolExecutor(1) as helper:
            try:
                answerer = sandbox.start(
                    replace(submission, stdin=questions_out.fileno(), stdout=answers_in.fileno())
                )
            except BaseException:
                asker.kill()
                asker.wait()
                raise
            waiting = helper.submit(await_interactor)
            try:
                run = answerer.wait()
                unprompted = ended.wait(0 if run.ok else _GRACE_SECONDS)
                answers_in.close()
                _drain(questions_out)
                return run, waiting.result(), unprompted
            finally:
                answers_in.close()
                asker.kill()


@contextmanager
def _pipe() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """The reading and the writing end."""
    reading, writing = os.pipe()
    with open(reading, "rb", 0) as source, open(writing, "wb", 0) as sink:
        yield source, sink


def _drain(source: BinaryIO) -> None:
    while source.read(1 << 16):
        pass
