"""Who is there: notices that lapse unless they are posted again. Only Redis's clock counts."""

from typing import Generic, TypeVar

from redis import Redis

from judge.jobs import codec
from judge.jobs.cluster.connection import PREFIX
from judge.jobs.cluster.messages import Offer, Run

HEARTBEAT_SECONDS = 1
SILENCE_SECONDS = 5
"""Whoever is silent for this long is taken for dead."""

Notice = TypeVar("Notice", Offer, Run)

_POST = f"""
local now = redis.call("time")
local was_there = redis.call("zrem", KEYS[1], ARGV[1])
redis.call("zadd", KEYS[1], now[1] + now[2] / 1e6, ARGV[2])
redis.call("expire", KEYS[1], {2 * SILENCE_SECONDS})
return was_there
"""
_READ = f"""
local now = redis.call("time")
redis.call("zremrangebyscore", KEYS[1], "-inf", now[1] + now[2] / 1e6 - {SILENCE_SECONDS})
return redis.call("zrange", KEYS[1], 0, -1)
"""


class Board(Generic[Notice]):
    """Any thread may read; one posts."""

    def __init__(self, redis: Redis, kind: type[Notice]) -> None:
        self._redis = redis
        self._kind: type[Notice] = kind
        self._key = f"{PREFIX}:{kind.__name__.lower()}s"
        self._post, self._read = redis.register_script(_POST), redis.register_script(_READ)
        self._posted = ""
        self._decoded: dict[bytes, Notice | None] = {}

    def post(self, notice: Notice) -> bool:
        """Put it in place of our last one. False if that one had gone."""
        text = codec.dumps(notice)
        was_there = self._post([self._key], [self._posted, text]) or not self._posted
        self._posted = text
        return bool(was_there)

    def withdraw(self) -> None:
        self._redis.zrem(self._key, self._posted)

    def read(self) -> list[Notice]:
        """Without those that make no sense."""
        seen = self._decoded
        self._decoded = current = {
            text: seen[text] if text in seen else self._decode(text) for text in self._read([self._key])
        }
        return [notice for notice in current.values() if notice]

    def _decode(self, text: bytes) -> Notice | None:
        try:
            return codec.loads(self._kind, text)
        except codec.DecodeError:
            return None
