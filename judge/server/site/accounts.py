"""Who may sign in: the jury, the roster's people, and those who were added on the site."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from judge.base.parallel import in_parallel
from judge.contest.lookup import loose
from judge.contest.person import Person
from judge.contest.wording import first_few
from judge.jobs.site_tables import Account
from judge.sandbox import usable_cores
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

    def find(self, login: str) -> Account | None:
        """In any letter case."""
        return self._by_login.get(loose(login))

    def contestants(self) -> list[Account]:
        return [account for account in list(self.by_id.values()) if not is_jury(account)]

    def may_enter(self, account: Account) -> bool:
        return not account.roster_key or account.roster_key in self._listed

    def person(self, account: Account) -> Person:
        return self._listed.get(account.roster_key) or Person(account.name, account.login)

    def add(self, login: str, name: str, password: str) -> Account:
        if not _LOGIN.fullmatch(login):
            raise RefusedRequestError("bad_login")
        hashed = hash_password(password)
        with self._shared.held() as store:
            if self.find(login):
                raise RefusedRequestError("login_taken", 409)
            if len(self.by_id) >= MAX_ACCOUNTS:
                raise RefusedRequestError("site_full", 403)
            store.site.save(account := Account(store.site.next_id(Account), login, name, hashed))
            self._remember(account)
        return account

    def set_password(self, account: Account, password: str) -> None:
        hashed = hash_password(password)
        self._change(account, lambda now: now._replace(password_hash=hashed))

    def set_extra_minutes(self, account: Account, minutes: int) -> None:
        self._change(account, lambda now: now._replace(extra_minutes=minutes))

    def follow_roster(
        self, people: Sequence[Person], hand_out: Callable[[list[Slip], int], None]
    ) -> list[str]:
        """Give each newcomer an account, and return notices.

        `hand_out` gets their slips, and how many came before. It is called first, so no password is lost.
        """
        listed = dict(zip(_roster_keys(people), people, strict=True))
        known = {account.roster_key: account for account in self.contestants() if account.roster_key}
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
                hand_out([Slip(listed[key], logins[key], passwords[key]) for key in passwords], len(known))
            kept = (
                self.by_id[known[key].id]._replace(name=listed[key].name) for key in known.keys() & listed
            )
            changed = [*new, *(account for account in kept if account != self.by_id[account.id])]
            store.site.save(*changed)
            self._remember(*changed)
            self._listed = listed
        gone = [account.login for key, account in known.items() if key not in listed]
        return [f"no longer on the roster, and so cannot sign in: {first_few(gone)}"] if gone else []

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


def _roster_keys(people: Sequence[Person]) -> Iterator[str]:
    """Namesakes without ids are told apart by their groups, and then by their order."""
    names = Counter(person.name for person in people if not person.id)
    seen = Counter[str]()
    for person in people:
        key = f"id {person.id}" if person.id else f"name {person.name}"
        if not person.id and names[person.name] > 1:
            seen[key := f"{key} in {person.group}"] += 1
            key = f"{key}, {seen[key]}"
        yield key
