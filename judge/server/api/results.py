"""What a run comes to in Judge0's terms, which have no status for too much memory or output."""

import os
import signal

from judge.languages import Executable
from judge.model import Judgement, Verdict
from judge.sandbox import Limit, RunResult
from judge.server.api.submission import Judge0Result, Judge0Status, Judge0Submission

_BLANKS = b" \t\n\v\f\r\0"
_BY_VERDICT = {
    Verdict.AC: Judge0Status.ACCEPTED,
    Verdict.WA: Judge0Status.WRONG_ANSWER,
    Verdict.TLE: Judge0Status.TIME_LIMIT_EXCEEDED,
    Verdict.MLE: Judge0Status.OTHER,
    Verdict.OLE: Judge0Status.SIGXFSZ,
}
_BY_SIGNAL: dict[int | None, Judge0Status] = {
    None: Judge0Status.NZEC,
    signal.SIGSEGV: Judge0Status.SIGSEGV,
    signal.SIGXFSZ: Judge0Status.SIGXFSZ,
    signal.SIGFPE: Judge0Status.SIGFPE,
    signal.SIGABRT: Judge0Status.SIGABRT,
}


def judge_output(run: RunResult, submission: Judge0Submission) -> Judgement:
    """Only blanks at the end of a line, and of the whole text, may differ."""
    expected = submission.expected_output
    is_right = expected is None or _trimmed(run.stdout.read()) == _trimmed(expected)
    return Judgement(Verdict.AC if is_right else Verdict.WA)


def result_of(
    judgement: Judgement, run: RunResult, submission: Judge0Submission, executable: Executable
) -> Judge0Result:
    stderr = run.whole_stderr.read() if run.whole_stderr else run.stderr
    if len(stderr) > submission.max_file_size << 10:  # Its middle may have been cut out, within a character.
        stderr = stderr.decode(errors="replace").encode()
    notices = () if judgement.verdict is Verdict.TLE else judgement.notices  # Its message has any doubt.
    return Judge0Result(
        _status(judgement, run),
        stdout=_start_of(run, submission.max_file_size << 10) or None,
        stderr=_with_own_names(stderr, executable) or None,
        compile_output=executable.log.encode() or None,
        message="; ".join(filter(None, (_cause(judgement, run, submission), *notices))) or None,
        exit_code=run.exit_code,
        exit_signal=run.signal,
        time=run.cpu_ms / 1000,
        wall_time=run.wall_ms / 1000,
        memory=run.memory_kib,
    )


def _trimmed(text: bytes) -> bytes:
    return b"\n".join(line.rstrip(_BLANKS) for line in text.rstrip(_BLANKS).split(b"\n"))


def _status(judgement: Judgement, run: RunResult) -> Judge0Status:
    if judgement.verdict is not Verdict.RE:
        return _BY_VERDICT[judgement.verdict]
    return Judge0Status.OTHER if run.limit else _BY_SIGNAL.get(run.signal, Judge0Status.OTHER)


def _cause(judgement: Judgement, run: RunResult, submission: Judge0Submission) -> str:
    """A limit is given as the client set it."""
    if judgement.verdict is Verdict.TLE:
        return f"Time limit exceeded: {judgement.message}"
    if judgement.verdict is Verdict.MLE:
        return f"Memory limit exceeded: memory_limit is {submission.memory_limit} KB"
    if judgement.verdict is Verdict.OLE and not run.too_many_files:
        return f"Output limit exceeded: max_file_size is {submission.max_file_size} KB"
    if run.limit is Limit.TASKS:
        return f"Too many threads: max_processes_and_or_threads is {submission.max_processes_and_or_threads}"
    return judgement.message


def _start_of(run: RunResult, size: int) -> bytes:
    """Text is not cut within a character, which would leave it unreadable without base64."""
    output = run.stdout.read(size + 1)
    if len(output) <= size:
        return output
    starts = (end for end in range(size, size - 4, -1) if output[end] & 0xC0 != 0x80)
    return output[: next(starts, size)]


def _with_own_names(stderr: bytes, executable: Executable) -> bytes:
    """A traceback names the files as they lie in our cache."""
    folder, layout = os.fsencode(f"{executable.folder}/"), executable.layout
    return stderr.replace(folder + layout.entry.encode(), layout.original_entry.encode()).replace(folder, b"")
