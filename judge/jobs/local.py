"""The default executor: threads of this process, sharing one sandbox."""

import socket
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from judge.base.errors import MissingToolchainError
from judge.base.parallel import in_parallel
from judge.grading import grade
from judge.grading.time_limit import Measured, measure_time_limit
from judge.jobs.execution import Job, JobSource, LiveExecutor, Outcome, run_job, toolchain_key
from judge.model import Problem
from judge.sandbox import Sandbox, open_sandbox

_MOST_SLOTS_OF_A_JOB = 8


@contextmanager
def open_local(
    slots: int, *, no_sandbox: bool = False, hidden: Iterable[Path] = ()
) -> Iterator[LiveExecutor]:
    """Grade `slots` submissions at a time, with `hidden` out of their sight."""
    with open_sandbox(no_sandbox=no_sandbox) as sandbox:
        sandbox.hide(*hidden)
        yield LocalExecutor(sandbox, slots)


@dataclass(frozen=True)
class LocalExecutor:
    sandbox: Sandbox
    slots: int

    def toolchains(self, language: str) -> Collection[str]:
        try:
            return [toolchain_key(language, self.sandbox)]
        except MissingToolchainError:
            return []

    def infer_time_limit(self, problem: Problem) -> Measured:
        return measure_time_limit(problem, self.sandbox)

    def run(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        worker = socket.gethostname()
        return in_parallel(lambda job: run_job(job, self.sandbox, worker), jobs, self.slots)

    def hide(self, *paths: Path) -> None:
        self.sandbox.hide(*paths)

    def work_through(self, source: JobSource) -> None:
        """A job's tests spread over the slots that no other job is using."""
        worker, slot = socket.gethostname(), threading.Semaphore(self.slots)
        spread = partial(grade, jobs=min(self.slots, _MOST_SLOTS_OF_A_JOB), slot=slot)

        def run(job: Job) -> Outcome:
            return run_job(
                job, self.sandbox, worker, partial(spread, on_case=lambda _: source.advance(job.id))
            )

        def work() -> None:
            while job := source.take(wait=True):
                source.finish(run(job))

        threads = [threading.Thread(target=work, daemon=True) for _ in range(self.slots)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
