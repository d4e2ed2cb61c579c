"""The default executor: threads of this process, sharing one sandbox."""

import socket
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from judge.base.errors import MissingToolchainError
from judge.base.parallel import in_parallel
from judge.grading.time_limit import Measured, measure_time_limit
from judge.jobs.execution import Executor, Job, Outcome, run_job, toolchain_key
from judge.model import Problem
from judge.sandbox import Sandbox, open_sandbox


@contextmanager
def open_local(slots: int, *, no_sandbox: bool = False, hidden: Iterable[Path] = ()) -> Iterator[Executor]:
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
