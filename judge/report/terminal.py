"""Tables, colour and explanations for a terminal."""

import os
import re
import sys
from typing import TextIO

from judge.base.text import printable
from judge.model import CaseResult, Verdict

USUAL_COLOUR = "\x1b[0m"
_GREEN, _RED, _YELLOW, _MAGENTA, _FAINT = "32", "31", "33", "35", "2"
_COLOURS = {
    Verdict.AC: _GREEN,
    Verdict.TLE: _YELLOW,
    Verdict.MLE: _YELLOW,
    Verdict.OLE: _YELLOW,
    Verdict.JE: _MAGENTA,
    Verdict.SKIP: _FAINT,
}


def in_own_colours(text: str | bytes) -> str:
    """As `printable`, but for the colours of a debugging macro, which can do no harm."""
    text = text.decode("utf-8", "surrogateescape") if isinstance(text, bytes) else text
    parts = re.split(r"(\x1b\[[0-9;]{0,40}m)", text)
    return "".join(part if n % 2 else printable(part) for n, part in enumerate(parts))


def paint(text: str, verdict: Verdict, stream: TextIO | None = None) -> str:
    """In the verdict's colour, if the stream (by default stdout) is a terminal that wants colour."""
    if not (stream or sys.stdout).isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    return f"\x1b[{_COLOURS.get(verdict, _RED)}m{text}{USUAL_COLOUR}"


def label_of(result: CaseResult, stream: TextIO | None = None) -> str:
    """Of a case that was run. Only one without an answer is then SKIP."""
    return "ran" if result.verdict is Verdict.SKIP else paint(f"{result.verdict:<3}", result.verdict, stream)


def time_and_memory(cpu_ms: float, memory_kib: int) -> tuple[str, str]:
    return f"{cpu_ms / 1000:.3f} s", f"{memory_kib / 1024:.1f} MiB"


def explain(result: CaseResult) -> str:
    """The verdict and its cause, with the details indented below."""
    heading = f"{paint(result.verdict, result.verdict)}: {result.message}".removesuffix(": ")
    return "\n".join((heading, *(f"  {line}" for line in result.details)))
