"""The table of hints for a run that failed. The first that applies is given."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from judge.grading.crashes import missing_module
from judge.grading.hints import files
from judge.grading.hints.evidence import Evidence
from judge.model import Cause, CauseKind, Judgement, Verdict

_WA, _RE = (Verdict.WA,), (Verdict.RE,)
# Without its input, a program works on whatever its variables happen to hold.
_ANY = (Verdict.WA, Verdict.RE, Verdict.TLE, Verdict.MLE, Verdict.OLE)

THREAD_CRASH = re.compile(r"(?m)^(?:Exception in thread |Exception ignored in thread|thread '.*panicked at)")
_SCREEN_COLUMNS = 80
_PASCAL_ERRORS = {
    "2": "a file was not found",
    "106": "it read a number where the input has none",
    "200": "division by zero",
    "201": "an index or a value is out of range",
    "202": "stack overflow",
    "207": "invalid floating-point operation",
    "215": "arithmetic overflow",
    "216": "invalid memory access, such as an index out of range",
}


class Hint(NamedTuple):
    verdicts: Collection[Verdict]
    find: Callable[[Evidence], str]
    """The hint's words; empty if it does not apply."""
    is_notice: bool = False
    """The failure comes of a choice of ours, which whoever grades should know of."""
    cause: Callable[[Evidence], Cause] | None = None


def _of_files(kind: CauseKind) -> Callable[[Evidence], Cause]:
    return lambda evidence: Cause(kind, files.option_that_serves(evidence))


def _habit(name: str) -> Callable[[Evidence], Cause]:
    return lambda _: Cause(CauseKind.WINDOWS_HABIT, name)


def _when(applies: Callable[[Evidence], object], words: str) -> Callable[[Evidence], str]:
    return lambda evidence: words if applies(evidence) else ""


def _has_void_main(evidence: Evidence) -> bool:
    return evidence.language == "c" and evidence.run.signal is None and evidence.has(r"\bvoid\s+main\s*\(")


def _waited_for_a_key(evidence: Evidence) -> bool:
    if not re.search(r"(?m)^ +input ?\(.*\n(?: .*\n)?EOFError", evidence.stderr) or evidence.is_silent:
        return False
    from judge.languages.habits import LAST_INPUT, has_habit

    return has_habit(evidence.program, LAST_INPUT)


def _was_drawn_by_crt(evidence: Evidence) -> bool:
    if evidence.language != "pascal" or not evidence.has(r"(?i)\buses\b[\w\s,]{0,200}\bcrt\b"):
        return False
    start = evidence.output.read(1 << 16)
    return b"\x1b" in start or any(len(line) == _SCREEN_COLUMNS for line in start.splitlines())


def _missing_module(evidence: Evidence) -> str:
    cause, env = missing_module(evidence.stderr, evidence.program), evidence.program.python_env
    if cause and env:
        return f"{cause.subject} is not in the --python-env, which is {env.description}"
    return (
        f"{cause.subject} is not in the standard library; --python-env DIR offers a venv's packages"
        if cause
        else ""
    )


def _pascal_error(evidence: Evidence) -> str:
    words = _PASCAL_ERRORS.get(str(evidence.run.exit_code)) if evidence.language == "pascal" else None
    said = evidence.stderr + evidence.run.stdout.read(1 << 16).decode("ascii", "replace")
    return f"in Pascal that means: {words}" if words and "Runtime error" in said else ""


_HINTS = (
    Hint(_RE, _missing_module),
    Hint(_ANY, files.hidden_by_macro, is_notice=True, cause=_of_files(CauseKind.HIDDEN_BY_MACRO)),
    Hint(_ANY, files.streams_for_files, cause=_of_files(CauseKind.OPENS_NO_FILE)),
    Hint(_ANY, files.wrong_names, cause=_of_files(CauseKind.WRONG_NAME)),
    Hint(_ANY, files.wrong_case, cause=_of_files(CauseKind.WRONG_CASE)),
    Hint(_ANY, files.wrong_freopen),
    Hint(_ANY, files.files_for_streams, cause=_of_files(CauseKind.OPENS_FILES)),
    Hint(
        _WA,
        _when(lambda evidence: THREAD_CRASH.search(evidence.stderr), "a thread died of an uncaught error"),
    ),
    Hint(_WA, files.closed_too_early),
    Hint(_WA, files.output_elsewhere),
    Hint(
        _RE,
        _when(_has_void_main, "`void main` leaves the exit status to chance: write `int main`"),
        cause=_habit("`void main`"),
    ),
    Hint(
        _RE,
        _when(_waited_for_a_key, "the last input() waits for a key, and the test has none: remove it"),
        cause=_habit("a last input()"),
    ),
    Hint(_RE, _pascal_error),
    Hint(
        _WA,
        _when(_was_drawn_by_crt, "the unit crt wraps lines at 80 columns and adds screen codes: remove it"),
        cause=_habit("the unit crt"),
    ),
    Hint(
        _WA,
        _when(
            lambda evidence: evidence.is_silent and evidence.stderr.strip(),
            "the program wrote to stderr, which is not judged",
        ),
    ),
)


def with_hint(judgement: Judgement, evidence: Evidence) -> Judgement:
    for hint in _HINTS:
        if judgement.verdict in hint.verdicts and (words := hint.find(evidence)):
            notices = (*judgement.notices, words) if hint.is_notice else judgement.notices
            cause = hint.cause(evidence) if hint.cause else None
            message = f"{judgement.message}; {words}"
            return replace(judgement, message=message, notices=notices, cause=judgement.cause or cause)
    return judgement
