"""Which account is which row of the roster, when the roster may have changed since the accounts were made."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from judge.contest.lookup import loose
from judge.contest.person import Person
from judge.jobs.site_tables import Account


def by_roster_key(people: Sequence[Person]) -> dict[str, Person]:
    """A row's key is its id. Without one, it is its name and group, and its place among such rows."""
    seen, keyed = Counter[tuple[str, str]](), {}
    for person in people:
        seen[place := (person.name, person.group)] += not person.id
        keyed[json.dumps(person.id or [*place, seen[place]], ensure_ascii=False)] = person
    return keyed


def match_accounts(listed: Mapping[str, Person], accounts: Iterable[Account]) -> dict[str, Account]:
    """By key, the rows that have an account. Where there is any doubt, a row has none."""
    accounts = list(accounts)
    matched = {account.roster_key: account for account in accounts if account.roster_key in listed}
    # Anyone could have signed up under a classmate's id, but the jury knew whom it added.
    added = {loose(each.login): each for each in accounts if not (each.roster_key or each.has_signed_up)}
    for key, person in listed.items():
        if key not in matched and (account := added.pop(loose(person.id), None)):
            matched[key] = account
    # One who had no id may have moved to another group, or have been given one.
    rows, unlisted = defaultdict(list), defaultdict(list)
    for key in listed.keys() - matched.keys():
        rows[listed[key].name].append(key)
    for account in accounts:
        if account.roster_key.startswith("[") and account.roster_key not in listed:
            unlisted[account.name].append(account)
    for name, keys in rows.items():
        if len(keys) == len(unlisted[name]) == 1:
            matched[keys[0]] = unlisted[name][0]
    return matched


def notices_of_twins(people: Sequence[Person]) -> Iterator[str]:
    places = Counter((person.name, person.group) for person in people if not person.id)
    for name, _ in (place for place, count in places.items() if count > 1):
        yield f"only their order tells the roster's rows for {name} apart: keep it, and remove none of them"
