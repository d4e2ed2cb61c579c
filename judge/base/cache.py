"""The user's cache folder. Whatever lies in it can be made again, and goes once it is no longer used."""

import json
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

import platformdirs

from judge.base.errors import JudgeError
from judge.base.files import replacing

KEPT_DAYS = 7
VALUES_KEPT_DAYS = 90

_DAY_SECONDS = 24 * 60 * 60

Value = TypeVar("Value")


def cache_folder(name: str) -> Path:
    """A folder in the cache, made if need be. Only the user can enter the cache: it holds test data."""
    root = platformdirs.user_cache_dir("judgebox")
    folder = os.path.join(root, name)
    try:
        if not os.path.isdir(folder):
            Path(root).mkdir(mode=0o700, parents=True, exist_ok=True)
            Path(folder).mkdir(exist_ok=True)
    except OSError as error:
        raise JudgeError(
            f"{root}: cannot use the cache folder ({error.strerror}); set XDG_CACHE_HOME to a writable one"
        ) from error
    return Path(os.path.realpath(folder))


def evict_unused(folder: Path, days: float = KEPT_DAYS) -> None:
    """Remove the entries that nobody has touched for so many days. Looks at most once a day."""
    marker, now = folder / ".evicted", time.time()
    if marker.exists() and marker.stat().st_mtime > now - _DAY_SECONDS:
        return
    marker.touch()
    for entry in folder.iterdir():
        with suppress(OSError):
            if entry.stat().st_mtime >= now - days * _DAY_SECONDS:
                continue
            if entry.is_dir():
                # Renamed first, so that nobody finds half an entry.
                shutil.rmtree(entry.rename(entry.with_name(f".old-{os.urandom(6).hex()}")))
            else:
                entry.unlink()


class ValueCache(Generic[Value]):
    """Small JSON values, each under a digest of all that it depends on. A damaged entry is a missing one."""

    def __init__(self, name: str) -> None:
        self._name = f"values-{name}"

    def get(self, key: str) -> Value | None:
        with suppress(OSError, ValueError, JudgeError):
            path = cache_folder(self._name) / key
            value: Value = json.loads(path.read_bytes())
            os.utime(path)
            return value
        return None

    def put(self, key: str, value: Value) -> None:
        """A full or read-only cache costs only time."""
        with suppress(OSError, JudgeError):
            folder = cache_folder(self._name)
            evict_unused(folder, VALUES_KEPT_DAYS)
            with replacing(folder / key) as draft:
                draft.write_text(json.dumps(value), "ascii")

    def once(self, key: str, make: Callable[[], Value]) -> Value:
        if (value := self.get(key)) is None:
            self.put(key, value := make())
        return value
