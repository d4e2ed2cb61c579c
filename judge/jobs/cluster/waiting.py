"""Waiting for a broker or a worker that is missing: with a message, and a time limit."""

import os
import time

from judge.base.console import tell
from judge.base.errors import InputError

_DEFAULT_SECONDS = 600
_REMINDER_SECONDS = 60


def wait_limit_seconds() -> int:
    text = os.environ.get("JUDGE_BROKER_WAIT") or str(_DEFAULT_SECONDS)
    if not (text.isdecimal() and len(text) < 10):
        raise InputError(f"JUDGE_BROKER_WAIT={text}: give a whole number of seconds")
    return int(text)


class Wait:
    """For one thing that is missing."""

    def __init__(self, limit_seconds: float) -> None:
        self._limit = limit_seconds
        self._since: float | None = None
        self._told = 0.0

    def has_timed_out(self, cause: str) -> bool:
        """Call it each time that the thing is found missing."""
        now = time.monotonic()
        if self._since is None:
            self._since, self._told = now, now - _REMINDER_SECONDS
        left = self._since + self._limit - now
        if left > 0 and now - self._told >= _REMINDER_SECONDS:
            self._told = now
            tell(f"{cause}; waiting" + (f" for up to {left:.0f} s" if left < float("inf") else ""))
        return left <= 0

    def end(self, news: str) -> None:
        if self._since is not None:
            self._since = None
            tell(news)
