"""Slows the guessing of tokens."""

import math
import time

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from judge.base.blob import digest_of

_GUESSES = parse("10 per minute")
_SAME_GUESS = parse("1 per minute")


class TokenGuesses:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def seconds_to_wait(self, sender: str) -> int:
        """0 if it may try a token now."""
        if self._limiter.test(_GUESSES, sender):
            return 0
        return max(1, math.ceil(self._limiter.get_window_stats(_GUESSES, sender).reset_time - time.time()))

    def count(self, sender: str, wrong_token: str) -> None:
        """A client that repeats an old token learns nothing, and must not lock out its neighbours."""
        if self._limiter.hit(_SAME_GUESS, digest_of(sender, wrong_token)):
            self._limiter.hit(_GUESSES, sender)
