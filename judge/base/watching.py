"""Waiting for a save. It polls, which works on network and container mounts too."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from judge.base.files import stamp_of

_POLL_SECONDS = 0.15


def each_save(paths: Callable[[], Iterable[Path]]) -> Iterator[None]:
    """Yield at once, and again whenever a file has changed and then stayed the same for a moment."""

    def stamps() -> dict[Path, str]:
        return {path: stamp_of(str(path)) for path in paths()}

    while True:
        seen = stamps()
        yield
        while (latest := stamps()) == seen:
            time.sleep(_POLL_SECONDS)
        # Editors save in steps: they empty or rename the file first.
        while latest != seen:
            time.sleep(_POLL_SECONDS)
            seen, latest = latest, stamps()
