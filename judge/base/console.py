"""What commands say on stderr: notices, and how far a long job has come."""

import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Protocol

from judge.base.text import one_line

MAX_PROGRESS_LINES = 100
"""A job of more steps gets about one line a second."""

Progress = Callable[[str, int], AbstractContextManager[Callable[[str], None]]]
"""Given a stage's title and its number of steps, yields what to call with the name of each finished step."""


class Advance(Protocol):
    def __call__(self, name: str, status: str = "") -> None:
        """`status` is our own text, and may be coloured."""


def tell(message: str) -> None:
    """One line, above the progress bar if there is one."""
    bars = sys.modules.get("tqdm")  # Unless it has been imported, there is no bar.
    with bars.tqdm.external_write_mode(sys.stderr) if bars else nullcontext():
        print(one_line(message) + "\n", end="", file=sys.stderr, flush=True)


def print_notices(notices: Iterable[str]) -> None:
    """A notice tells of a guess, or of something that was not used. Clean input gets none."""
    for notice in dict.fromkeys(notices):
        tell(f"note: {notice}")


def no_progress(title: str, total: int) -> AbstractContextManager[Callable[[str], None]]:
    return nullcontext(lambda name: None)


@contextmanager
def show_progress(title: str, total: int, *, bar: bool = True) -> Iterator[Advance]:
    """A bar on a terminal. In a log, or without `bar`, a line for each step."""
    if not (bar and sys.stderr.isatty()):
        yield _ProgressLines(title, total)
        return

    from tqdm import tqdm

    layout = "{desc} {bar:20} {n_fmt}/{total_fmt}, {remaining} left{postfix}"
    width, height = shutil.get_terminal_size()  # tqdm shows nothing on a terminal that reports no size
    with tqdm(
        desc=title, total=total, leave=False, bar_format=layout, ncols=width - 1, nrows=height
    ) as shown:

        def advance(name: str, status: str = "") -> None:
            shown.set_postfix_str(f"{status} {one_line(name)}".strip(), refresh=False)
            shown.n += 1
            shown.refresh()

        yield advance


class _ProgressLines:
    def __init__(self, title: str, total: int) -> None:
        self._title, self._total = title, total
        self._done = 0
        self._next_line_at = 0.0

    def __call__(self, name: str, status: str = "") -> None:
        self._done += 1
        if self._total > MAX_PROGRESS_LINES:
            if time.monotonic() < self._next_line_at:
                return
            self._next_line_at = time.monotonic() + 1
        done, total = self._done, self._total
        count = f"{self._title} {done}/{total}:" if self._title else f"[{done:>{len(str(total))}}/{total}]"
        sys.stderr.write(" ".join(filter(None, (count, status, one_line(name)))) + "\n")
