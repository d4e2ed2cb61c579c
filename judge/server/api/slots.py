"""A fixed number of jobs at a time. Clients take turns, and none of them can fill the queue."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from judge.server.turn_order import TurnOrder

Result = TypeVar("Result")


class QueueFullError(Exception):
    pass


class ApiSlots:
    def __init__(self, count: int, max_queue: int) -> None:
        self.count, self.max_queue = count, max_queue
        self._threads = ThreadPoolExecutor(count)
        self._waiting = TurnOrder[tuple[Callable[[], Any], Future[Any]]]()
        self._unfinished: dict[Future[Any], str] = {}
        self._is_stopped = False
        self._lock, self._admitting = threading.Lock(), threading.Lock()

    @property
    def working(self) -> int:
        return min(len(self._unfinished), self.count)

    @property
    def waiting(self) -> int:
        return max(len(self._unfinished) - self.count, 0)

    @contextmanager
    def room_for(self, jobs: int, client: str) -> Iterator[None]:
        """Nobody else is admitted until the block has submitted its jobs."""
        with self._admitting:
            with self._lock:
                owners = list(self._unfinished.values())
            own = owners.count(client)
            # The others' jobs count half, so whoever takes all that it may leaves room for the next.
            if own + jobs + (len(owners) - own) // 2 > self.count + self.max_queue:
                raise QueueFullError
            yield

    def submit(self, job: Callable[[], Result], client: str) -> Future[Result]:
        future: Future[Result] = Future()
        with self._lock:
            if self._is_stopped:
                future.cancel()
            else:
                self._waiting.add((job, future), client)
                self._unfinished[future] = client
                self._threads.submit(self._take_turn)
        return future

    def stop(self) -> None:
        """No more jobs start. Every future is cancelled at once, also those of the jobs that run."""
        with self._lock:
            self._is_stopped = True
            self._threads.shutdown(wait=False, cancel_futures=True)
            for future in self._unfinished:
                future.cancel()

    def close(self) -> None:
        """Waits for the jobs that run."""
        self.stop()
        self._threads.shutdown()

    def _take_turn(self) -> None:
        with self._lock:
            job, future = self._waiting.take()
        with suppress(InvalidStateError):  # It was cancelled meanwhile.
            try:
                future.set_result(self._run(job, future))
            except Exception as error:
                future.set_exception(error)

    def _run(self, job: Callable[[], Result], future: Future[Result]) -> Result:
        """Its place is free before its client hears of the result."""
        try:
            return job()
        finally:
            with self._lock:
                del self._unfinished[future]
