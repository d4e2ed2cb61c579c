"""Signing up, in and out."""

from functools import cache

from anyio import CapacityLimiter, to_thread
from starlette.responses import Response

from judge.contest.lookup import loose
from judge.jobs.site_tables import Account
from judge.server.site import passwords, rates
from judge.server.site.guarding import Access, Page
from judge.server.site.refusal import RefusedRequestError
from judge.server.site.visit import Visit


@cache
def _hashing() -> CapacityLimiter:
    """Threads apart from the pages', so that a room that signs in at once holds up no submission."""
    return CapacityLimiter(2)


async def sign_in_page(visit: Visit) -> Response:
    return visit.go_to("/") if visit.user and not visit.error else visit.page("sign_in.html")


async def sign_in(visit: Visit) -> Response:
    return await to_thread.run_sync(_sign_in, visit, limiter=_hashing())


def _sign_in(visit: Visit) -> Response:
    site, login = visit.site, loose(visit.text("login", passwords.MAX_LENGTH))
    password = visit.text("password", passwords.MAX_LENGTH)
    failures = (
        (rates.FAILURES_OF_PAIR, (login, visit.address)),
        (rates.FAILURES_OF_LOGIN, login),
        (rates.FAILURES_FROM_ADDRESS, visit.address),
    )
    for limit, who in failures:
        site.rates.check(limit, who)
    account = site.accounts.find(login)
    if not passwords.is_password(password, account.password_hash if account else None) or not account:
        for limit, who in failures:
            site.rates.count(limit, who)
        raise RefusedRequestError("wrong_password", 403)
    if not site.accounts.may_enter(account):
        raise RefusedRequestError("not_on_roster", 403)
    return _enter(visit, account)


async def sign_up_page(visit: Visit) -> Response:
    _check_signup(visit)
    return visit.page("sign_up.html", least=passwords.MIN_LENGTH)


async def sign_up(visit: Visit) -> Response:
    _check_signup(visit)
    return await to_thread.run_sync(_sign_up, visit, limiter=_hashing())


def _sign_up(visit: Visit) -> Response:
    password = visit.text("password", passwords.MAX_LENGTH)
    if len(password) < passwords.MIN_LENGTH:
        raise RefusedRequestError("short_password", least=passwords.MIN_LENGTH)
    login, name = visit.login_and_name()
    if visit.site.accounts.find(login):  # As after a double click, or by one who took this for signing in.
        try:
            return _sign_in(visit)
        except RefusedRequestError as error:
            raise (error if error.status == 429 else RefusedRequestError("login_taken", 409)) from None
    visit.site.rates.spend(rates.SIGNUPS, visit.address)
    account = visit.site.accounts.add(login, name, password, has_signed_up=True)
    visit.site.changed(account.id)
    return _enter(visit, account)


def _check_signup(visit: Visit) -> None:
    if not visit.served.contest.site.signup:
        raise RefusedRequestError("no_signup", 403)


def _enter(visit: Visit, account: Account) -> Response:
    _forget(visit)
    visit.request.session["token"] = visit.site.sessions.begin(account)
    return visit.go_to("/")


def sign_out(visit: Visit) -> Response:
    _forget(visit)
    return visit.go_to("/sign-in")


def _forget(visit: Visit) -> None:
    """All of the session but its language, and so its forms' token too."""
    session = visit.request.session
    if "token" in session:
        visit.site.sessions.end(session["token"])
    for key in session.keys() - {"language"}:
        del session[key]


PAGES = (
    Page("/sign-in", Access.ANYONE, sign_in_page, sign_in),
    Page("/sign-up", Access.ANYONE, sign_up_page, sign_up),
    Page("/sign-out", Access.SIGNED_IN, post=sign_out),
)
