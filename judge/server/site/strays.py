"""Accounts outside the roster that hold something which may be missing from a row's marks."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from judge.contest.lookup import loose
from judge.contest.wording import first_few
from judge.jobs.site_tables import Account
from judge.server.site.accounts import Accounts
from judge.server.site.judging import Judging


class StrayAccount(NamedTuple):
    account: Account
    candidates: Sequence[Account]
    """The roster's accounts that have its name, or its login for an id, or that came as it left."""
    problems: Collection[str]
    """Whose marks it could change."""


def stray_accounts(accounts: Accounts, judging: Judging, adjusted: Collection[str]) -> list[StrayAccount]:
    """Those that the jury has not settled. `adjusted` are the logins that have an adjustment."""
    listed, outside = defaultdict(list), []
    for account in accounts.contestants():
        if accounts.is_listed(account):
            person = accounts.person(account)
            for word in {loose(person.name), loose(person.id)} - {""}:
                listed[word].append(account)
        elif account.settled_on != account.id:
            outside.append(account)
    strays = []
    for account in outside:
        problems: Collection[str] = {each.problem for each in judging.of_account(account.id)}
        if (account.extra_minutes and not account.settled_on) or account.login in adjusted:
            problems = judging.served.problems
        successors = filter(
            accounts.is_listed, (accounts.by_id[int(id)] for id in account.successors.split())
        )
        candidates = dict.fromkeys((*listed[loose(account.name)], *listed[loose(account.login)], *successors))
        strays += [StrayAccount(account, list(candidates), problems)] if problems else []
    return strays


def notices_of_strays(strays: Sequence[StrayAccount], *, has_mark_sheet: bool) -> Iterator[str]:
    advice = "settle that on the contestant's page"
    for account, candidates, _ in strays:
        if candidates:
            others = first_few([each.login for each in candidates])
            yield f"{account.login} is off the roster and may be {others}, whose marks are withheld; {advice}"
    if rowless := [
        each.login for each, alike, _ in strays if not alike and (has_mark_sheet or each.roster_key)
    ]:
        yield f"the work of {first_few(rowless)} belongs to no row of the roster; {advice}"
