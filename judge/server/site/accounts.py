"""Who may sign in: the jury, the roster's people, and those who were added on the site."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from judge.base.parallel import in_parallel
from judge.contest.lookup import loose
from judge.contest.person import Person
from judge.contest.wording import first_few
from judge.jobs.site_tables import Account
from judge.sandbox import usable_cores
from judge.server.site.enrolling import by_roster_key, match_accounts, notices_of_twins
from judge.server.site.passwords import hash_password, new_password
from judge.server.site.refusal import RefusedRequestError
from judge.server.site.storage import SharedStore

JURY, JURY_ID = "jury", 1
"""Its account is the first that a site makes."""
MAX_ACCOUNTS = 10_000
"""For signing up. A roster may be longer."""
MAX_NAME = 80
_LOGIN = re.compile(r"\w[\w.@+-]{0,63}")


class Slip(NamedTuple):
    """What one person is handed."""

    person: Person
    login: str
    password: str


def is_jury(account: Account) -> bool:
    return account.login == JURY


class Accounts:
    def __init__(self, shared: SharedStore) -> None:
        self._shared = shared
        self.by_id: dict[int, Account] = {}
        self._by_login: dict[str, Account] = {}
        self._listed: dict[str, Person] = {}
        with shared.held() as store:
            self._remember(*store.site.accounts())
            self.lasting_notices = store.site.account_notices()

    def find(self, login: str) -> Account | None:
        """In any letter case."""
        return self._by_login.get(loose(login))

    def contestants(self) -> list[Account]:
        return [account for account in list(self.by_id.values()) if not is_jury(account)]

    def is_listed(self, account: Account) -> bool:
        return account.roster_key in self._listed

    def may_enter(self, account: Account) -> bool:
        return self.is_listed(account) or not (
            account.roster_key or account.settled_on not in (0, account.id)
        )

    def person(self, account: Account) -> Person:
        return self._listed.get(account.roster_key) or Person(account.name, account.login)

    def add(self, login: str, name: str, password: str, *, has_signed_up: bool = False) -> Account:
        if not _LOGIN.fullmatch(login):
            raise RefusedRequestError("bad_login")
        hashed = hash_password(password)
        with self._shared.held() as store:
            if self.find(login):
                raise RefusedRequestError("login_taken", 409)
            if len(self.by_id) >= MAX_ACCOUNTS:
                raise RefusedRequestError("site_full", 403)
            account = Account(store.site.next_id(Account), login, name, hashed, has_signed_up=has_signed_up)
            store.site.save(account)
            self._remember(account)
        return account

    def set_password(self, account: Account, password: str) -> None:
        hashed = hash_password(password)
        self._change(account, lambda now: now._replace(password_hash=hashed))

    def set_extra_minutes(self, account: Account, minutes: int) -> None:
        self._change(account, lambda now: now._replace(extra_minutes=minutes))

    def settle(self, stray: Account, owner: Account) -> None:
        """Record whose work a stray account's is. Unless that is its own, it can no longer sign in."""
        notice = f"the jury moved the submissions and the extra minutes of {stray.login} to {owner.login}"
        with self._shared.held() as store:
            changed = [self.by_id[stray.id]._replace(settled_on=owner.id)]
            if owner.id != stray.id:
                minutes = max(stray.extra_minutes, owner.extra_minutes)
                changed.append(self.by_id[owner.id]._replace(extra_minutes=minutes))
                store.site.add_account_notices([notice])
            store.site.save(*changed)
            self._remember(*changed)
            self.lasting_notices = store.site.account_notices()

    def follow_roster(
        self,
        people: Sequence[Person],
        has_work: Callable[[Account], bool],
        hand_out: Callable[[list[Slip], int], None],
    ) -> list[str]:
        """Give each newcomer an account, and return notices.

        `hand_out` gets their slips, and how many came before. It is called first, so no password is lost.
        """
        listed = by_roster_key(people)
        known = match_accounts(listed, self.contestants(), has_work)
        passwords = {key: new_password() for key in listed if key not in known}
        hashes = dict(
            in_parallel(lambda key: (key, hash_password(passwords[key])), passwords, usable_cores())
        )
        with self._shared.held() as store:
            logins = self._logins_for({key: listed[key] for key in passwords})
            new = [
                Account(id, logins[key], listed[key].name, hashes[key], key)
                for id, key in enumerate(passwords, store.site.next_id(Account))
            ]
            if new:
                earlier = sum(bool(account.roster_key) for account in self.by_id.values())
                hand_out([Slip(listed[key], logins[key], passwords[key]) for key in passwords], earlier)
            changed = [*new, *self._as_listed(listed, known, new)]
            renamed = (
                f"{each.login} sent work as {each.name}, and the roster now says {_described(listed[key])}"
                for key, each in known.items()
                if has_work(each) and (each.name, each.roster_key) != (listed[key].name, key)
            )
            store.site.add_account_notices(renamed)
            store.site.save(*changed)
            self.lasting_notices = store.site.account_notices()
            self._listed |= listed  # So that one whose key changes is never signed out, even for a moment.
            self._remember(*changed)
            self._listed = listed
        notices = list(notices_of_twins(people))
        if gone := [
            account.login for account in self.contestants() if account.has_left and not account.settled_on
        ]:
            notices.append(f"no longer on the roster, and so cannot sign in: {first_few(gone)}")
        return notices

    def _as_listed(
        self, listed: Mapping[str, Person], known: Mapping[str, Account], new: Sequence[Account]
    ) -> Iterator[Account]:
        """The accounts that the roster changes, as they then are."""
        keys = {account.id: key for key, account in known.items()}
        for account in self.contestants():
            now = account
            if key := keys.get(account.id):
                now = now._replace(
                    name=listed[key].name, roster_key=key, has_left=False, successors="", settled_on=0
                )
            elif account.roster_key and not account.has_left:
                now = now._replace(has_left=True, successors=" ".join(str(each.id) for each in new))
            if now != account:
                yield now

    def _logins_for(self, people: dict[str, Person]) -> dict[str, str]:
        """The roster's id, or else `u001` and so on: a name is hard to type exactly."""
        taken, logins = {JURY, *self._by_login}, {}
        for key, person in people.items():
            if _LOGIN.fullmatch(person.id) and loose(person.id) not in taken:
                logins[key] = person.id
                taken.add(loose(person.id))
        spare = (login for number in count(1) if (login := f"u{number:03}") not in taken)
        return {key: logins.get(key) or next(spare) for key in people}

    def _change(self, account: Account, change: Callable[[Account], Account]) -> None:
        with self._shared.held() as store:
            store.site.save(changed := change(self.by_id[account.id]))
            self._remember(changed)

    def _remember(self, *accounts: Account) -> None:
        for account in accounts:
            self.by_id[account.id] = self._by_login[loose(account.login)] = account


def _described(person: Person) -> str:
    return ", ".join(filter(None, (person.name, person.id, person.group)))
