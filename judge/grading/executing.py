"""One run of a solution on the user's own input, with no answer to check: `judge exec`."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from judge.base.blob import EMPTY, Blob
from judge.base.console import print_notices, tell
from judge.base.errors import InputError
from judge.formats.datafiles import DataFiles
from judge.formats.format import CannotJudgeError
from judge.grading.failures import explained, judge_run
from judge.grading.opening import open_problem
from judge.grading.overrides import Overrides, apply_overrides
from judge.grading.relay import Sink, chunks_from, run_relayed
from judge.grading.remarks import with_remarks
from judge.grading.running import command_on_input, with_output
from judge.grading.unbuffering import unbuffered_build, unbuffered_command
from judge.languages import Executable
from judge.model import Case, Communication, Group, Judgement, Limits, Problem, Verdict
from judge.sandbox import RunResult, Sandbox

NO_PROBLEM = Problem("", "", Group("secret", (), None), limits=Limits(10, 1024, output_mib=256))
"""Has room for a brute force or a generator."""
MAX_INPUT_MIB = 1024
"""It is held in memory."""


def problem_for_exec(spec: str | Path | None, sandbox: Sandbox, overrides: Overrides) -> Problem:
    """Its tests are not needed, so it may lack answers, samples or its interactor."""
    if spec is None:
        return apply_overrides(NO_PROBLEM, overrides)
    try:
        problem = open_problem(spec, sandbox, overrides, unanswered=True)
    except CannotJudgeError as error:
        return apply_overrides(error.problem, overrides)
    if isinstance(problem.task, Communication) and (problem.task.uses_fifos or problem.task.processes > 1):
        raise InputError(f"a solution of {problem.id} needs its manager; use `judge run --transcript`")
    return apply_overrides(NO_PROBLEM, overrides) if problem.task.takes_outputs else problem


@contextmanager
def opened_input(path: Path | None) -> Iterator[int]:
    """The descriptor of the file, or else of our stdin."""
    if path is None or str(path) == "-":
        yield 0
        return
    with path.open("rb") as stream:
        yield stream.fileno()


def execute(
    problem: Problem,
    executable: Executable,
    sandbox: Sandbox,
    source: int,
    stdout: Sink,
    stderr: Sink | None,
    *,
    encoding: str | None,
    unbuffered: bool,
) -> RunResult:
    """A pipe or a terminal is passed on as it comes, unless the program is to find it in a file."""
    file_name = next(iter(problem.file_io.inputs), None) if problem.file_io else None
    is_streamed = file_name is None and not stat.S_ISREG(os.fstat(source).st_mode)
    if unbuffered:
        executable = unbuffered_build(executable, sandbox)
    if file_name and os.isatty(source):
        tell(f"type what {file_name} holds; the program starts after Ctrl-D")
    case = Case("", EMPTY if is_streamed else _as_a_test(source, encoding), EMPTY, limits=problem.limits)
    command = command_on_input(problem, case, executable)
    if unbuffered:
        command = unbuffered_command(command, executable, sandbox)
    if is_streamed and os.isatty(source):
        tell("type the input; Ctrl-D ends it")
    run = run_relayed(command, sandbox, source if is_streamed else None, stdout, stderr)
    if stderr is None:  # The streams were one. What a crash said is at its end, and any other text is output.
        return (
            replace(run, stdout=EMPTY) if run.exit_code != 0 and not run.limit else replace(run, stderr=b"")
        )
    return run


def failure_of(problem: Problem, run: RunResult, executable: Executable, tier: str) -> Judgement | None:
    """In the words of `judge run`."""
    failure = judge_run(run, problem.limits, executable)
    if failure is None:
        return None
    failure = explained(failure, problem, run, executable)
    return with_remarks(failure, run, problem.limits, executable.program, tier, doubt="")


def cause_of_silence(problem: Problem, run: RunResult, executable: Executable) -> str:
    """Why a run that ended well left no output; empty if it left some, or if no hint applies."""
    if not run.ok or with_output(problem, run).stdout.size:
        return ""
    silence = Judgement(Verdict.WA, "there is no output")
    hinted = explained(silence, problem, run, executable)
    return "" if hinted == silence else hinted.message


def _as_a_test(source: int, encoding: str | None) -> Blob:
    """All of it, in the clean form in which a test would be judged."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        with path.open("wb") as stream:
            for data in chunks_from(source):
                stream.write(data)
                if stream.tell() > MAX_INPUT_MIB << 20:
                    raise InputError(f"an input file may have at most {MAX_INPUT_MIB} MiB")
        files = DataFiles(path.parent, encoding)
        content = files.read(path, "the input")
        print_notices(files.notices())
        return Blob(path.open("rb")) if content.path == path else content
