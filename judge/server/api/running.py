"""Runs a submission as `judge run` would a test: again after an accident, alone if its time is in doubt."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any

from judge.base.blob import Blob
from judge.base.errors import CompileError, RunDisturbedError
from judge.grading.failures import judge_run
from judge.grading.relay import run_keeping_stderr
from judge.grading.remarks import with_remarks
from judge.grading.signals import check_undisturbed
from judge.grading.tasks import Attempt
from judge.grading.timing import fair_attempt
from judge.languages import Executable
from judge.languages.compiling import with_whole_log
from judge.model import Limits, Verdict
from judge.sandbox import Command, Limit, RunResult, Sandbox
from judge.sandbox.retrying import TRIES, despite_accidents
from judge.server.api.builds import RecentBuilds
from judge.server.api.parsing import additional_files
from judge.server.api.results import judge_output, result_of
from judge.server.api.submission import RANGES, Judge0Result, Judge0Status, Judge0Submission

_LEAST_STACK_KB = 64
"""With less, the kernel cannot even start a program."""


def run_submission(submission: Judge0Submission, builds: RecentBuilds, sandbox: Sandbox) -> Judge0Result:
    """What is not the program's fault is raised."""
    submission = _without_zeros(submission)
    files = additional_files(submission)
    try:
        executable = builds.executable_of(submission, files)
    except CompileError as error:
        return Judge0Result(Judge0Status.COMPILATION_ERROR, compile_output=error.log.encode())
    times, memories = [], []
    for _ in range(submission.number_of_runs):
        result = despite_accidents(partial(_try_once, submission, files, executable, sandbox), sandbox)
        times.append(result.time or 0)
        memories.append(result.memory or 0)
        if result.status_id != Judge0Status.ACCEPTED:
            break
    return replace(result, time=fmean(times), memory=round(fmean(memories)))


def _without_zeros(submission: Judge0Submission) -> Judge0Submission:
    """For these limits, 0 asks for as much as there is."""
    names = ("cpu_time_limit", "stack_limit", "max_file_size")
    limits: dict[str, Any] = {name: getattr(submission, name) or RANGES[name].most for name in names}
    return replace(submission, **limits)


def _try_once(
    submission: Judge0Submission,
    files: Mapping[str, bytes],
    executable: Executable,
    sandbox: Sandbox,
    number: int,
) -> Judge0Result:
    executable = executable.intact(sandbox)
    limits = Limits(
        submission.cpu_time_limit,
        math.ceil(submission.memory_limit / 1024),
        math.ceil(submission.max_file_size / 1024),
        submission.wall_time_limit,
    )

    def attempt(allowed: Limits) -> Attempt:
        run = run_keeping_stderr(_command(submission, files, executable, allowed), sandbox)
        check_undisturbed(run, executable.program, is_last_try=number == TRIES)
        run = replace(run, limit=run.limit or _limit_passed(run, submission, allowed.cpu_seconds))
        return Attempt(run, lambda: judge_run(run, limits, executable) or judge_output(run, submission))

    (run, judge), _, doubt = fair_attempt(attempt, limits, sandbox)
    judgement = judge()
    if judgement.verdict is not Verdict.AC:
        if run.was_paused and number == 1:
            raise RunDisturbedError("the program was paused")  # It may have been going by the clock.
        judgement = with_remarks(judgement, run, limits, executable.program, sandbox.tier, doubt)
    return result_of(judgement, run, submission, executable)


def _command(
    submission: Judge0Submission, files: Mapping[str, bytes], executable: Executable, limits: Limits
) -> Command:
    # The extra time changes no status. It lets a slow program end, and show how long it takes.
    cpu_seconds = max(limits.cpu_seconds, submission.cpu_time_limit + submission.cpu_extra_time)
    command = executable.command(
        replace(limits, cpu_seconds=cpu_seconds),
        args=shlex.split(submission.command_line_arguments or ""),
        stdin=Blob(submission.stdin or b""),
        files={name: Blob(content) for name, content in files.items()},
        stack_kib=max(submission.stack_limit, _LEAST_STACK_KB),
        max_tasks=submission.max_processes_and_or_threads,
    )
    return with_whole_log(command) if submission.redirect_stderr_to_stdout else command


def _limit_passed(run: RunResult, submission: Judge0Submission, cpu_seconds: float) -> Limit | None:
    """The sandbox was given more: the extra time, and whole MiB."""
    if run.memory_kib > submission.memory_limit:
        return Limit.MEMORY
    if run.stdout.size > submission.max_file_size << 10:
        return Limit.OUTPUT
    return Limit.CPU if run.cpu_ms > cpu_seconds * 1000 else None
