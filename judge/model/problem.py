"""A problem: its cases, their groups, and how they are judged."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cache, cached_property
from pathlib import Path

from judge.base.blob import EMPTY, Blob
from judge.model.materials import NO_MATERIALS, Materials, Unmade
from judge.model.program import COMPILE_LIMITS, DEFAULT_LIMITS, TOOL_LIMITS, BuildSettings, Limits, Program
from judge.model.task import BATCH, Interactive, MultiPass, Task

ONLINE_JUDGE = "ONLINE_JUDGE"
NO_BUILD_SETTINGS = BuildSettings()


@dataclass(frozen=True)
class Checker:
    """A built-in comparison, or the calling convention of `program`."""

    name: str = "lines"
    args: tuple[str, ...] = ()
    program: Program | None = None


@dataclass(frozen=True)
class FileIo:
    """The files that a submission reads and writes in place of stdin and stdout.

    Their letter case counts only under the strict rules.
    """

    inputs: tuple[str, ...]
    output: str | None
    optional: bool = False
    """The files are only other names for stdin and stdout, which work too."""


@dataclass(frozen=True)
class Case:
    """One test, with the limits and the checker that apply to it."""

    name: str
    input: Blob
    answer: Blob
    max_score: Fraction | None = Fraction(0)
    """What the case gives its group when accepted in full. None is unbounded."""
    limits: Limits = DEFAULT_LIMITS
    checker: Checker = Checker()
    args: tuple[str, ...] = ()
    files: Mapping[str, Blob] = field(default_factory=dict)
    """Copied into the submission's working folder."""
    validator_args: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Arguments by input validator; the key `*` stands for every validator."""
    public: bool = False
    """Whether contestants may see the data: samples, and cases with full feedback."""
    hint: str = ""
    description: str = ""
    requires: tuple[str, ...] = ()
    """Earlier cases that must be accepted for this one to be run."""
    pass_fail: bool = False
    """The case has no score of its own, and a checker that gives it one is at fault."""
    reject_score: Fraction = Fraction(0)
    """What the case gives its group when it fails."""
    interactor_args: tuple[str, ...] = ()
    """After the interactor's own."""
    quotes_streams: bool = False
    """The result has the start of the program's output and stderr, for one who tries it out."""
    is_recorded: bool = field(default=False, compare=False)
    """In a dialogue, a transcript is kept, which slows it down."""
    keeps_stderr: bool = field(default=False, compare=False)
    """The run has `whole_stderr`."""

    @property
    def data_identity(self) -> tuple[int, int]:
        """Equal for cases to which the reader gave the same input and answer: one test, in several groups."""
        return id(self.input), id(self.answer)

    @property
    def is_unmade(self) -> bool:
        return isinstance(self.input, Unmade) or isinstance(self.answer, Unmade)


class Aggregation(StrEnum):
    SUM = "sum"
    MIN = "min"
    MAX = "max"
    AVERAGE = "avg"
    PASS_FAIL = "pass-fail"


@dataclass(frozen=True)
class LegacyGrader:
    """How a legacy ICPC group reaches a verdict of its own. The group scores only if that is AC."""

    stop_at_rejection: bool = True
    """Whatever follows the first rejected child does not count."""
    worst_error: bool = True
    """The gravest failure names the verdict, rather than the first."""
    accept_any: bool = False
    accept_always: bool = False

    @property
    def needs_all(self) -> bool:
        """Whether one rejected child rejects the group."""
        return not (self.accept_any or self.accept_always)


@dataclass(frozen=True)
class Group:
    """Tests, or further groups, that are scored together."""

    name: str
    children: tuple[Group | Case, ...]
    max_score: Fraction | None
    aggregation: Aggregation = Aggregation.SUM
    requires: tuple[str, ...] = ()
    """Groups (or `sample`) that must be accepted for this one to be run."""
    grader: LegacyGrader | None = None

    def groups(self) -> Iterator[Group]:
        """This group and all below it, each before its children."""
        yield self
        for child in self.children:
            if isinstance(child, Group):
                yield from child.groups()

    def cases(self) -> Iterator[Case]:
        for child in self.children:
            if isinstance(child, Group):
                yield from child.cases()
            else:
                yield child


@dataclass(frozen=True)
class GraderNames:
    """The included file that a program starts in, and which calls the submission's functions.

    Both names lack their extension, which is the language's. A language without that file cannot be used.
    """

    main: str
    submission: str
    """What the submission's file is named: the class, unit or module that the grader knows it as."""

    def __post_init__(self) -> None:
        if any(character in self.submission for character in "/\0"):
            raise ValueError("a submission's name is not a path")


class Rules(StrEnum):
    """How a program written on Windows is treated. docs/rules.md has the table."""

    STANDARD = "standard"
    STRICT = "strict"
    LENIENT = "lenient"


@dataclass(frozen=True)
class Problem:
    """All that judging needs, whatever the package's format."""

    id: str
    title: str
    secret: Group
    samples: tuple[Case, ...] = ()
    limits: Limits = DEFAULT_LIMITS
    """The limits to show. Each case carries the ones that it is run under."""
    format: str = "plain"
    root: Path | None = None
    """The folder that it was read from; for a zip, the unpacked copy."""
    statements: Mapping[str, Path] = field(default_factory=dict)
    """By language code."""
    file_io: FileIo | None = None
    task: Task = BATCH
    infer_time_limit: bool = False
    """The package gives no time limit: it follows from the example submissions."""
    compile_limits: Limits = COMPILE_LIMITS
    checker_limits: Limits = TOOL_LIMITS
    notices: tuple[str, ...] = ()
    """What the reader wants the user to know, such as that line ends were converted."""
    pass_fail: bool = False
    """Any failure, in a sample too, makes the score zero."""
    languages: tuple[str, ...] | None = None
    """The ids of the languages that submissions may use. None allows all."""
    included: Mapping[str, Mapping[str, bytes]] = field(default_factory=dict)
    """Files added to a submission before it is built, by language id; `default` serves the others."""
    code_limit_kib: int | None = None
    preamble: bytes = b""
    """Put before the text of a C or C++ submission."""
    no_big_numbers: bool = False
    """DMOJ's `nobigmath`: Java may not use BigInteger or BigDecimal."""
    materials: Materials = field(default=NO_MATERIALS, compare=False, repr=False)
    rules: Rules = Rules.STANDARD
    grader: GraderNames | None = None
    macro: str = ONLINE_JUDGE
    """Defined in C, C++ and Pascal, so that a submission can tell that it is being judged."""
    build_settings: BuildSettings = field(default=NO_BUILD_SETTINGS, repr=False)
    unanswered: tuple[Case, ...] = field(default=(), compare=False)
    """Inputs without an answer, if the reader was asked for them. `cases` lacks them, so they never score."""

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        """Every case, in the order of judging."""
        return (*self.samples, *self.secret.cases())

    @property
    def tools(self) -> tuple[Program, ...]:
        """The programs that judging runs beside a submission, each once."""
        programs = (*self.task.tools, *(case.checker.program for case in self.cases))
        return tuple({id(program): program for program in programs if program}.values())

    def stripped(self) -> Problem:
        """Only what judging needs, and so no paths: the problem as it is keyed, or sent to a worker."""
        return replace(self, title="", root=None, statements={}, notices=(), materials=NO_MATERIALS)

    @property
    def interactive(self) -> bool:
        return isinstance(self.task, Interactive)

    @property
    def passes(self) -> int:
        """The most runs that one case may take."""
        return self.task.passes if isinstance(self.task, Interactive | MultiPass) else 1

    @property
    def unbuffered(self) -> bool:
        return isinstance(self.task, Interactive) and self.task.unbuffered


def empty_answer_notices(problem: Problem) -> Iterator[str]:
    """As when the solution that made them wrote to a file. Readers speak of answers that are missing."""
    cases = () if problem.task.is_dialogue else problem.cases
    if cases and not any(case.checker.program or case.answer is EMPTY or case.answer.size for case in cases):
        yield "every answer is empty, so a program that prints nothing passes every test"


def map_cases(problem: Problem, change: Callable[[Case], Case]) -> Problem:
    def changed(group: Group) -> Group:
        children = (changed(child) if isinstance(child, Group) else change(child) for child in group.children)
        return replace(group, children=tuple(children))

    samples, unanswered = tuple(map(change, problem.samples)), tuple(map(change, problem.unanswered))
    return replace(problem, samples=samples, secret=changed(problem.secret), unanswered=unanswered)


def map_limits(problem: Problem, change: Callable[[Limits], Limits]) -> Problem:
    change = cache(change)
    problem = map_cases(problem, lambda case: replace(case, limits=change(case.limits)))
    return replace(problem, limits=change(problem.limits))
