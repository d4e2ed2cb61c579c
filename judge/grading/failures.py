"""The verdict of a run that did not end well, and its cause in plain words."""

from __future__ import annotations

import re
import signal
from dataclasses import replace
from itertools import dropwhile
from typing import TYPE_CHECKING

from judge.base.text import count_of, one_line, printable
from judge.checkers.figures import told_apart
from judge.grading.crashes import describe_exception, missing_module
from judge.grading.hints import THREAD_CRASH, Evidence, hints_for_compile_log, with_hint
from judge.grading.running import with_output
from judge.model import Judgement, Limits, Problem, Verdict
from judge.sandbox.folder import MAX_NEW_ENTRIES
from judge.sandbox.protocol import MAX_TASKS, Limit, RunResult

if TYPE_CHECKING:
    from judge.languages import Executable

_LINE_CHARACTERS = 200
_STDERR_LINES, _ASKED_LINES = 6, 50
_LOG_LINES, _LOG_ERRORS = 20, 3

_SIGNALS = {
    "SIGSEGV": "invalid memory access, such as an index out of range or a null pointer",
    "SIGBUS": "invalid memory access",
    "SIGFPE": "arithmetic error, usually an integer division by zero",
    "SIGABRT": "aborted, as by a failed assertion or an uncaught exception",
    "SIGILL": "illegal instruction, often from a function that ends without returning a value",
    "SIGTRAP": "hit a trap, often from a function that ends without returning a value",
    "SIGSYS": "made a system call that the sandbox forbids",
    "SIGPIPE": "wrote after the other side had stopped reading",
    "SIGKILL": "killed",
}
# Where the first lines of a report tell the cause, and its last ones only how the runtime got there.
_REPORT_START = re.compile(
    r"ERROR: \w+Sanitizer|: runtime error: |^Exception in thread \"|^thread '.*panicked|^panic: "
    r"|^fatal error: |^\S+\.[cm]?js:\d+$|^Runtime error \d+|^An unhandled exception"
    r"|^Unhandled exception\. |^Stack overflow\.$"
)
_NOISE = re.compile(r"\s*$|\s+at .*\bnode:|Node\.js v|note: run with `RUST_BACKTRACE")
_COMPILE_ERROR = re.compile(
    r"\berror\b(\[\w+\]| CS\d+)?:|\b(Error|Fatal):|undefined reference|^\S+\.go:\d+:\d+:"
)
# GCC's notes on every overload in a system header that did not match, each with its lines of source;
# and the three ways in which Free Pascal says that there were errors.
_LOG_NOISE = re.compile(
    r"(?m)^(?:In file included from /.*|/[^:\n]+:\d+:\d+: note: .*)(?:\n .*)*\n"
    r"|^(?:.* Fatal: There were \d+ errors .*|Fatal: Compilation aborted)$\n?"
    r"|^Error: .* returned an error exitcode$\n?"
)


def judge_run(run: RunResult, limits: Limits, executable: Executable) -> Judgement | None:
    """TLE, MLE, OLE or RE; None if the program ended well, and its output should be checked."""
    if run.ok:
        return None
    if run.limit is not None:
        return judge_limit(run, limits)
    stderr, program = executable.in_users_words(run.stderr), executable.program
    details = _cause_in(stderr)
    if executable.ran_out_of_memory(run):
        return Judgement(
            Verdict.MLE, f"asked for more memory than the {limits.memory_mib} MiB allowed", details
        )
    if run.signal is None:
        exception = describe_exception(stderr, program) if run.exit_code == 1 else ""
        message = exception or f"ended with exit status {run.exit_code}"
        return Judgement(Verdict.RE, message, details, cause=missing_module(stderr, program))
    return Judgement(Verdict.RE, describe_signal(run.signal), details)


def describe_signal(number: int) -> str:
    try:
        name = signal.Signals(number).name
    except ValueError:
        name = str(number)
    return f"{_SIGNALS.get(name, 'ended by a signal')} (signal {name})"


def judge_limit(run: RunResult, limits: Limits) -> Judgement:
    cpu, wall = run.cpu_ms / 1000, run.wall_ms / 1000
    match run.limit:
        case Limit.CPU:
            allowed = f"the {limits.cpu_seconds:g} s allowed"
            if cpu <= limits.cpu_seconds:
                return Judgement(Verdict.TLE, f"was stopped when its CPU time reached {allowed}")
            used = told_apart(cpu, limits.cpu_seconds, 3, "f")[0]
            return Judgement(Verdict.TLE, f"used {used} s of CPU time, over {allowed}")
        case Limit.WALL:
            used = (
                f"stopped after {wall:.1f} s ({limits.wall_limit:g} s allowed), with {cpu:.2f} s of CPU time"
            )
            if run.share_without_core > 1 / 2:
                return Judgement(Verdict.TLE, f"{used}: the machine was too busy to run it")
            if cpu > limits.wall_limit * 0.9:  # Its wall limit was the nearer one.
                return Judgement(Verdict.TLE, used)
            return Judgement(Verdict.TLE, f"{used}: it was idle, sleeping or waiting for input")
        case Limit.MEMORY:
            peak, allowed = run.memory_kib / 1024, f"the {limits.memory_mib} MiB allowed"
            if peak <= limits.memory_mib:  # It was stopped as it asked, before it could use any of it.
                return Judgement(Verdict.MLE, f"one allocation failed: it asked for more than {allowed}")
            used = told_apart(peak, limits.memory_mib, 1, "f")[0]
            return Judgement(Verdict.MLE, f"used {used} MiB of memory, over {allowed}")
        case Limit.OUTPUT:
            start = one_line(run.stdout.read(60))
            message = f"printed more than the {limits.output_mib} MiB allowed (an endless loop?)"
            return Judgement(Verdict.OLE, message, (f"it starts: {start}...",) if start else ())
        case Limit.FILES if run.too_many_files:
            allowed = f"the sandbox allows {MAX_NEW_ENTRIES} files and folders, nested at most 32 deep"
            return Judgement(Verdict.OLE, f"made too many files: {allowed}")
        case Limit.FILES:
            return Judgement(Verdict.OLE, f"wrote more to files than the {limits.output_mib} MiB allowed")
    return Judgement(Verdict.RE, f"started more than the {MAX_TASKS} threads that the sandbox allows")


def explained(judgement: Judgement, problem: Problem, run: RunResult, executable: Executable) -> Judgement:
    """With the hint that applies to the run."""
    stderr = executable.in_users_words(run.stderr)
    output = with_output(problem, run).stdout
    evidence = Evidence(executable.program, problem.file_io, run, output, stderr, problem.rules)
    return with_hint(judgement, evidence)


def with_stderr(judgement: Judgement, stderr: str, *, in_full: bool) -> Judgement:
    """After a crash, the details have its cause already. After WA, stderr is mostly debugging lines."""
    more: tuple[str, ...] = ()
    if in_full and stderr.strip():
        lines = stderr.rstrip("\n").split("\n")
        if len(lines) > 2 * _ASKED_LINES:
            lines[_ASKED_LINES:-_ASKED_LINES] = ["..."]
        more = tuple(f"stderr: {_shortened(line)}" for line in lines)
    elif judgement.verdict is Verdict.WA and stderr.strip():
        is_crash = THREAD_CRASH.search(stderr)
        more = _cause_in(stderr) if is_crash else ("`judge run --show-stderr` shows what it wrote to stderr",)
    return replace(judgement, details=(*judgement.details, *more))


def _cause_in(stderr: str) -> tuple[str, ...]:
    """The few lines of stderr that say why a program died."""
    lines = [line for line in stderr.split("\n") if not _NOISE.match(line)]
    start = next((index for index, line in enumerate(lines) if _REPORT_START.search(line[:500])), None)
    chosen = lines[-_STDERR_LINES:] if start is None else lines[start : start + _STDERR_LINES]
    chosen = list(dropwhile(lambda line: not line.strip(" ^~"), chosen))  # carets under a line that was cut
    return tuple(_shortened(line.expandtabs(4)) for line in chosen)


def _shortened(line: str) -> str:
    return printable(line[:_LINE_CHARACTERS]) + ("..." if len(line) > _LINE_CHARACTERS else "")


def explain_compile_log(log: str) -> str:
    """The first errors of a compiler's log, without the warnings before them or the notes on libraries."""
    lines = _LOG_NOISE.sub("", log).strip("\n").split("\n")
    errors = [index for index, line in enumerate(lines) if _COMPILE_ERROR.search(line[:1000])]
    start = 0
    if errors and errors[0] >= _LOG_LINES // 2:
        start = errors[0]
    stop = min([start + _LOG_LINES, *errors[_LOG_ERRORS : _LOG_ERRORS + 1]])
    # An error deep in a template is of use only with the line of the user's code that led to it.
    origin = [line for line in lines[:start] if line.endswith("required from here")][-1:]
    shown = [_shortened(line) for line in (*origin, *lines[start:stop])]
    if lines[stop:]:
        shown.append(f"... and {count_of(len(lines) - stop, 'more line')}")
    return "\n".join((*shown, *(f"hint: {hint}" for hint in hints_for_compile_log(log))))
