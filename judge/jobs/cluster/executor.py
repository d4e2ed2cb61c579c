"""The executor that `judge grade --broker` uses."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager

from redis import RedisError

from judge.base.errors import JudgeError
from judge.grading.time_limit import Measured, limit_from_times, trial_seconds, trials
from judge.jobs.cluster import timing
from judge.jobs.cluster.connection import Connection, connect
from judge.jobs.cluster.dispatch import NO_WORKER, Dispatcher
from judge.jobs.cluster.messages import Requirements
from judge.jobs.cluster.pools import WorkerPools
from judge.jobs.cluster.waiting import Wait, wait_limit_seconds
from judge.jobs.execution import Executor, Job, Outcome
from judge.model import Problem, Verdict


@contextmanager
def open_cluster(url: str) -> Iterator[Executor]:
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
