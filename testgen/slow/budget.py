"""The time that the search may take."""

import threading
import time


class DeadlineError(Exception):
    """The search's time is up."""


class TimeBudget:
    """Threads may share it."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._start = time.monotonic()
        self._lock = threading.Lock()

    @property
    def share_used(self) -> float:
        return (time.monotonic() - self._start) / self.seconds

    def check(self) -> None:
        if self.share_used > 1:
            raise DeadlineError

    def refund(self, seconds: float) -> None:
        with self._lock:
            self._start += seconds
