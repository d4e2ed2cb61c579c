"""The executor that `judge grade --broker` uses."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager

from redis import RedisError

from judge.base.errors import JudgeError
from judge.jobs.cluster.board import HEARTBEAT_SECONDS
from judge.jobs.cluster.connection import Broker, connect
from judge.jobs.cluster.dispatch import NO_WORKER, Dispatch
from judge.jobs.cluster.fleet import Fleet
from judge.jobs.cluster.messages import Needs, tools_of
from judge.jobs.cluster.patience import Wait, patience_seconds
from judge.jobs.execution import Executor, Job, Outcome
from judge.model import Problem


@contextmanager
def open_cluster(url: str) -> Iterator[Executor]:
    """Grade on the workers that are, or will be, connected to this Redis."""
    patience = patience_seconds()
    broker = connect(url)
    with closing(broker.redis), ExitStack() as runs:
        try:
            yield ClusterExecutor(broker, patience, runs)
        except RedisError as error:
            raise JudgeError(broker.explain(error)) from None


class ClusterExecutor:
    def __init__(self, broker: Broker, patience: float, runs: ExitStack) -> None:
        self._broker, self._patience, self._runs = broker, patience, runs
        self._fleet = Fleet(broker.redis)
        self._fleet.refresh()

    def toolchains(self, language: str) -> Collection[str]:
        offered = (worker.compilers.get(language) for worker in self._fleet.workers)
        return {compiler.key for compiler in offered if compiler}

    def infer_time_limit(self, problem: Problem) -> float:
        from judge.jobs.cluster.time_limit import limit_from, trial_jobs

        wait, cause = Wait(self._patience), NO_WORKER.format(self._broker.address)
        while not self._fleet.workers:
            if wait.is_in_vain(cause):
                raise JudgeError(cause)
            time.sleep(HEARTBEAT_SECONDS / 2)
            self._fleet.refresh()
        tools = tools_of(problem)
        jobs = [job for job in trial_jobs(problem) if self._fleet.slots(Needs(job.program.language, tools))]
        return limit_from(problem, self.run(jobs))

    def run(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        dispatch = self._runs.enter_context(closing(Dispatch(self._broker, self._fleet, self._patience)))
        yield from dispatch.run(jobs)
        dispatch.close()
