"""The jury's pages on contestants: adding one, more time, a new password, and adjusting a score."""

from starlette.responses import Response

from judge.base.text import natural_key
from judge.contest.adjustments import read_reason, read_score
from judge.contest.lookup import loose
from judge.jobs.site_tables import Account
from judge.server.site.accounts import MAX_NAME, is_jury
from judge.server.site.guarding import Access, Page
from judge.server.site.paging import page_of
from judge.server.site.passwords import new_password
from judge.server.site.refusal import RefusedRequestError, not_found
from judge.server.site.visit import Visit

_ROWS = 100
_MOST_MINUTES = 999_999


async def contestant_list(visit: Visit) -> Response:
    wanted = loose(visit.request.query_params.get("find", ""))
    found = [each for each in visit.site.accounts.contestants() if wanted in loose(each.login + each.name)]
    found.sort(key=lambda account: natural_key(account.login))
    paging = page_of(visit, len(found), _ROWS)
    return visit.page("contestants.html", accounts=found[paging.rows], paging=paging)


def add_contestant(visit: Visit) -> Response:
    login, name = (
        visit.text("login", MAX_NAME),
        " ".join(visit.text("name", MAX_NAME, is_needed=False).split()),
    )
    account = visit.site.accounts.add(login, name, password := new_password())
    visit.site.changed(account.id)
    return visit.page("new_password.html", account=account, password=password)


async def contestant_page(visit: Visit) -> Response:
    account, served, scoreboard = _contestant(visit), visit.served, visit.site.scoreboard
    marks = zip(served.problems.values(), scoreboard.standing(served, account).problems, strict=True)
    rows = [(each, mark, scoreboard.adjustments.get((account.id, each.id))) for each, mark in marks]
    return visit.page("contestant.html", account=account, rows=rows, most_minutes=_MOST_MINUTES)


def change_contestant(visit: Visit) -> Response:
    site, account = visit.site, _contestant(visit)
    match visit.field("action"):
        case "time":
            minutes = visit.field("minutes").strip() or "0"
            if not (minutes.isdecimal() and len(minutes) <= len(str(_MOST_MINUTES))):
                raise RefusedRequestError("bad_minutes")
            site.accounts.set_extra_minutes(account, int(minutes))
            site.changed(account.id)
        case "password":
            return visit.page("new_password.html", account=account, password=site.new_password_for(account))
        case "adjust":
            problem, score = visit.problem(visit.field("problem")).id, read_score(visit.field("score"))
            site.adjust(account, problem, score, read_reason(visit.text("reason", 1000)))
        case "undo":
            site.adjust(account, visit.problem(visit.field("problem")).id, None, "")
        case _:
            raise RefusedRequestError("bad_form")
    return visit.go_to(f"/jury/contestants/{account.id}", visit.say("saved"))


def _contestant(visit: Visit) -> Account:
    account = visit.site.accounts.by_id.get(visit.id_in_path())
    if account is None or is_jury(account):
        raise not_found()
    return account


PAGES = (
    Page("/jury/contestants", Access.JURY, contestant_list, add_contestant),
    Page("/jury/contestants/{id}", Access.JURY, contestant_page, change_contestant),
)
