"""Sources and test data, through Redis by SHA-256: a hash of numbered chunks, and last of all their count."""

import hashlib
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from redis import Redis

from judge.base.blob import CHUNK_BYTES, Blob
from judge.base.cache import cache_folder, evict_unused
from judge.base.errors import JudgeError
from judge.base.files import locked, replacing
from judge.jobs import codec
from judge.jobs.cluster.connection import PREFIX

KEEP_SECONDS = 3600
"""In Redis, from when a grader last sent or renewed it."""
CACHE_DAYS = 1
"""On a worker's disk, from when it was last needed."""

_COUNT = "chunks"
_TOUCH_SECONDS = 3600


def pack(value: object) -> tuple[str, dict[str, Blob]]:
    """The value's JSON, and the contents that it names, by digest."""
    digests: dict[Blob, str] = {}  # every case carries the checker's source

    def put(content: Blob) -> str:
        if content not in digests:
            digests[content] = content.pin()
        return digests[content]

    return codec.dumps(value, put), {digest: content for content, digest in digests.items()}


def upload(redis: Redis, contents: Mapping[str, Blob]) -> None:
    """Send those that Redis lacks, and renew the others."""
    pipeline = redis.pipeline(transaction=False)

    def put(digest: str, fields: dict[Any, bytes | int]) -> None:
        pipeline.hset(_key(digest), mapping=fields)
        pipeline.expire(_key(digest), KEEP_SECONDS)

    for digest in contents:
        pipeline.expire(_key(digest), KEEP_SECONDS)
        pipeline.hexists(_key(digest), _COUNT)
    lacking = [
        digest for digest, is_there in zip(contents, pipeline.execute()[1::2], strict=True) if not is_there
    ]
    buffered = 0
    for digest in lacking:
        count = 0
        fields: dict[Any, bytes | int] = {}
        for count, chunk in enumerate(contents[digest].chunks(), 1):
            fields[count] = chunk
            buffered += len(chunk)
            if buffered >= CHUNK_BYTES:
                put(digest, fields)
                pipeline.execute()
                buffered, fields = 0, {}
        put(digest, {**fields, _COUNT: count})
    pipeline.execute()


def download(redis: Redis, digest: str) -> Blob:
    """Verified, from this machine's cache or else from Redis. The caller has checked the digest's form."""
    path = cache_folder("contents") / digest
    with locked(cache_folder("locks") / f"content-{digest[:2]}"):
        with suppress(FileNotFoundError):
            # Not every time: to a job that is reading it, a touch looks like an edit.
            if path.stat().st_mtime < time.time() - _TOUCH_SECONDS:
                os.utime(path)
            if (content := Blob(path)).pin() == digest:
                return content
        with replacing(path) as draft, draft.open("wb") as stream:
            stream.writelines(_verified_chunks(redis, digest))
        (content := Blob(path)).pin()
    return content


def evict_downloads() -> None:
    evict_unused(cache_folder("contents"), CACHE_DAYS)


def _verified_chunks(redis: Redis, digest: str) -> Iterator[bytes]:
    key, state = _key(digest), hashlib.sha256()
    fields: Any = redis.hmget(key, [_COUNT, "1"])
    count, chunk = fields
    if count is None:
        raise JudgeError(f"the broker does not have the content {digest:.12}")
    number = 1
    while chunk is not None:
        state.update(chunk)
        yield chunk
        number += 1
        chunk = None if count == b"%d" % (number - 1) else redis.hget(key, str(number))
    if state.hexdigest() != digest:
        redis.delete(key)  # so that the grader sends it again
        raise JudgeError(f"the broker's copy of the content {digest:.12} is damaged")


def _key(digest: str) -> str:
    return f"{PREFIX}:content:{digest}"
