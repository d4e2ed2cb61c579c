"""An uncaught exception's type and line, in words that anyone may see.

A program controls its stderr, and could put a secret test there. So nothing is quoted from it: it only
chooses among the language's own exceptions, the classes that the source declares, and the source's lines.
"""

import builtins
import re
from collections.abc import Collection
from typing import NamedTuple

from judge.languages import get_language
from judge.model import Cause, CauseKind, Program


class _Traceback(NamedTuple):
    """How a runtime reports an exception."""

    name: str
    frame: str
    """Captures a file and a line."""
    innermost: int
    """Which of the matches, first or last, is the exception that ended the program and where it arose."""
    known: Collection[str]


_PYTHON = _Traceback(
    r"(?m)^  File .*\n(?:  .*\n){0,9}+(?:[\w<>]++\.)*+(\w++)(?::|$)",
    r'(?m)^  File "([^"\n]+)", line (\d{1,9})\b',
    -1,
    {
        name
        for name, kind in vars(builtins).items()
        if isinstance(kind, type) and issubclass(kind, BaseException)
    }
    | {"JSONDecodeError", "InvalidOperation", "DivisionByZero", "StatisticsError", "Empty", "error"},
)
_JAVA = _Traceback(
    r'(?m)^Exception in thread "main" (?:\w++[.$])*+(\w++)(?::|$)',
    r"(?m)^\tat [^(\n]*+\((.+):(\d{1,9})\)$",
    0,
    {"AssertionError", "ExceptionInInitializerError", "StackOverflowError"}
    | {
        f"{name}Exception"
        for name in (
            *("", "Arithmetic", "ArrayIndexOutOfBounds", "ClassCast", "ConcurrentModification", "EmptyStack"),
            *("FileNotFound", "IO", "IllegalArgument", "IllegalFormatConversion", "IllegalState"),
            *("IndexOutOfBounds", "InputMismatch", "NegativeArraySize", "NoSuchElement", "NullPointer"),
            *("NumberFormat", "Runtime", "StringIndexOutOfBounds", "UnsupportedOperation"),
        )
    },
)
_NODE = _Traceback(
    r"(?m)^(\w++)(?: \[\w+\])?(?::.*)?\n(?=    at |Require stack:)",
    r"(?m)^    at (?:[^(\n]*+\()?(.+):(\d{1,9}):\d+\)?(?: \{)?$",
    0,
    {"Error", "RangeError", "ReferenceError", "SyntaxError", "TypeError"},
)
_TRACEBACKS = {"python3": _PYTHON, "pypy3": _PYTHON, "java": _JAVA, "kotlin": _JAVA, "javascript": _NODE}


def describe_exception(stderr: str, program: Program) -> str:
    """As in "ZeroDivisionError in sum.py, line 3". Empty if stderr tells of none."""
    form = _TRACEBACKS.get(get_language(program.language).counts_as)
    if form is None or not (names := re.findall(form.name, stderr)):
        return ""
    name = names[form.innermost]
    if name not in form.known and not _has(program, rf"\bclass\s+{name}\b"):
        name = "an uncaught exception"
    lengths = {file: content.count(b"\n") + 1 for file, content in program.files.items()}
    frames = ((file, int(line)) for file, line in re.findall(form.frame, stderr))
    own = [f" in {file}, line {line}" for file, line in frames if 0 < line <= lengths.get(file, 0)]
    return f"{name:.80}{own[form.innermost] if own else ''}"


def missing_module(stderr: str, program: Program) -> Cause | None:
    """Only one that the source imports."""
    found = re.search(r"(?m)^ModuleNotFoundError: No module named '(\w{1,40})[.']", stderr)
    if found and _has(program, rf"(?m)^[ \t]*(?:from|import)\s(?:[\w., ]{{0,200}}, *| *){found[1]}\b"):
        return Cause(CauseKind.MISSING_MODULE, found[1])
    return None


def _has(program: Program, pattern: str) -> bool:
    return any(re.search(pattern, content.decode(errors="replace")) for content in program.files.values())
