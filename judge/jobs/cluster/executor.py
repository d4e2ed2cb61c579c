"""The executor that `judge grade --broker` uses."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Self

from redis import RedisError

from judge.base.console import tell
from judge.base.errors import JudgeError
from judge.grading.time_limit import Measured, limit_from_times, trial_seconds, trials
from judge.jobs.cluster import timing
from judge.jobs.cluster.connection import Connection, connect
from judge.jobs.cluster.dispatch import NO_WORKER, Dispatcher
from judge.jobs.cluster.messages import Requirements
from judge.jobs.cluster.pools import WorkerPools
from judge.jobs.cluster.waiting import Wait, wait_limit_seconds
from judge.jobs.execution import Job, JobSource, LiveExecutor, Outcome
from judge.model import Problem, Verdict


@contextmanager
def open_cluster(url: str) -> Iterator[LiveExecutor]:
    """Grade on the workers that are, or will be, connected to this Redis."""
    wait_limit = wait_limit_seconds()
    connection = connect(url)
    with closing(connection.redis), ExitStack() as runs:
        try:
            yield ClusterExecutor(connection, wait_limit, runs)
        except RedisError as error:
            raise JudgeError(connection.explain(error)) from None


class ClusterExecutor:
    def __init__(self, connection: Connection, wait_limit: float, runs: ExitStack) -> None:
        self._connection, self._wait_limit, self._runs = connection, wait_limit, runs
        self._pools = WorkerPools(connection.redis)
        self._pools.refresh()

    def toolchains(self, language: str) -> Collection[str]:
        offered = (worker.compilers.get(language) for worker in self._pools.workers)
        return {compiler.key for compiler in offered if compiler}

    def infer_time_limit(self, problem: Problem) -> Measured:
        """Examples that no worker takes, or that do not build, are left out."""
        wait, cause = Wait(self._wait_limit), NO_WORKER.format(self._connection.address)
        while not self._pools.workers:
            if wait.has_timed_out(cause):
                raise JudgeError(cause)
            time.sleep(timing.HEARTBEAT_SECONDS)
            self._pools.refresh()
        jobs, times = [Job(*trial) for trial in trials(problem)], []
        for outcome in self.run([job for job in jobs if self._pools.meeting(Requirements.of(job))]):
            times += [trial_seconds(problem, outcome.job, case) for case in outcome.report.cases]
            if outcome.report.verdict is Verdict.JE:
                # It may be the slowest, and a limit without it would fail right programs.
                cause = f"cannot infer a time limit, as {outcome.job} was not graded"
                raise JudgeError(f"{problem.root}: {cause} ({outcome.report.message}); pass --time-limit")
        return Measured(limit_from_times(problem, times))

    def run(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        dispatcher = Dispatcher(self._connection, self._pools, self._wait_limit)
        yield from self._runs.enter_context(closing(dispatcher)).run(jobs)
        dispatcher.close()

    def hide(self, *paths: Path) -> None:
        """None run here."""

    def work_through(self, source: JobSource) -> None:
        """It outlasts a broker or workers that are away: the jobs in hand are then sent anew."""
        feed = _Feed(source)
        while feed.wait():
            try:
                with closing(Dispatcher(self._connection, self._pools, self._wait_limit)) as dispatcher:
                    for outcome in dispatcher.run(feed):
                        feed.finish(outcome)
            except JudgeError as error:
                tell(f"warning: trying the waiting jobs again, after this: {error}")
                time.sleep(timing.HEARTBEAT_SECONDS)


class _Feed:
    """A source's jobs for a dispatcher. It runs dry, and goes on when more have come."""

    def __init__(self, source: JobSource) -> None:
        self._source = source
        self._in_hand: dict[str, Job] = {}
        self._unsent: list[Job] = []

    def wait(self) -> bool:
        """For a job to start a dispatcher with. False once the source is closed."""
        if not self._in_hand and (job := self._source.take(wait=True)):
            self._in_hand[job.id] = job
        self._unsent = list(reversed(self._in_hand.values()))
        return bool(self._unsent)

    def finish(self, outcome: Outcome) -> None:
        del self._in_hand[outcome.job]
        self._source.finish(outcome)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Job:
        job = self._unsent.pop() if self._unsent else self._source.take(wait=False)
        if job is None:
            raise StopIteration
        self._in_hand[job.id] = job
        return job
