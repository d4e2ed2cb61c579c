"""The queue of work. Contestants take turns in it, so that nobody's flood holds up another."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from judge.base.console import tell
from judge.jobs.execution import Job, Outcome
from judge.server.turn_order import TurnOrder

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
    """A JobSource."""

    def __init__(self, on_progress: Callable[[Ticket], None] = lambda ticket: None) -> None:
        self._on_progress = on_progress
        self._changed = threading.Condition()
        self._waiting = TurnOrder[Ticket]()
        self._running: dict[str, Ticket] = {}
        self._is_closed = False

    def add(self, ticket: Ticket, owner: int) -> None:
        with self._changed:
            self._waiting.add(ticket, owner)
            self._changed.notify()

    def withdraw(self, is_chosen: Callable[[Ticket], bool]) -> None:
        """Those that are running go on."""
        with self._changed:
            self._waiting.withdraw(is_chosen)

    def tickets(self) -> list[Ticket]:
        """The running ones, then the others in the order of their turns."""
        with self._changed:
            return [*self._running.values(), *self._waiting.in_order()]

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

    def _next(self, wait: bool) -> Ticket | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._is_closed or not wait)
            if self._is_closed or not self._waiting:
                return None
            ticket = self._waiting.take()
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
