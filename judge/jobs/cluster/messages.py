"""What graders and workers say to each other, as the JSON of `judge.jobs.codec`.

The annotations are the schema. What they cannot express is checked here, and raises ValueError.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from judge.base.blob import digest_of
from judge.jobs.execution import Job
from judge.model import CaseResult, GroupResult, Problem, Program, Report, Verdict

MAX_ATTEMPTS = 3
WORKER_DIED = "its worker died or stopped answering"

_DIGEST = re.compile("[0-9a-f]{64}")
_RUN_ID = re.compile("[0-9a-f]{16}")


@dataclass(frozen=True)
class Requirements:
    """What a worker must have to take a job."""

    language: str
    tools: frozenset[str] = frozenset()
    """The languages of the problem's checkers and interactors."""

    @classmethod
    def of(cls, job: Job) -> "Requirements":
        return cls(job.program.language, frozenset(tool.language for tool in job.problem.tools))

    def __str__(self) -> str:
        tools = ", ".join(sorted(self.tools))
        return f"{self.language} with checkers in {tools}" if tools else self.language


@dataclass(frozen=True)
class Compiler:
    key: str
    """Its `toolchain_key`."""
    description: str


@dataclass(frozen=True)
class WorkerInfo:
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
    is_busy: bool = False

    def __post_init__(self) -> None:
        _require(self.slots > 0, "a worker has slots")
        _require(self.slowness is None or 0 < self.slowness < math.inf, "slowness is a positive number")

    @cached_property
    def pool(self) -> str:
        """The same for all workers that can take the same jobs."""
        return digest_of(ascii((self.version, sorted(self.compilers), sorted(self.tools))))[:16]

    def meets(self, requirements: Requirements) -> bool:
        return requirements.language in self.compilers and requirements.tools <= self.tools


@dataclass(frozen=True)
class JobRequest:
    run: str
    serial: int
    """Tells it from the run's other requests, even for the same job."""
    job: str
    problem: str
    """The digest of the problem's JSON."""
    program: str
    """The program's JSON. Both name their files by digest."""
    known: Mapping[str, Mapping[str, CaseResult]] = field(default_factory=dict)
    failures: int = 0
    """Of the job's earlier requests."""

    def __post_init__(self) -> None:
        _require(_RUN_ID.fullmatch(self.run), "a run's id is 16 hexadecimal digits")
        _require(_DIGEST.fullmatch(self.problem), "a problem is named by its digest")


@dataclass(frozen=True)
class JobReply:
    job: str
    serial: int
    worker: str
    toolchain: str = ""
    report: Report | None = None
    error: str = ""
    """Why there is no report."""
    attempts: int = 1
    """How often workers started on this request."""
    was_redelivered: bool = False

    def __post_init__(self) -> None:
        _require(self.attempts > 0, "a reply follows an attempt")


def check_program(program: Program) -> None:
    _check_names((*program.files, *program.headers))


def check_problem(problem: Problem) -> None:
    for files in (*problem.included.values(), *problem.build_settings.include_dirs):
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
