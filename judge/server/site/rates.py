"""How often anyone may do what. docs/site.md has the same table."""

import math
import time

from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from judge.server.site.refusal import RefusedRequestError

# For each account.
REQUESTS = parse("500 per 10 seconds")
SUBMISSIONS = parse("12 per minute")
SUBMITTED_KIB = parse("262144 per hour")
TRIALS = parse("20 per minute")
QUESTIONS = parse("10 per 5 minutes")
# For each address, which a whole lab may share.
ANONYMOUS_REQUESTS = parse("3000 per 10 seconds")
SIGNUPS = parse("200 per 10 minutes")
FAILURES_FROM_ADDRESS = parse("120 per minute")
# For each login. The first is counted by address too, so that a rival cannot lock anybody out.
FAILURES_OF_PAIR = parse("5 per minute")
FAILURES_OF_LOGIN = parse("60 per minute")


class Rates:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def spend(self, limit: RateLimitItem, who: object, cost: int = 1) -> None:
        if not self._limiter.hit(limit, str(who), cost=cost):
            raise self._refusal(limit, who)

    def check(self, limit: RateLimitItem, who: object) -> None:
        if not self._limiter.test(limit, str(who)):
            raise self._refusal(limit, who)

    def count(self, limit: RateLimitItem, who: object) -> None:
        self._limiter.hit(limit, str(who))

    def _refusal(self, limit: RateLimitItem, who: object) -> RefusedRequestError:
        left = self._limiter.get_window_stats(limit, str(who)).reset_time - time.time()
        return RefusedRequestError("too_often", 429, seconds=max(1, math.ceil(left)))
