"""One grader's keys in Redis: the requests that it still wants, and the replies."""

from collections.abc import Collection
from typing import Any

from redis import Redis

from judge.jobs import codec
from judge.jobs.cluster import timing
from judge.jobs.cluster.connection import PREFIX
from judge.jobs.cluster.messages import JobReply

REPLIES_KEPT_SECONDS = 600


class RunState:
    """The wanted requests expire unless the grader renews them, so workers skip those of a dead grader."""

    def __init__(self, redis: Redis, run: str) -> None:
        self._redis = redis
        self._wanted, self._replies = f"{PREFIX}:run:{run}:wanted", f"{PREFIX}:run:{run}:replies"

    def add(self, serials: Collection[int]) -> None:
        pipeline: Any = self._redis.pipeline().zadd(self._wanted, dict.fromkeys(map(str, serials), 0))
        pipeline.pexpire(self._wanted, round(timing.SILENCE_SECONDS * 1000)).execute()

    def renew(self) -> dict[int, int]:
        """Returns how often workers have started on each wanted request, by its serial."""
        self._redis.pexpire(self._wanted, round(timing.SILENCE_SECONDS * 1000))
        scores: Any = self._redis.zrange(self._wanted, 0, -1, withscores=True)
        return {int(serial): int(attempts) for serial, attempts in scores}

    def cancel(self, serials: Collection[int]) -> None:
        if serials:
            self._redis.zrem(self._wanted, *serials)

    def count_attempt(self, serial: int) -> int:
        """Its number, or 0 if the request is not wanted. Dramatiq does not count redeliveries."""
        attempts: Any = self._redis.zadd(self._wanted, {str(serial): 1}, xx=True, incr=True)
        return int(attempts or 0)

    def add_reply(self, reply: JobReply) -> None:
        pipeline: Any = self._redis.pipeline().rpush(self._replies, codec.dumps(reply))
        pipeline.expire(self._replies, REPLIES_KEPT_SECONDS).execute()

    def take_replies(self, wait_seconds: float) -> list[bytes]:
        """All that have come. Dramatiq's result backends can wait only for one given message."""
        pipeline: Any = self._redis.pipeline(transaction=False)
        if wait_seconds:
            pipeline.blpop([self._replies], wait_seconds)
        *awaited, others = pipeline.lrange(self._replies, 0, -1).execute()
        if others:
            self._redis.ltrim(self._replies, len(others), -1)
        return [*(popped[1] for popped in awaited if popped), *others]

    def delete(self) -> None:
        self._redis.delete(self._wanted, self._replies)
