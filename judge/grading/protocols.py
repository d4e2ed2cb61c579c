"""Cases that are more than one run and one check: interactive ones, and those of several passes."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import BinaryIO

from judge.base.blob import EMPTY, Blob
from judge.checkers.external import checker_command, read_judgement
from judge.checkers.external_rules import FEEDBACK, NEXT_PASS
from judge.grading.failures import judge_run
from judge.grading.running import run_solution, working_files
from judge.languages import Executable
from judge.model import Case, Judgement, Problem, Verdict
from judge.sandbox import Command, Limit, RunResult, Sandbox

_GRACE_SECONDS = 0.5
"""How long an interactor has to reject what a failed submission said, before it learns of the failure."""


def run_dialogue(
    problem: Problem, case: Case, executable: Executable, sandbox: Sandbox
) -> tuple[Judgement, RunResult]:
    """The judgement of the last pass, with the most time and memory that any pass used."""
    one_pass = _interact if problem.interactive else _run_then_check
    kept: dict[str, Blob] = {}
    runs: list[RunResult] = []
    for number in range(1, problem.passes + 1):
        judgement, run, written = one_pass(problem, case, executable, sandbox, kept)
        runs.append(run)
        kept = {name: content for name, content in written.items() if name.startswith(FEEDBACK)}
        if judgement.verdict is not Verdict.AC and problem.passes > 1:
            judgement = replace(judgement, message=f"pass {number}: {judgement.message}")
        if judgement.verdict is not Verdict.AC or NEXT_PASS not in kept:
            break
        case = replace(case, input=kept.pop(NEXT_PASS))
    else:
        judgement = Judgement(
            Verdict.JE, f"the checker asked for more passes than the {problem.passes} allowed"
        )
    return judgement, replace(
        run,
        cpu_ms=max(run.cpu_ms for run in runs),
        wall_ms=max(run.wall_ms for run in runs),
        memory_kib=max(run.memory_kib for run in runs),
    )


def _run_then_check(
    problem: Problem, case: Case, executable: Executable, sandbox: Sandbox, kept: dict[str, Blob]
) -> tuple[Judgement, RunResult, dict[str, Blob]]:
    run = run_solution(problem, case, executable, sandbox)
    if failure := judge_run(run, case.limits, executable):
        return failure, run, kept
    check = sandbox.run(checker_command(problem, case, run.stdout, sandbox, kept))
    files = {**kept, **check.files}
    return read_judgement(case, replace(check, files=files)), run, files


def _interact(
    problem: Problem, case: Case, executable: Executable, sandbox: Sandbox, kept: dict[str, Blob]
) -> tuple[Judgement, RunResult, dict[str, Blob]]:
    env = {"PYTHONUNBUFFERED": "1"} if problem.unbuffered else {}
    interactor = checker_command(problem, case, EMPTY, sandbox, kept)
    limits = case.limits
    # The submission's clock runs while the interactor thinks. If that made it late, it gets a longer one.
    for wall in (limits.wall_limit, limits.wall_limit + interactor.limits.cpu_seconds):
        limits = replace(limits, wall_seconds=wall)
        submission = executable.command(
            limits, args=case.args, files=working_files(case, executable), env=env
        )
        run, check, unprompted = _converse(submission, interactor, case, sandbox)
        if run.limit is not Limit.WALL or check.limit or check.cpu_ms < run.wall_ms / 4:
            break
    files = {**kept, **check.files}
    judgement = read_judgement(case, replace(check, files=files), "interactor")
    if judgement.verdict is Verdict.JE or (unprompted and judgement.verdict is not Verdict.AC):
        return judgement, replace(run, limit=None), files  # What it did afterwards does not count.
    failure = judge_run(run, limits, executable)
    if failure and run.limit is Limit.WALL:
        failure = replace(failure, message=f"{failure.message} (is its output flushed?)")
    return failure or judgement, run, files


def _converse(
    submission: Command, interactor: Command, case: Case, sandbox: Sandbox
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
        if read_judgement(case, check).verdict is not Verdict.AC:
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
