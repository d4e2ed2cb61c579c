"""Telling that files have changed. It polls, which works on network and container mounts too."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from judge.base.junk import is_ignored

Stamps = dict[str, tuple[int, ...]]

_POLL_SECONDS = 0.15
_IDLE_FACTOR = 10
_MAX_SETTLING_POLLS = 10


def stamps_of(paths: Iterable[Path]) -> Stamps:
    """Of each file, and of those below each folder. One that is missing has none."""
    stamps: Stamps = {}
    for path in chain.from_iterable(map(_files_at, paths)):
        try:
            status = os.stat(path)
        except OSError:
            continue
        # A copy may bring its own date, but not its own ctime.
        stamps[path] = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return stamps


def _files_at(path: Path) -> Iterator[str]:
    if not os.path.isdir(path):
        yield str(path)
    for parent, folders, names in os.walk(path):
        folders[:] = (name for name in folders if not is_ignored(name))
        yield from (os.path.join(parent, name) for name in names)


class Poller:
    def __init__(self, paths: Callable[[], Iterable[Path]]) -> None:
        self._paths = paths
        self._next_poll_at = 0.0
        self._seen = self._poll()

    def has_changed(self, *, at_once: bool = False) -> bool:
        """Since the last call. Unless `at_once`, it does not look again before a poll is due."""
        if not at_once and time.monotonic() < self._next_poll_at:
            return False
        if (latest := self._poll()) == self._seen:
            return False
        for _ in range(_MAX_SETTLING_POLLS):  # Editors save in steps: they empty or rename the file first.
            time.sleep(_POLL_SECONDS)
            self._seen, latest = latest, self._poll()
            if latest == self._seen:
                break
        return True

    def sleep(self) -> None:
        time.sleep(max(0, self._next_poll_at - time.monotonic()))

    def _poll(self) -> Stamps:
        started = time.thread_time()
        stamps = stamps_of(self._paths())
        self._next_poll_at = time.monotonic() + max(
            _POLL_SECONDS, _IDLE_FACTOR * (time.thread_time() - started)
        )
        return stamps
