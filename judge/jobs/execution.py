"""The one interface between a grader and whatever runs the submissions: jobs in, outcomes out.

The grader reads problems and sources, and keeps the results. It needs no sandbox and no compiler: an Executor
has them, here (`judge.jobs.local`) or on workers (`judge.jobs.cluster`), and either way hands
each job to `run_job`. Job and Outcome hold no paths, so `judge.jobs.codec` can write them as JSON.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Protocol

from judge.base.blob import digest_of
from judge.base.errors import JudgeboxError
from judge.grading import grade
from judge.grading.time_limit import Measured
from judge.languages import find_toolchain
from judge.model import OUTPUTS, CaseResult, Problem, Program, Report, Verdict
from judge.sandbox import Sandbox


@dataclass(frozen=True)
class Job:
    id: str
    """A digest of the problem and the program. No two jobs of one `Executor.run` share it."""
    problem: Problem
    """With its final limits. All jobs for one problem hold the same object, so it need travel only once."""
    program: Program
    known: Mapping[str, Mapping[str, CaseResult]] = field(default_factory=dict)
    """Results that still hold, by toolchain key and case name. A worker reuses those of its own toolchain."""


@dataclass(frozen=True)
class Outcome:
    job: str
    """The job's id."""
    report: Report
    worker: str
    """Who graded it, for people to read."""
    toolchain: str = ""
    """The worker's `toolchain_key`. Only a JE may lack one."""


class JobSource(Protocol):
    """Jobs that come while others run, as in a live contest. Any thread may call it."""

    def take(self, *, wait: bool) -> Job | None:
        """None if there is none: with `wait`, only once the source is closed."""

    def advance(self, job: str) -> None:
        """One more of its cases has been judged."""

    def finish(self, outcome: Outcome) -> None: ...


class Executor(Protocol):
    def toolchains(self, language: str) -> Collection[str]:
        """The `toolchain_key`s on offer now. Stored results from any other toolchain are graded again.

        With none on offer (no compiler, or no worker yet), every stored result stands.
        """

    def infer_time_limit(self, problem: Problem) -> Measured:
        """The limit for a package that states none, or a JudgeboxError. `problem.root` is the grader's."""

    def run(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """Yield one outcome for each job, as they finish. A job that cannot be graded has a JE outcome.

        `jobs` reads the grader's store as it goes: advance it only in the calling thread, and only as far
        ahead as keeps the workers busy. The caller may stop early; leaving the executor's context must then
        end the work. An outcome that comes twice is harmless: the first one counts.
        """


class LiveExecutor(Executor, Protocol):
    def hide(self, *paths: Path) -> None:
        """Keep these out of the sight of programs that run on this machine."""

    def work_through(self, source: JobSource) -> None:
        """Grade the source's jobs until it is closed. Each is taken only when there is room for it."""


def toolchain_key(language: str, sandbox: Sandbox) -> str:
    """What a result owes to the machine that made it. Raises MissingToolchainError."""
    if language == OUTPUTS:
        return digest_of(OUTPUTS)
    # A program that ran without isolation could have read the answers, so its result is not interchangeable.
    return digest_of(find_toolchain(language).fingerprint, "open" if sandbox.tier == "none" else "isolated")


def run_job(job: Job, sandbox: Sandbox, worker: str, grade: Callable[..., Report] = grade) -> Outcome:
    """Grade one job, by default on one core. Whatever goes wrong is that job's JE, and stops no other."""
    try:
        toolchain = toolchain_key(job.program.language, sandbox)
        report = grade(job.problem, job.program, sandbox, known=job.known.get(toolchain, {}))
    except (JudgeboxError, OSError) as error:
        return failure(job, str(error), worker)
    except Exception as error:
        return failure(job, f"internal error: {error!r}", worker)
    return Outcome(job.id, report, worker, toolchain)


def failure(job: Job, cause: str, worker: str) -> Outcome:
    """The JE outcome of a job that could not be graded."""
    report = Report(
        problem=job.problem.id,
        language=job.program.language,
        sandbox="",
        verdict=Verdict.JE,
        score=Fraction(0),
        max_score=job.problem.secret.max_score,
        message=cause,
    )
    return Outcome(job.id, report, worker)
