"""The jury's pages on contestants: adding one, more time, a new password, and mending scores."""

from starlette.responses import Response

from judge.base.text import format_score, natural_key
from judge.contest.adjustments import read_reason, read_score
from judge.contest.lookup import loose
from judge.jobs.site_tables import Account
from judge.server.site.accounts import is_jury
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
    account = visit.site.accounts.add(*visit.login_and_name(), password := new_password())
    visit.site.changed(account.id)
    return visit.page("new_password.html", account=account, password=password)


async def contestant_page(visit: Visit) -> Response:
    account, served, scoreboard = _contestant(visit), visit.served, visit.site.scoreboard
    marks = zip(served.problems.values(), scoreboard.standing(served, account).problems, strict=True)
    rows = [(each, mark, scoreboard.adjustments.standing(account, each.id)) for each, mark in marks]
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
            problem, score = visit.problem(visit.field("problem")).problem, read_score(visit.field("score"))
            most = visit.served.contest.policy.max_score(problem)
            if most is not None and score > most and format_score(score) != format_score(most):
                raise RefusedRequestError("over_the_maximum", most=format_score(most))
            site.adjust(account, problem.id, score, read_reason(visit.text("reason", 1000)))
        case "apart":
            site.accounts.settle(account, account)
        case "move":
            account = _move_work(visit, account)
        case "undo":
            site.adjust(account, visit.problem(visit.field("problem")).id, None, "")
        case _:
            raise RefusedRequestError("bad_form")
    return visit.go_to(f"/jury/contestants/{account.id}", visit.say("saved"))


def _move_work(visit: Visit, giver: Account) -> Account:
    """Only from outside the roster into it, since it cannot be undone. Returns who now has it."""
    site, taker = visit.site, visit.site.accounts.find(visit.field("login"))
    if taker is None or not site.accounts.is_listed(taker) or site.accounts.is_listed(giver):
        raise RefusedRequestError("not_a_roster_login")
    if giver.login in site.scoreboard.adjustments.logins:
        raise RefusedRequestError("undo_first")
    site.accounts.settle(giver, taker)
    site.judging.move(giver, taker)
    return taker


def _contestant(visit: Visit) -> Account:
    account = visit.site.accounts.by_id.get(visit.id_in_path())
    if account is None or is_jury(account):
        raise not_found()
    return account


PAGES = (
    Page("/jury/contestants", Access.JURY, contestant_list, add_contestant),
    Page("/jury/contestants/{id}", Access.JURY, contestant_page, change_contestant),
)
