"""The table of hints for a run that failed. The first that applies is given."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from judge.grading.hints import files
from judge.grading.hints.evidence import Evidence
from judge.model import Judgement, Verdict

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


def _when(applies: Callable[[Evidence], object], words: str) -> Callable[[Evidence], str]:
    return lambda evidence: words if applies(evidence) else ""


def _has_void_main(evidence: Evidence) -> bool:
    return evidence.language == "c" and evidence.run.signal is None and evidence.has(r"\bvoid\s+main\s*\(")


def _was_drawn_by_crt(evidence: Evidence) -> bool:
    if evidence.language != "pascal" or not evidence.has(r"(?i)\buses\b[\w\s,]{0,200}\bcrt\b"):
        return False
    start = evidence.output.read(1 << 16)
    return b"\x1b" in start or any(len(line) == _SCREEN_COLUMNS for line in start.splitlines())


def _pascal_error(evidence: Evidence) -> str:
    words = _PASCAL_ERRORS.get(str(evidence.run.exit_code)) if evidence.language == "pascal" else None
    said = evidence.stderr + evidence.run.stdout.read(1 << 16).decode("ascii", "replace")
    return f"in Pascal that means: {words}" if words and "Runtime error" in said else ""


_HINTS = (
    Hint(_ANY, files.hidden_by_macro, is_notice=True),
    Hint(_ANY, files.streams_for_files),
    Hint(_ANY, files.wrong_names),
    Hint(_ANY, files.wrong_freopen),
    Hint(_ANY, files.files_for_streams),
    Hint(
        _WA,
        _when(lambda evidence: THREAD_CRASH.search(evidence.stderr), "a thread died of an uncaught error"),
    ),
    Hint(_WA, files.closed_too_early),
    Hint(_WA, files.output_elsewhere),
    Hint(_RE, _when(_has_void_main, "`void main` leaves the exit status to chance: write `int main`")),
    Hint(_RE, _pascal_error),
    Hint(
        _WA,
        _when(_was_drawn_by_crt, "the unit crt wraps lines at 80 columns and adds screen codes: remove it"),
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
            return replace(judgement, message=f"{judgement.message}; {words}", notices=notices)
    return judgement
