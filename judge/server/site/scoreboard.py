"""The site's standings, reckoned only where something has changed."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from markupsafe import Markup

from judge.base.text import natural_key
from judge.contest.cells import late_cell
from judge.contest.standings import Standing, TimedAttempt, in_order, problem_standing, standing_of
from judge.jobs.site_tables import Account
from judge.server.site.accounts import Accounts
from judge.server.site.adjusted import AdjustmentHistory
from judge.server.site.judging import Judging
from judge.server.site.served import Moment, ServedContest

_SECONDS_BETWEEN_RANKINGS = 1.0
"""While verdicts pour in. On a board with few rows, ranking costs too little to be worth a delay."""
_FEW_ROWS = 100


@dataclass(eq=False)
class Ranking:
    served: ServedContest
    rows: list[tuple[int, Account, Standing]]
    version: tuple[int, int]
    made_at: float = field(default_factory=time.monotonic)
    pages: dict[tuple[str, int], Markup] = field(default_factory=dict)
    """By language and number, those that have been rendered."""

    def __post_init__(self) -> None:
        self.places = {account.id: place for place, (_, account, _) in enumerate(self.rows)}


class Scoreboard:
    """Any thread may tell it of a change. Only the event loop reads it."""

    def __init__(self, accounts: Accounts, judging: Judging) -> None:
        self._accounts, self._judging = accounts, judging
        self.adjustments = AdjustmentHistory()
        self._resets = self._changes = 0
        self._changes_of = Counter[int]()
        self._standings: dict[tuple[int, datetime | None], tuple[object, Standing]] = {}
        self._rankings: dict[datetime | None, Ranking] = {}

    def outdate(self, account: int) -> None:
        self._changes_of[account] += 1
        self._changes += 1

    def outdate_all(self) -> None:
        self._resets += 1

    def standing(self, served: ServedContest, account: Account, freeze: datetime | None = None) -> Standing:
        version = served, self._resets, self._changes_of[account.id], account.extra_minutes
        known_version, standing = self._standings.get((account.id, freeze), (None, None))
        if standing is None or known_version != version:
            standing = self._reckon(served, account, freeze)
            self._standings[account.id, freeze] = version, standing
        return standing

    def ranking(self, served: ServedContest, freeze: datetime | None, *, is_exact: bool = False) -> Ranking:
        last, version = self._rankings.get(freeze), (self._resets, self._changes)
        if last and last.served is served and last.version[0] == self._resets:
            is_recent = time.monotonic() < last.made_at + _SECONDS_BETWEEN_RANKINGS
            if last.version == version or (is_recent and not is_exact and len(last.rows) > _FEW_ROWS):
                return last
        accounts = sorted(self.entrants(), key=lambda account: _order_of(account.name or account.login))
        rows = in_order((account, self.standing(served, account, freeze)) for account in accounts)
        ranking = self._rankings[freeze] = Ranking(served, rows, version)
        return ranking

    def entrants(self) -> list[Account]:
        """One who has left the roster stays, if they have submitted anything."""
        accounts, judging = self._accounts, self._judging
        return [
            each for each in accounts.contestants() if accounts.may_enter(each) or judging.of_account(each.id)
        ]

    def _reckon(self, served: ServedContest, account: Account, freeze: datetime | None) -> Standing:
        contest, attempts, result_of = served.contest, defaultdict(list), self._judging.results_under(served)
        for submitted in self._judging.of_account(account.id):
            if served.counts(moment := served.moment(account, submitted.received_at)):
                cell, is_provisional = result_of(submitted) or (None, False)
                if cell and moment is Moment.AFTER:
                    cell = late_cell(cell, contest.policy)
                attempts[submitted.problem].append(TimedAttempt(submitted.received_at, cell, is_provisional))
        problems = (
            problem_standing(
                contest, each.problem, attempts[id], self.adjustments.standing(account, id, freeze), freeze
            )
            for id, each in served.problems.items()
        )
        return standing_of(contest, problems)


_order_of = lru_cache(maxsize=1 << 14)(natural_key)
