"""Reaching Redis, and speaking of it without its password."""

import re
import time
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from redis import AuthenticationError, Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from judge.base.errors import InputError, JudgeError

PREFIX = "judgebox:2"
"""Starts every key. The number is the version of the keys and messages."""

_TIMEOUT_SECONDS = 10
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")


@dataclass(frozen=True)
class Connection:
    redis: Redis = field(repr=False)
    address: str
    """The URL without its user, password and options."""
    password: str = field(repr=False)
    files: tuple[Path, ...]
    """Certificates and keys."""

    def explain(self, error: RedisError) -> str:
        # Some of Redis's errors quote the command.
        cause = str(error).replace(self.password, "***") if self.password else str(error)
        return f"cannot use the broker {self.address}: {cause.rstrip('.'):.300}"

    def clock_error(self) -> float:
        """By how many seconds, at the least, our clock is ahead of Redis's. Negative if it is behind."""
        before, (seconds, microseconds), after = time.time(), self.redis.time(), time.time()
        theirs: float = seconds + microseconds / 1e6
        return min(max(theirs, before), after) - theirs


def connect(url: str) -> Connection:
    """To a Redis that has answered."""
    connection = parse(url)
    try:
        connection.redis.ping()
    except AuthenticationError:
        cause = "needs another user or password, as in redis://:PASSWORD@HOST"
        raise InputError(f"the broker {connection.address} {cause}") from None
    except RedisError as error:
        raise JudgeError(connection.explain(error)) from None
    return connection


def parse(url: str) -> Connection:
    """No error quotes the URL: where it is malformed, any part may be the password."""
    try:
        parts = urlsplit(url.strip())
        options = parse_qs(parts.query, strict_parsing=True)
        host, port = parts.hostname or "", parts.port
        host.encode("idna")  # as the socket will; a UnicodeError is a ValueError
        url.encode()
        is_valid = (
            parts.scheme in ("redis", "rediss")
            and host
            and port != 0
            and re.fullmatch("(/[0-9]{0,9})?", parts.path)
            and not parts.fragment
            and options.keys() <= set(_TLS_FILES if parts.scheme == "rediss" else ())
        )
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InputError(
            "the broker's URL must be redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], or the same with "
            f"rediss://, whose options are {', '.join(_TLS_FILES)}. In a password, write / ? # % as "
            "%2F %3F %23 %25"
        )
    files = {name: Path(values[0]) for name, values in options.items()}
    for name, path in files.items():
        if not path.is_file():
            raise InputError(f"the broker's option {name} names no file")
    if "ssl_keyfile" in files and "ssl_certfile" not in files:
        raise InputError("the broker's option ssl_keyfile needs ssl_certfile too")
    redis = Redis.from_url(
        parts.geturl(),
        protocol=2,
        socket_timeout=_TIMEOUT_SECONDS,
        socket_connect_timeout=_TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),  # the callers try again, and say so
        **({"ssl_check_hostname": True} if parts.scheme == "rediss" else {}),
    )
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    return Connection(redis, address, unquote(parts.password or ""), tuple(files.values()))
