"""The queue of work. Contestants take turns in it, so that nobody's flood holds up another."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from judge.base.console import tell
from judge.jobs.execution import Job, Outcome

REJUDGING = 0
"""No account has this id. All that is rejudged takes one turn together."""
_serials = count(1)


@dataclass(eq=False)
class Ticket:
    """One piece of work."""

    account: int
    problem: str
    submission: int | None
    """None for a trial."""
    make_job: Callable[[str], Job]
    """Given its id. It is called when the turn comes, so that a long queue holds no sources."""
    deliver: Callable[["Ticket", Outcome | str], None]
    """Gets the outcome, or why there is none."""
    id: str = field(default_factory=lambda: str(next(_serials)))
    is_running: bool = False
    cases_done: int = 0


class TurnQueue:
    """A JobSource. The next turn is that of whoever has gone longest without one."""

    def __init__(self, on_progress: Callable[[Ticket], None] = lambda ticket: None) -> None:
        self._on_progress = on_progress
        self._changed = threading.Condition()
        self._waiting: dict[int, deque[Ticket]] = {}
        self._running: dict[str, Ticket] = {}
        self._last_turn: dict[int, int] = {}
        self._turns = count(1)
        self._is_closed = False

    def add(self, ticket: Ticket, owner: int) -> None:
        with self._changed:
            self._waiting.setdefault(owner, deque()).append(ticket)
            self._changed.notify()

    def withdraw(self, is_chosen: Callable[[Ticket], bool]) -> None:
        """Those that are running go on."""
        with self._changed:
            left = {
                owner: deque(each for each in own if not is_chosen(each))
                for owner, own in self._waiting.items()
            }
            self._waiting = {owner: own for owner, own in left.items() if own}

    def tickets(self) -> list[Ticket]:
        """The running ones, then the others in the order of their turns."""
        with self._changed:
            owners = sorted(self._waiting, key=self._precedence)
            rounds = [(round, each) for owner in owners for round, each in enumerate(self._waiting[owner])]
            return [*self._running.values(), *(each for _, each in sorted(rounds, key=lambda pair: pair[0]))]

    def close(self) -> None:
        """What is running gets no outcome: it may be killed at any moment now."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def take(self, *, wait: bool) -> Job | None:
        while ticket := self._next(wait):
            try:
                job = ticket.make_job(ticket.id)
            except Exception as error:  # One bad job must stop no other.
                self._deliver(ticket.id, f"cannot start it: {error}")
            else:
                self._on_progress(ticket)
                return job
        return None

    def advance(self, job: str) -> None:
        ticket = self._running[job]
        ticket.cases_done += 1
        self._on_progress(ticket)

    def finish(self, outcome: Outcome) -> None:
        self._deliver(outcome.job, outcome)

    def _precedence(self, owner: int) -> int:
        return self._last_turn.get(owner, 0)

    def _next(self, wait: bool) -> Ticket | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._is_closed or not wait)
            if self._is_closed or not self._waiting:
                return None
            owner = min(self._waiting, key=self._precedence)
            self._last_turn[owner] = next(self._turns)
            ticket = self._waiting[owner].popleft()
            if not self._waiting[owner]:
                del self._waiting[owner]
            ticket.is_running, self._running[ticket.id] = True, ticket
            return ticket

    def _deliver(self, job: str, outcome: Outcome | str) -> None:
        ticket = self._running[job]
        try:
            if not self._is_closed:
                ticket.deliver(ticket, outcome)
        except Exception as error:  # Such as a full disk.
            tell(f"warning: cannot store a result for {ticket.problem}: {error}")
            ticket.deliver(ticket, f"cannot store its result: {error}")
        finally:
            with self._changed:
                del self._running[job]
