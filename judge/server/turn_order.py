"""A queue in which owners take turns, so that nobody's flood holds up another."""

from collections import Counter, deque
from collections.abc import Callable, Hashable
from itertools import count, filterfalse
from typing import Generic, TypeVar

Item = TypeVar("Item")


class TurnOrder(Generic[Item]):
    """The next turn is that of whoever has gone longest without one. The caller does any locking."""

    def __init__(self) -> None:
        self._waiting: dict[Hashable, deque[Item]] = {}
        self._last_turn = Counter[Hashable]()
        self._turns = count(1)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, item: Item, owner: Hashable) -> None:
        self._waiting.setdefault(owner, deque()).append(item)

    def take(self) -> Item:
        owner = min(self._waiting, key=self._last_turn.__getitem__)
        self._last_turn[owner] = next(self._turns)
        item = self._waiting[owner].popleft()
        if not self._waiting[owner]:
            del self._waiting[owner]
        return item

    def withdraw(self, is_chosen: Callable[[Item], bool]) -> None:
        left = {owner: deque(filterfalse(is_chosen, own)) for owner, own in self._waiting.items()}
        self._waiting = {owner: own for owner, own in left.items() if own}

    def in_order(self) -> list[Item]:
        """As they would be taken, if no more came."""
        owners = sorted(self._waiting, key=self._last_turn.__getitem__)
        rounds = [(round, item) for owner in owners for round, item in enumerate(self._waiting[owner])]
        return [item for _, item in sorted(rounds, key=lambda pair: pair[0])]
