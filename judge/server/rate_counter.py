"""Counts how often each sender does something, against a limit."""

import math
import time

from limits import RateLimitItem
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter


class RateCounter:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def count(self, limit: RateLimitItem, who: object, cost: int = 1) -> bool:
        """Whether that was still within the limit."""
        return self._limiter.hit(limit, str(who), cost=cost)

    def has_room(self, limit: RateLimitItem, who: object) -> bool:
        return self._limiter.test(limit, str(who))

    def seconds_until_reset(self, limit: RateLimitItem, who: object) -> int:
        return max(1, math.ceil(self._limiter.get_window_stats(limit, str(who)).reset_time - time.time()))
