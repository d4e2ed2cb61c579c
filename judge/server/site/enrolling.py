"""Which account is which row of the roster, when the roster may have changed since the accounts were made."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from judge.base.errors import InputError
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


def match_accounts(
    listed: Mapping[str, Person], accounts: Iterable[Account], has_work: Callable[[Account], bool]
) -> dict[str, Account]:
    """By key, the rows that have an account. Raises InputError if one might get another's work."""
    accounts = list(accounts)
    matched = {account.roster_key: account for account in accounts if account.roster_key in listed}
    # Anyone could have signed up under a classmate's id, but the jury knew whom it added.
    added = {loose(each.login): each for each in accounts if not (each.roster_key or each.has_signed_up)}
    for key, person in listed.items():
        if key not in matched and (account := added.pop(loose(person.id), None)):
            matched[key] = account
    rows, earlier = defaultdict[str, list[str]](list), defaultdict[str, list[Account]](list)
    for key, person in listed.items():
        rows[person.name].append(key)
    for account in accounts:
        if account.roster_key and not account.has_left:
            earlier[account.name].append(account)
    for name, namesakes in earlier.items():
        if len(namesakes) == len(rows[name]) == 1:
            # One who had no id may have moved to another group, or have been given one.
            if _has_no_id(namesakes[0]):
                matched.setdefault(rows[name][0], namesakes[0])
        elif any(map(has_work, namesakes)):
            _check_namesakes(name, namesakes, rows[name])
    for key, account in matched.items():
        old, new = account.name, listed[key].name
        if old != new and has_work(account) and ((old and rows[old]) or (new and earlier.get(new))):
            raise InputError(
                f"the roster now gives {old}'s id {listed[key].id} to {new}, who would get the work that was "
                "sent under it. Keep each person's id"
            )
    return matched


def notices_of_twins(people: Sequence[Person]) -> Iterator[str]:
    places = Counter((person.name, person.group) for person in people if not person.id)
    for name, _ in (place for place, count in places.items() if count > 1):
        yield f"only their order tells the roster's rows for {name} apart, so keep that"


def _has_no_id(account: Account) -> bool:
    return account.roster_key.startswith("[")


def _check_namesakes(name: str, namesakes: Sequence[Account], keys: Sequence[str]) -> None:
    """Where one's key has gone and another's is still there, that may now be the first one's row."""
    before = {account.roster_key for account in namesakes if _has_no_id(account)}
    gone, kept = before.difference(keys), before.intersection(keys)
    groups = {json.loads(key)[1] for key in kept}
    is_plain_removal = len(keys) < len(namesakes) and groups.isdisjoint(json.loads(key)[1] for key in gone)
    if gone and kept and not is_plain_removal:
        raise InputError(
            f"the roster's rows for {name} have changed, and without ids it is not clear who is who. "
            "Put them back as they were; or give all of them ids at once, and move their submissions"
        )
