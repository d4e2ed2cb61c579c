"""A running contest: its parts joined, and what the jury does to the whole of it."""

import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from fractions import Fraction

from judge.base.console import print_notices, tell
from judge.base.errors import ExitStatus
from judge.base.text import count_of
from judge.contest import adjustments
from judge.contest.definition import Contest
from judge.contest.gradebook import Gradebook
from judge.contest.saving import save_snapshot
from judge.contest.site_rules import Feedback
from judge.contest.wording import first_few
from judge.jobs.execution import LiveExecutor
from judge.jobs.site_tables import Account
from judge.report.finishing import write_reports
from judge.server.site import slips
from judge.server.site.accounts import JURY, Accounts, Slip, is_jury
from judge.server.site.adjusted import AdjustmentHistory
from judge.server.site.changes import ChangeFeed
from judge.server.site.gradebook import gradebook_of
from judge.server.site.judging import Judging
from judge.server.site.messages import Messages
from judge.server.site.passwords import new_password
from judge.server.site.publication import Publication
from judge.server.site.rates import Rates
from judge.server.site.scoreboard import Scoreboard
from judge.server.site.served import ServedContest, serve_contest
from judge.server.site.sessions import Sessions
from judge.server.site.storage import SharedStore
from judge.server.site.strays import StrayAccount, notices_of_strays, stray_accounts
from judge.server.site.trials import Trials
from judge.server.site.turns import Ticket, TurnQueue


class Site:
    def __init__(
        self, shared: SharedStore, executor: LiveExecutor, read: Callable[[], Contest], url: str
    ) -> None:
        """`read` gives the contest as its files now have it. `url` is for the password sheet."""
        self.folder, self.url = shared.folder, url
        self._shared, self._executor, self._read = shared, executor, read
        self._reloading = threading.Lock()
        self.rates, self.changes = Rates(), ChangeFeed()
        self.accounts, self.sessions = Accounts(shared), Sessions(shared)
        self.queue = TurnQueue(self._on_progress)
        self.judging = Judging(shared, executor, self.queue, self.changed)
        self.trials = Trials(self.queue, self.changes.announce)
        self.messages = Messages(shared, self.changes)
        self.scoreboard = Scoreboard(self.accounts, self.judging)
        self.publication = Publication(shared)
        self.notices: list[str] = []
        self.report_notices: list[str] = []
        """From the last writing of the reports."""
        with shared.held() as store:
            if not store.site.setting("secret"):
                store.site.set_setting("secret", secrets.token_hex())
            self.secret = store.site.setting("secret")
            self.scoreboard.adjustments = AdjustmentHistory(store.adjustments.entries())

    @property
    def served(self) -> ServedContest:
        """Take it once for each request: a reload replaces it."""
        return self.judging.served

    @property
    def feedback(self) -> Feedback:
        """For contestants."""
        rule = self.served.contest.site.feedback
        return Feedback.TESTS if self.publication.is_published and rule is Feedback.SAMPLES else rule

    def freeze_for(self, account: Account) -> datetime | None:
        """When the scoreboard that they see froze, if it has."""
        freeze = self.served.contest.site.freeze
        is_frozen = freeze and datetime.now(UTC) >= freeze and not self.publication.is_published
        return freeze if is_frozen and not is_jury(account) else None

    def changed(self, account: int) -> None:
        self.scoreboard.outdate(account)
        self.changes.announce(account)

    @contextmanager
    def running(self, contest: Contest, *, new_jury_password: bool = False) -> Iterator[None]:
        """Judge until the block ends. What is cut short then is judged after the next start."""
        if new_jury_password or not self.accounts.find(JURY):
            self._make_jury_password()
        if waiting := self._follow(contest, before=None):
            tell(f"{count_of(waiting, 'submission')} to judge")
        threading.Thread(target=self._executor.work_through, args=[self.queue], daemon=True).start()
        try:
            yield
        finally:
            self.queue.close()

    def reload(self) -> int:
        """Read the contest's files again, and return how many programs that has judged again.

        If they have an error, all stays as it was.
        """
        with self._reloading:
            return self._follow(self._read(), before=self.served)

    def publish(self, is_published: bool) -> None:
        """Lift the freeze, and show the verdicts that were withheld."""
        if is_published:
            self.publication.publish(self.served.contest)
        else:
            self.publication.withhold()
        self.changes.announce()

    def new_password_for(self, account: Account) -> str:
        self.accounts.set_password(account, password := new_password())
        self.sessions.end_all(account)
        return password

    def adjust(self, account: Account, problem_id: str, score: Fraction | None, reason: str) -> None:
        """As `judge adjust` does. Without a score, it undoes the adjustment."""
        with self._gradebook([account]) as book:
            (row,) = book.rows
            problem = next(problem for problem in book.problems if problem.id == problem_id)
            if score is not None:
                adjustments.set_score(book, row, problem, score, reason)
            elif standing := adjustments.adjustments_of(book, row, problem):
                book.store.adjustments.add(account.login, problem.id, None, ending=standing)
            self.scoreboard.adjustments = AdjustmentHistory(book.store.adjustments.entries())
        self.scoreboard.outdate_all()
        self.changes.announce(account.id)

    def doubts_of_scores(self) -> list[str]:
        """Notices of work that may be another's, and of adjustments under which something has changed."""
        notices = self._notices_of_accounts(self._strays())
        adjusted = list(filter(None, map(self.accounts.find, self.scoreboard.adjustments.logins)))
        submissions = (each for account in adjusted for each in self.judging.of_account(account.id))
        if adjusted and all(map(self.judging.judged, submissions)):  # Else a rejudge would seem a change.
            with self._gradebook(adjusted) as book:
                adjustments.apply_adjustments(book)
                notices += book.adjustment_notices
        return notices

    def write_reports(self) -> ExitStatus:
        """Those of `judge grade`, with its exit status."""
        with self._gradebook(self.scoreboard.entrants()) as book:
            save_snapshot(book.store, book.snapshot)
            adjustments.apply_adjustments(book)
            lines = write_reports(book, self.folder)
            self.report_notices = [*(each for each in book.notices if each not in self.notices), *lines]
            return book.exit_status

    def _follow(self, contest: Contest, before: ServedContest | None) -> int:
        self._executor.hide(*contest.own_paths)
        contest = self.publication.with_lasting_freeze(contest)
        with self._shared.beside() as store:
            served = serve_contest(contest, self._executor, store, before)

        def hand_out(new: list[Slip], earlier: int) -> None:
            path = slips.write_sheet(self.folder, contest.title, self.url, new, earlier)
            tell(f"made {count_of(len(new), 'account')}: print {path}, and cut it into slips")

        notices = self.accounts.follow_roster(served.roster.people, self.judging.has_work, hand_out)
        notices += self.publication.follow(served.contest)
        waiting = self.judging.follow(served)
        submitted = {each.problem for each in list(self.judging.by_id.values())}
        if gone := sorted(submitted - served.problems.keys()):
            notices.append(f"the contest no longer has {first_few(gone)}; those submissions are kept")
        self.notices = [*notices, *served.notices]
        print_notices([*self.notices, *self.doubts_of_scores()])
        self.scoreboard.outdate_all()
        self.changes.announce()
        return waiting

    def _make_jury_password(self) -> None:
        slips.write_jury_password(self.folder, password := new_password())
        if jury := self.accounts.find(JURY):
            self.accounts.set_password(jury, password)
            self.sessions.end_all(jury)
        else:
            self.accounts.add(JURY, "", password)

    @contextmanager
    def _gradebook(self, entrants: Sequence[Account]) -> Iterator[Gradebook]:
        """Results wait meanwhile, but pages and submissions do not."""
        with self._shared.results_lock, self._shared.beside() as store:
            notices = [*self._notices_of_accounts(strays := self._strays()), *self.notices]
            yield gradebook_of(entrants, self.accounts, self.judging, store, strays, notices)

    def _strays(self) -> list[StrayAccount]:
        return stray_accounts(self.accounts, self.judging, self.scoreboard.adjustments.logins)

    def _notices_of_accounts(self, strays: Sequence[StrayAccount]) -> list[str]:
        has_mark_sheet = self.served.roster.mark_sheet is not None
        return [*notices_of_strays(strays, has_mark_sheet=has_mark_sheet), *self.accounts.lasting_notices]

    def _on_progress(self, ticket: Ticket) -> None:
        if not ticket.cases_done or self.feedback.covers(Feedback.TESTS):
            self.changes.announce(ticket.account)
