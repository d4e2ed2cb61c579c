"""The connected workers as a grader sees them, and warnings about their differences."""

import time
from collections import Counter
from collections.abc import Iterable

from redis import Redis

from judge import __version__
from judge.base.console import tell
from judge.jobs.cluster.messages import Requirements, WorkerInfo
from judge.jobs.cluster.registry import registered_workers

TOLERATED_SPEED_RATIO = 1.25


class WorkerPools:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self.workers: list[WorkerInfo] = []
        """Those that run our version of judgebox, at the last `refresh`."""
        self.slots: Counter[str] = Counter()
        self.last_busy: dict[str, float] = {}
        self._one_member: dict[str, WorkerInfo] = {}
        self._warned: set[str] = set()
        self._slowness: dict[float, str] = {}
        self._compilers: dict[str, dict[str, str]] = {}

    def refresh(self) -> set[str]:
        """Returns the pools that have lost a worker."""
        registered, before = registered_workers(self._redis), {(each.id, each.pool) for each in self.workers}
        self.workers, self.slots = [], Counter()
        for worker in registered:
            if worker.version != __version__:
                cause = f"runs judgebox {worker.version}, not {__version__}, and gets no work"
                self._warn(f"version {worker.version}", f"worker {worker.name} {cause}")
                continue
            self.workers.append(worker)
            self.slots[worker.pool] += worker.slots
            self._one_member[worker.pool] = worker
            if worker.is_busy:
                self.last_busy[worker.pool] = time.monotonic()
        return {pool for _, pool in before - {(each.id, each.pool) for each in self.workers}}

    def meeting(self, requirements: Requirements) -> list[str]:
        return [pool for pool in self.slots if self._one_member[pool].meets(requirements)]

    def warn_of_differences(self, wanted: Iterable[Requirements]) -> None:
        """Among all the workers, past and present, that could take such jobs."""
        for requirements in wanted:
            language = requirements.language
            compilers = self._compilers.setdefault(language, {})
            for worker in self.workers:
                if worker.meets(requirements):
                    compilers.setdefault(worker.compilers[language].description, worker.name)
                    if worker.slowness:
                        self._slowness[worker.slowness] = worker.name
            if len(compilers) > 1:
                names = "; ".join(f"{name} has {compiler}" for compiler, name in compilers.items())
                self._warn(names, f"workers differ in their toolchain for {language}: {names}")
        least, most = min(self._slowness, default=1), max(self._slowness, default=1)
        if most > least * TOLERATED_SPEED_RATIO:
            slow, fast = self._slowness[most], self._slowness[least]
            self._warn(
                f"speed {slow}",
                f"workers differ in speed: a program takes {most / least:.2f} times as long on {slow} "
                f"as on {fast}, so a verdict near the time limit depends on who grades it",
            )

    def _warn(self, subject: str, message: str) -> None:
        if subject not in self._warned:
            self._warned.add(subject)
            tell(f"warning: {message}")
