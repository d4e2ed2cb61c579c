"""The site's parts that need no server."""

import re
import string
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.errors import InputError
from judge.contest.person import Person
from judge.contest.policy import Counted
from judge.contest.site_rules import Feedback
from judge.jobs.site_tables import Account
from judge.model import Verdict
from judge.server import site
from judge.server.site.enrolling import by_roster_key, match_accounts
from judge.server.site.rendering import LANGUAGES, phrases
from judge.server.site.turns import Ticket, TurnQueue


def gaps(language):
    parse = string.Formatter().parse
    return {key: {name for _, name, _, _ in parse(text) if name} for key, text in phrases(language).items()}


def test_every_language_has_every_phrase_with_the_same_gaps():
    assert LANGUAGES == ("en", "vi", "zh")
    assert gaps("en") == gaps("vi") == gaps("zh")


def test_every_phrase_is_used_and_every_one_that_is_used_exists():
    files = (path for pattern in ("*.py", "*.html") for path in Path(site.__file__).parent.rglob(pattern))
    source = "\n".join(path.read_text("utf-8") for path in files)
    composed = {
        *(f"status_{each}" for each in (*Verdict, "partial", "waiting", "running", "received", "finished")),
        *(f"feedback_{each}" for each in Feedback),
        *(f"rule_{each}" for each in Counted),
        *("sent_before", "sent_after"),
    }
    called = set(re.findall(r'(?:say|RefusedRequestError)\(\s*"(\w+)"(?! ~)', source))
    assert called | composed <= phrases("en").keys() <= composed | set(re.findall(r'"(\w+)"', source))


@given(st.lists(st.sampled_from([1, 1, 1, 2, 3, 4, None, None]), max_size=80))
def test_nobody_has_two_turns_while_another_waits_for_one(steps):
    """A number adds a ticket of that account, and None takes the next."""
    queue, waiting, passed_by = TurnQueue(), {}, {}
    for serial, account in enumerate(steps):
        if account:
            queue.add(Ticket(account, "", serial, lambda _, made=(account, serial): made, None), account)
            waiting.setdefault(account, []).append(serial)
            passed_by.setdefault(account, Counter())
            continue
        foreseen = [(each.account, each.submission) for each in queue.tickets() if not each.is_running][:1]
        taken = queue.take(wait=False)
        assert foreseen == ([taken] if waiting else [])
        if taken:
            owner = taken[0]
            assert taken[1] == waiting[owner].pop(0)
            for counts in passed_by.values():
                counts[owner] += 1
                assert counts[owner] <= 1
            passed_by[owner] = Counter()
            if not waiting[owner]:
                del waiting[owner], passed_by[owner]


@pytest.mark.parametrize(
    ("before", "after", "kept"),
    [
        ("An/a", "An/b An/a", [None, 0]),
        ("An/a An/b", "An/b", [1]),
        ("An/a Bo/a", "Bo/a An/c", [1, 0]),
        ("An/a", "An/a/7", [0]),
        ("An/a", "An/b An/c", [None, None]),
        ("An/a/7", "Anh/b/7", [0]),
        ("An/a/7", "An/a/8", [None]),
        ("An/a An/a", "An/a/7 An/a/8", [None, None]),
        ("An/a An/a", "An/a/7 An/a", "who is who"),
        ("An/a An/a", "An/a", "who is who"),
        ("An/10 An/11", "An/11 An/12", "who is who"),
        ("An//1 Bo//2", "Ab//1 An//2 Bo//3", "An's id 1 to Ab"),
        ("An//1 Bo//2", "Bo//1", "An's id 1 to Bo"),
    ],
)
def test_a_row_keeps_its_own_account_and_never_gets_anothers(before, after, kept):
    def rows(text):
        parts = ([*word.split("/"), ""] for word in text.split())
        return by_roster_key([Person(name, id, group=group) for name, group, id, *_ in parts])

    accounts = [Account(n, f"u{n}", row.name, "", key) for n, (key, row) in enumerate(rows(before).items())]
    if isinstance(kept, str):
        with pytest.raises(InputError, match=kept):
            match_accounts(rows(after), accounts, lambda _: True)
        assert match_accounts(rows(after), accounts, lambda _: False)
    else:
        matched = match_accounts(rows(after), accounts, lambda _: True)
        assert [matched[key].id if key in matched else None for key in rows(after)] == kept


def test_a_later_namesake_does_not_inherit_the_account_of_one_who_left():
    ((key, _),) = by_roster_key([Person("An", group="a")]).items()
    left = Account(2, "u001", "An", "", key, has_left=True)
    assert match_accounts(by_roster_key([Person("An", "77")]), [left], lambda _: True) == {}
    assert match_accounts(by_roster_key([Person("An", group="a")]), [left], lambda _: True) == {key: left}
