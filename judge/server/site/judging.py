"""The submissions: storing each, having it judged, and knowing its result."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from typing import NamedTuple

from judge.contest.cells import Cell, attempt_cell
from judge.contest.snapshot import StoredAttempt
from judge.jobs.execution import Executor, Job, Outcome
from judge.jobs.keys import KeyedProblem, key_program
from judge.jobs.site_tables import Account, Submitted
from judge.jobs.store import Store
from judge.model import Program, Report, Verdict
from judge.server.site.refusal import RefusedRequestError
from judge.server.site.served import ServedContest
from judge.server.site.storage import SharedStore
from judge.server.site.turns import REJUDGING, Ticket, TurnQueue

MAX_OF_AN_ACCOUNT = 5000
_Pair = tuple[str, str]
"""A problem's id and a program's key. Submissions that have both in common share their result."""


class Judged(NamedTuple):
    cell: Cell
    """As if it had come on time."""
    is_provisional: bool = False

    @property
    def needs_another_try(self) -> bool:
        return self.cell.score is None or self.is_provisional

    @property
    def result(self) -> int | None:
        return self.cell.attempt.result if self.cell.attempt else None


class Judging:
    def __init__(
        self, shared: SharedStore, executor: Executor, queue: TurnQueue, on_change: Callable[[int], None]
    ) -> None:
        """`on_change` gets the account of each submission that has come, or whose result has changed."""
        self._shared, self._executor, self._queue, self._on_change = shared, executor, queue, on_change
        self._current: tuple[ServedContest | None, dict[_Pair, Judged]] = None, {}
        """The contest with its results, which a reload replaces in one step."""
        self.by_id: dict[int, Submitted] = {}
        self._by_account: defaultdict[int, list[Submitted]] = defaultdict(list)
        self._senders: defaultdict[_Pair, set[int]] = defaultdict(set)
        self._tickets: dict[_Pair, Ticket] = {}
        with shared.held() as store:
            for submitted in store.site.submissions():
                self._remember(submitted)

    @property
    def served(self) -> ServedContest:
        """Once it has followed one."""
        served, _ = self._current
        assert served
        return served

    @property
    def _judged(self) -> dict[_Pair, Judged]:
        return self._current[1]

    def of_account(self, account: int) -> list[Submitted]:
        """The earliest first. Those for a problem that has left the contest are not among them."""
        return [each for each in self._by_account.get(account, ()) if each.problem in self.served.problems]

    def has_work(self, account: Account) -> bool:
        return bool(self._by_account.get(account.id))

    def all(self) -> list[Submitted]:
        return [each for each in list(self.by_id.values()) if each.problem in self.served.problems]

    def judged(self, submitted: Submitted) -> Judged | None:
        return self._judged.get(_pair(submitted))

    def results_under(self, served: ServedContest) -> Callable[[Submitted], Judged | None]:
        """`judged`, for a reader that must not mix the results from before a reload with those after it."""
        current, results = self._current
        return lambda submitted: results.get(_pair(submitted)) if current is served else None

    def ticket(self, submitted: Submitted) -> Ticket | None:
        return self._tickets.get(_pair(submitted))

    def details(self, submitted: Submitted) -> tuple[ServedContest, Program, Judged | None, Report | None]:
        """All of one moment, since a rejudge may come between any two calls."""
        with self._shared.held() as store:
            judged = self.judged(submitted)
            report = store.report(judged.result) if judged and judged.result is not None else None
            return self.served, store.program(submitted.program), judged, report

    def submit(self, account: Account, problem: str, program: Program, received_at: datetime) -> Submitted:
        """It is on disk when this returns. The same source twice in a row is one submission."""
        with self._shared.held() as store:
            own = self._by_account.get(account.id, [])
            last = next((each for each in reversed(own) if each.problem == problem), None)
            moment = partial(self.served.moment, account)
            if (
                last
                and last.program == key_program(program)
                and moment(last.received_at) is moment(received_at)
            ):
                return last
            if len(own) >= MAX_OF_AN_ACCOUNT:
                raise RefusedRequestError("too_many_submissions", 403, most=MAX_OF_AN_ACCOUNT)
            id, key = store.site.next_id(Submitted), store.add_program(program)
            notice = "; ".join(program.notices)
            submitted = Submitted(id, account.id, problem, key, program.language, received_at, notice)
            store.site.save(submitted)
            self._remember(submitted)
            if problem in self.served.problems and not (self.judged(submitted) or self.ticket(submitted)):
                self._enqueue(submitted, account.id)
        self._on_change(account.id)
        return submitted

    def move(self, giver: Account, taker: Account) -> None:
        """All of one account's submissions become another's."""
        with self._shared.held() as store:
            moved = [each._replace(account=taker.id) for each in self._by_account.get(giver.id, ())]
            store.site.save(*moved)
            self._by_account[giver.id] = []
            for submitted in moved:
                self._remember(submitted)
            self._by_account[taker.id] = sorted(self._by_account[taker.id])
        for account in (giver, taker):
            self._on_change(account.id)

    def follow(self, served: ServedContest) -> int:
        """Go over to the contest as it now is, and return how many programs must be judged for it.

        A stored result stands under the same conditions as in `judge grade`: so no JE does.
        """
        toolchains = cache(self._executor.toolchains)

        def stored(submitted: Submitted, store: Store) -> Judged | None:
            keyed = served.problems[submitted.problem].keyed
            result = store.find_result(keyed, submitted.program, toolchains(submitted.language))
            return None if result is None else Judged(_cell(served, submitted, result, store))

        def pairs() -> dict[_Pair, Submitted]:
            return {
                _pair(each): each for each in list(self.by_id.values()) if each.problem in served.problems
            }

        with self._shared.results_lock:
            with self._shared.beside() as beside:
                found = {pair: judged for pair, each in pairs().items() if (judged := stored(each, beside))}
            with self._shared.held():
                self._withdraw(list(self._tickets))
                earlier, self._current = self._judged, (served, found)
                missing = [each for pair, each in pairs().items() if pair not in found]
                for each in missing:
                    self._enqueue(each, REJUDGING if _pair(each) in earlier else each.account)
        return len(missing)

    def rejudge(self, submissions: Iterable[Submitted]) -> int:
        """Run every test again, whatever is stored. Returns how many programs that is."""
        with self._shared.results_lock, self._shared.held() as store:
            chosen = {_pair(each): each for each in submissions if each.problem in self.served.problems}
            store.forget_results(chosen)
            for pair in chosen:
                self._judged.pop(pair, None)
            self._withdraw(chosen)
            for submitted in chosen.values():
                self._enqueue(submitted, REJUDGING)
        self._tell_senders(chosen)
        return len(chosen)

    def _remember(self, submitted: Submitted) -> None:
        self.by_id[submitted.id] = submitted
        self._by_account[submitted.account].append(submitted)
        self._senders[_pair(submitted)].add(submitted.account)

    def _enqueue(self, submitted: Submitted, owner: int) -> None:
        keyed = self.served.problems[submitted.problem].keyed
        make_job, deliver = partial(self._job, submitted, keyed), partial(self._record, submitted, keyed)
        ticket = Ticket(submitted.account, submitted.problem, submitted.id, make_job, deliver)
        self._tickets[_pair(submitted)] = ticket
        self._queue.add(ticket, owner)

    def _withdraw(self, pairs: Collection[_Pair]) -> None:
        withdrawn = {self._tickets.pop(pair) for pair in pairs if pair in self._tickets}
        self._queue.withdraw(withdrawn.__contains__)

    def _job(self, submitted: Submitted, keyed: KeyedProblem, id: str) -> Job:
        with self._shared.held() as store:
            program, known = store.program(submitted.program), store.known_cases(keyed, submitted.program)
        return Job(id, keyed.problem, program, known)

    def _record(
        self, submitted: Submitted, keyed: KeyedProblem, ticket: Ticket, outcome: Outcome | str
    ) -> None:
        pair = _pair(submitted)
        with self._shared.results_lock, self._shared.held() as store:
            if self._tickets.get(pair) is not ticket:  # It was withdrawn while it ran.
                return
            if isinstance(outcome, str):
                judged = Judged(Cell(Verdict.JE, None, f"JE, {outcome}"))
            else:
                cell = _cell(
                    self.served, submitted, store.add_result(keyed, submitted.program, outcome), store
                )
                judged = Judged(cell, any(case.provisional for case in outcome.report.cases))
            self._judged[pair] = judged
            del self._tickets[pair]
        self._tell_senders([pair])

    def _tell_senders(self, pairs: Iterable[_Pair]) -> None:
        for account in {account for pair in pairs for account in list(self._senders[pair])}:
            self._on_change(account)


def _pair(submitted: Submitted) -> _Pair:
    return submitted.problem, submitted.program


def _cell(served: ServedContest, submitted: Submitted, result: int, store: Store) -> Cell:
    attempt = StoredAttempt("", submitted.program, result)
    cell = attempt_cell(served.problems[submitted.problem].problem, attempt, served.contest.policy, store)
    return replace(cell, marks=())  # They would be most of the server's memory.
