"""Remembers the outcome of each step of a build, so that a rebuild redoes only what changed.

It holds digests, never data: a remembered file is taken from the package, if it is still there.
"""

from collections.abc import Callable

from judge import __version__
from judge.base.blob import digest_of
from judge.base.cache import ValueCache

_OUTCOMES = ValueCache[str]("testgen-steps")


class Memo:
    def __init__(self, *, fresh: bool = False) -> None:
        """A fresh memo recalls nothing, but still takes notes."""
        self._fresh = fresh

    def recall(self, *step: object) -> str | None:
        """The step is everything that its outcome depends on, as values whose `repr` is complete."""
        return None if self._fresh else _OUTCOMES.get(_key(step))

    def note(self, outcome: str, *step: object) -> None:
        _OUTCOMES.put(_key(step), outcome)

    def once(self, action: Callable[[], str], *step: object) -> str:
        outcome = self.recall(*step)
        if not outcome:
            outcome = action()
            self.note(outcome, *step)
        return outcome


def _key(step: tuple[object, ...]) -> str:
    return digest_of(__version__, *map(repr, step))
