"""Which workers are connected, and what they can run. Dramatiq keeps no such list."""

from functools import lru_cache
from typing import Any

from redis import Redis

from judge.jobs import codec
from judge.jobs.cluster import timing
from judge.jobs.cluster.connection import PREFIX
from judge.jobs.cluster.messages import WorkerInfo

_INDEX = f"{PREFIX}:workers"


def register(redis: Redis, worker: WorkerInfo) -> None:
    """To be repeated. It outlasts Dramatiq's heartbeat: once a worker is gone, its jobs can be requeued."""
    key, lifetime = f"{_INDEX}:{worker.id}", timing.SILENCE_SECONDS + 2 * timing.HEARTBEAT_SECONDS
    pipeline = redis.pipeline(transaction=False)
    pipeline.set(key, codec.dumps(worker), px=round(lifetime * 1000))
    pipeline.sadd(_INDEX, key)
    pipeline.pexpire(_INDEX, round(lifetime * 1000))
    pipeline.execute()


def unregister(redis: Redis, worker: WorkerInfo) -> None:
    redis.delete(f"{_INDEX}:{worker.id}")


def registered_workers(redis: Redis) -> list[WorkerInfo]:
    """Without entries that make no sense."""
    keys: Any = redis.sort(_INDEX, alpha=True)
    texts: Any = redis.mget(keys) if keys else []
    if expired := [key for key, text in zip(keys, texts, strict=True) if text is None]:
        redis.srem(_INDEX, *expired)
    return [worker for text in texts if text and (worker := _decode(text))]


@lru_cache(maxsize=4096)
def _decode(text: bytes) -> WorkerInfo | None:
    try:
        return codec.loads(WorkerInfo, text)
    except codec.DecodeError:
        return None
