"""What graders and workers say to each other, as the JSON of `judge.jobs.codec`.

The annotations are the schema. What they cannot express is checked here, and raises ValueError.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from judge.jobs.execution import Job
from judge.model import CaseResult, GroupResult, Problem, Program, Report, Verdict

_DIGEST = re.compile("[0-9a-f]{64}")
_ID = re.compile("[0-9a-f]{16}")


@dataclass(frozen=True)
class Needs:
    """What a worker must have to take a job."""

    language: str
    tools: frozenset[str] = frozenset()
    """The languages of the problem's checkers and interactors."""

    def __str__(self) -> str:
        tools = ", ".join(sorted(self.tools))
        return f"{self.language} with checkers in {tools}" if tools else self.language


@dataclass(frozen=True)
class Lane:
    """One of a run's queues."""

    needs: Needs
    urgent: bool = False
    """For jobs that are sent again. Workers look here first."""

    @property
    def queue(self) -> str:
        languages = "+".join((self.needs.language, *sorted(self.needs.tools)))
        return f"{'again' if self.urgent else 'first'}:{languages}"


@dataclass(frozen=True)
class Run:
    """A grader's notice on the board."""

    id: str
    version: str
    lanes: tuple[Lane, ...] = ()

    def __post_init__(self) -> None:
        _require(_ID.fullmatch(self.id), "a run's id is 16 hexadecimal digits")


@dataclass(frozen=True)
class Compiler:
    key: str
    """Its `toolchain_key`."""
    description: str


@dataclass(frozen=True)
class Offer:
    """A worker's notice on the board."""

    id: str
    name: str
    version: str
    slots: int
    compilers: Mapping[str, Compiler]
    """By the languages whose submissions it takes."""
    tools: frozenset[str]
    """The languages in which it can run a checker."""
    slowness: float | None = None
    """As `judge doctor` measures it."""

    def __post_init__(self) -> None:
        _require(self.slots > 0, "a worker has slots")
        _require(self.slowness is None or 0 < self.slowness < math.inf, "slowness is a positive number")

    def meets(self, needs: Needs) -> bool:
        return needs.language in self.compilers and needs.tools <= self.tools


@dataclass(frozen=True)
class Ticket:
    """One attempt at a job."""

    job: str
    serial: int
    """Tells it from the job's earlier tickets."""
    problem: str
    """The digest of the problem's JSON."""
    program: str
    """The program's JSON. Both name their files by digest."""
    known: Mapping[str, Mapping[str, CaseResult]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _require(_DIGEST.fullmatch(self.problem), "a problem is named by its digest")


@dataclass(frozen=True)
class Reply:
    job: str
    serial: int
    worker: str
    toolchain: str = ""
    report: Report | None = None
    trouble: str = ""
    """Why there is no report."""


def tools_of(problem: Problem) -> frozenset[str]:
    return frozenset(tool.language for tool in problem.tools)


def check_program(program: Program) -> None:
    _check_names(program.files)


def check_problem(problem: Problem) -> None:
    for files in problem.included.values():
        _check_names(files)
    for case in problem.cases:
        _check_names(case.files)
    for tool in problem.tools:
        check_program(tool)
    if problem.file_io:
        _check_names(filter(None, (*problem.file_io.inputs, problem.file_io.output)))


def check_report(report: Report, toolchain: str, job: Job) -> None:
    """That it can be this job's report. Whether it is true, only the worker knows."""
    problem = job.problem
    _require((report.problem, report.language) == (problem.id, job.program.language), "it is another job's")
    is_error = report.verdict is Verdict.JE
    _require(_DIGEST.fullmatch(toolchain) or (is_error and not toolchain), "it names no toolchain")
    names = [case.name for case in report.cases]
    ran_nothing = not names and (is_error or report.verdict is Verdict.CE)
    _require(ran_nothing or names == [case.name for case in problem.cases], "it is of other tests")
    maximum = problem.secret.max_score
    is_possible = report.score >= 0 and (maximum is None or report.score <= maximum)
    _require(report.max_score == maximum and is_possible, "its score is impossible")
    parts: tuple[Report | GroupResult | CaseResult, ...] = (report, *report.groups, *report.cases)
    try:
        total = sum(float(part.score) + float(part.max_score or 0) for part in parts)
        total += sum(case.cpu_ms + case.wall_ms + case.memory_kib for case in report.cases)
    except OverflowError:
        total = math.inf
    _require(math.isfinite(total), "it has figures that no page could show")


def _check_names(names: Iterable[str]) -> None:
    """These become files in a build or working folder."""
    for name in names:
        parts = name.removesuffix("/").split("/")
        stays_inside = "\0" not in name and "" not in parts and ".." not in parts
        _require(stays_inside, f"the file name {name!r:.80} leads out of its folder")


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise ValueError(rule)
