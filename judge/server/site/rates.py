"""How often anyone may do what. docs/site.md has the same table."""

from limits import RateLimitItem, parse

from judge.server.rate_counter import RateCounter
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


class Rates(RateCounter):
    def spend(self, limit: RateLimitItem, who: object, cost: int = 1) -> None:
        if not self.count(limit, who, cost):
            raise self._refusal(limit, who)

    def check(self, limit: RateLimitItem, who: object) -> None:
        if not self.has_room(limit, who):
            raise self._refusal(limit, who)

    def _refusal(self, limit: RateLimitItem, who: object) -> RefusedRequestError:
        return RefusedRequestError("too_often", 429, seconds=self.seconds_until_reset(limit, who))
