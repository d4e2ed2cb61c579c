"""The site's submissions as the gradebook of `judge grade`, from which its reports and adjustments come."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from judge.base.text import count_of, natural_key
from judge.contest.gradebook import Gradebook, make_gradebook
from judge.contest.snapshot import Answer, Entrant, Snapshot, StoredAttempt
from judge.contest.work import Skipped
from judge.jobs.site_tables import Account, Submitted
from judge.jobs.store import Store
from judge.server.site.accounts import Accounts
from judge.server.site.judging import Judging
from judge.server.site.served import Moment
from judge.server.site.strays import StrayAccount

_NOT_COUNTED = {Moment.BEFORE: "it came before the start", Moment.AFTER: "it came after the end"}


def gradebook_of(
    entrants: Sequence[Account],
    accounts: Accounts,
    judging: Judging,
    store: Store,
    strays: Sequence[StrayAccount],
    notices: Sequence[str] = (),
) -> Gradebook:
    """Hold the store's `results_lock` while it is used. A row's label is the account's login."""
    served, contest = judging.served, judging.served.contest
    in_order = sorted(entrants, key=lambda account: natural_key(account.login))
    doubts = defaultdict[int, set[str]](set)
    for stray in strays:
        for candidate in stray.candidates:
            doubts[candidate.id].update(stray.problems)
    rows = [_entrant(account, accounts, judging, doubts[account.id]) for account in in_order]
    if len({row.group for row in rows}) == 1:
        rows = [replace(row, group="") for row in rows]
    snapshot = Snapshot(
        tuple(each.problem for each in served.problems.values()),
        tuple(rows),
        datetime.now().astimezone().isoformat(timespec="seconds"),
        contest.title,
        contest.policy,
        notices=(*notices, *_notices(in_order, judging)),
        has_roster=True,
        show_secret=contest.show_secret,
        mark_sheet=served.roster.mark_sheet,
        similarity=served.similarity,
        has_fixed_labels=True,
    )
    return make_gradebook(snapshot, store)


def _entrant(account: Account, accounts: Accounts, judging: Judging, doubted: Collection[str]) -> Entrant:
    served, person = judging.served, accounts.person(account)
    attempts: dict[str, list[StoredAttempt]] = {problem: [] for problem in served.problems}
    skipped, absences = [], {}
    for each in judging.of_account(account.id):
        if served.counts(moment := served.moment(account, each.received_at)):
            judged = judging.judged(each)
            result = judged.result if judged else None
            attempts[each.problem].append(
                StoredAttempt(_name(each), each.program, result, moment is Moment.AFTER)
            )
        else:
            skipped.append(
                Skipped(f"{account.login}: {_name(each)}, for {each.problem}", _NOT_COUNTED[moment])
            )
            absences[each.problem] = f"{_name(each)} does not count, as {_NOT_COUNTED[moment]}"
    answers = {
        problem: Answer(tuple(own)) if own else Answer(absence=absences.get(problem, ""))
        for problem, own in attempts.items()
    }
    answers |= dict.fromkeys(doubted, Answer(doubt="what another account holds may belong to this one"))
    is_late = any(attempt.late for own in attempts.values() for attempt in own)
    return Entrant(account.login, answers, person, person.group, is_late, tuple(skipped))


def _name(submitted: Submitted) -> str:
    return f"submission {submitted.id}"


def _notices(entrants: Sequence[Account], judging: Judging) -> Iterator[str]:
    submissions = [(account, each) for account in entrants for each in judging.of_account(account.id)]
    if waiting := sum(judging.judged(each) is None for _, each in submissions):
        yield f"{count_of(waiting, 'submission')} had not been judged yet"
    for account, each in submissions:
        if each.notice:
            yield f"{account.login}, {_name(each)}: {each.notice}"
