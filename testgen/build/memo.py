"""Remembers the outcome of each step of a build, so that a rebuild redoes only what changed.

It holds digests, never data: a remembered file is taken from the package, if it is still there.
"""

from collections.abc import Callable

from judge import __version__
from judge.base.blob import digest_of
from judge.base.cache import cache_folder
from judge.base.files import replacing


class Memo:
    def __init__(self, *, fresh: bool = False) -> None:
        """A fresh memo recalls nothing, but still takes notes."""
        self._folder = cache_folder("testgen-steps")
        self._fresh = fresh

    def recall(self, *step: object) -> str | None:
        """The step is everything that its outcome depends on, as values whose `repr` is complete."""
        try:
            return None if self._fresh else (self._folder / _key(step)).read_text(encoding="utf-8")
        except (FileNotFoundError, UnicodeError):
            return None

    def note(self, outcome: str, *step: object) -> None:
        with replacing(self._folder / _key(step)) as draft:
            draft.write_text(outcome, encoding="utf-8")

    def once(self, action: Callable[[], str], *step: object) -> str:
        outcome = self.recall(*step)
        if not outcome:
            outcome = action()
            self.note(outcome, *step)
        return outcome


def _key(step: tuple[object, ...]) -> str:
    return digest_of(__version__, *map(repr, step))
