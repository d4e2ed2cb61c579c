"""The jury's adjustments as the pages need them: those that stand now, or stood at the freeze."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from judge.contest.names import fold
from judge.jobs.adjustments import Adjustment, AdjustmentEntry
from judge.jobs.site_tables import Account


class AdjustmentHistory:
    def __init__(self, entries: Iterable[AdjustmentEntry] = ()) -> None:
        self._entries: defaultdict[tuple[str, str], list[AdjustmentEntry]] = defaultdict(list)
        for entry in entries:
            self._entries[entry.student, fold(entry.problem)].append(entry)

    @property
    def logins(self) -> set[str]:
        """Of those who have one that stands."""
        return {login for (login, _), entries in self._entries.items() if entries[-1].stands}

    def standing(self, account: Account, problem: str, freeze: datetime | None = None) -> Adjustment | None:
        entries = self._entries.get((account.login, fold(problem)), [])
        if freeze:  # Their times are in whole seconds.
            entries = [
                each
                for each in entries
                if datetime.fromisoformat(each.made_at) < freeze.replace(microsecond=0)
            ]
        if entries and (score := entries[-1].score) is not None:
            return Adjustment(score, entries[-1].reason, entries[-1].made_at)
        return None
