"""What judging finds: of one output, one case, one group and one submission."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"
    SKIP = "SKIP"


class CauseKind(StrEnum):
    OPENS_FILES = "opens files"
    OPENS_NO_FILE = "opens no file"
    WRONG_NAME = "wrong name"
    WRONG_CASE = "wrong case"
    HIDDEN_BY_MACRO = "hidden by macro"
    WINDOWS_HABIT = "windows habit"
    MISSING_MODULE = "missing module"


@dataclass(frozen=True)
class Cause:
    """A known reason for a failure, in a form that can be counted over a class."""

    kind: CauseKind
    subject: str = ""
    """From the source: the module, the habit, or the value of --file-io that would serve the program."""


@dataclass(frozen=True)
class Judgement:
    """What a checker, or a failed run, says of one output."""

    verdict: Verdict
    message: str = ""
    """One line that quotes neither test data nor output, so that anyone may see it."""
    details: tuple[str, ...] = ()
    """Lines that may quote both. Control characters are already made visible."""
    share: Fraction | None = None
    """The part of the case's score that was earned, if the checker gave one."""
    points: Fraction | None = None
    """The score itself, if the checker gave one."""
    notices: tuple[str, ...] = ()
    """A guess that this verdict rests on. Like the message, it quotes neither test data nor output."""
    cause: Cause | None = None


@dataclass(frozen=True)
class CaseResult:
    """How a submission did on one test."""

    name: str
    verdict: Verdict
    score: Fraction = Fraction(0)
    max_score: Fraction | None = Fraction(0)
    cpu_ms: float = 0
    wall_ms: float = 0
    memory_kib: int = 0
    message: str = ""
    """As in Judgement: safe to show for a secret case."""
    details: tuple[str, ...] = ()
    """As in Judgement: may quote secret data."""
    rerun: bool = False
    """The first run was too close to call or was disturbed, so the case ran again, alone."""
    notices: tuple[str, ...] = ()
    """As in Judgement."""
    provisional: bool = False
    """A TLE on a machine that was busy or slow. It is never reused."""
    cause: Cause | None = None
    forgiven: tuple[str, ...] = ()
    """The habits that the lenient rules mended to reach this result."""
    output: str = ""
    stderr: str = ""
    """The start of each, if the case `quotes_streams`."""


@dataclass(frozen=True)
class GroupResult:
    """How a submission did on one group."""

    name: str
    verdict: Verdict
    score: Fraction
    max_score: Fraction | None
    cases: tuple[str, ...]
    """The names of the cases directly in the group."""


@dataclass(frozen=True)
class Report:
    """How a submission did on the whole problem."""

    problem: str
    language: str
    sandbox: str
    verdict: Verdict
    score: Fraction
    max_score: Fraction | None
    cases: tuple[CaseResult, ...] = ()
    groups: tuple[GroupResult, ...] = ()
    compile_log: str = ""
    toolchain: str = ""
    message: str = ""
    """The cause of a JE that belongs to no single case."""
    notices: tuple[str, ...] = ()
    """The guesses that were made in building the program and in judging its cases, each once."""
    forgiven: tuple[str, ...] = ()
    """What the lenient rules forgave, each once, in words that quote neither test data nor output."""
