"""A fixed number of jobs at a time, in the order of their coming, and a limit on how many may wait."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Result = TypeVar("Result")


class QueueFullError(Exception):
    pass


class ApiSlots:
    def __init__(self, count: int, max_queue: int) -> None:
        self.count, self.max_queue = count, max_queue
        self._threads = ThreadPoolExecutor(count)
        self._unfinished = 0
        self._counting, self._admitting = threading.Lock(), threading.Lock()

    @property
    def working(self) -> int:
        return min(self._unfinished, self.count)

    @property
    def waiting(self) -> int:
        return max(self._unfinished - self.count, 0)

    @contextmanager
    def room_for(self, jobs: int) -> Iterator[None]:
        """Nobody else is admitted until the block has submitted its jobs."""
        with self._admitting:
            if self._unfinished + jobs > self.count + self.max_queue:
                raise QueueFullError
            yield

    def submit(self, job: Callable[[], Result]) -> Future[Result]:
        self._add(1)
        future = self._threads.submit(job)
        future.add_done_callback(lambda _: self._add(-1))
        return future

    def close(self) -> None:
        """Drops the jobs that wait, and waits for those that run."""
        self._threads.shutdown(cancel_futures=True)

    def _add(self, jobs: int) -> None:
        with self._counting:
            self._unfinished += jobs
