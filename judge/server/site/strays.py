"""Work that was sent from an account which is not on the roster, and so may be missing from a row's mark."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.contest.lookup import loose
from judge.contest.wording import first_few
from judge.jobs.site_tables import Account
from judge.server.site.accounts import Accounts
from judge.server.site.judging import Judging


class StrayAccount(NamedTuple):
    account: Account
    lookalikes: Sequence[Account]
    """The roster's accounts with its name, or with its login for an id."""


def stray_accounts(accounts: Accounts, judging: Judging) -> list[StrayAccount]:
    listed, strays = defaultdict(list), []
    for account in accounts.contestants():
        if accounts.is_listed(account):
            person = accounts.person(account)
            for word in {loose(person.name), loose(person.id)} - {""}:
                listed[word].append(account)
        elif judging.of_account(account.id):
            strays.append(account)
    return [
        StrayAccount(each, list(dict.fromkeys((*listed[loose(each.name)], *listed[loose(each.login)]))))
        for each in strays
    ]


def notices_of_strays(strays: Sequence[StrayAccount], *, has_mark_sheet: bool) -> Iterator[str]:
    advice = "if it is a row's, move it there on the contestant's page"
    for account, lookalikes in strays:
        if lookalikes:
            others = first_few([each.login for each in lookalikes])
            yield f"{account.login} is not on the roster, and their work may be that of {others}; {advice}"
    others_with_work = [
        each.login for each, alike in strays if not alike and (has_mark_sheet or each.roster_key)
    ]
    if others_with_work:
        yield f"the work of {first_few(others_with_work)} belongs to no row of the roster; {advice}"
