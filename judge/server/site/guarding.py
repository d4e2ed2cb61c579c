"""What every request passes before its page sees it: who may, how often, how much, and the form's token."""

import inspect
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette_wtf import CSRFError, csrf_protect

from judge.base.console import tell
from judge.base.errors import InputError, JudgeboxError
from judge.server.site import rates
from judge.server.site.refusal import RefusedRequestError
from judge.server.site.site import Site
from judge.server.site.visit import Visit

Handler = Callable[[Visit], Response | Awaitable[Response]]
"""A plain function runs in a thread, and may use the store. A coroutine only reads what is in memory."""

_FORM_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data")
_MOST_FIELDS = 20
_HEADERS = {
    # Statements set the sizes of their pictures in style attributes.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; style-src 'self' 'unsafe-inline'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",  # The next person at a lab's machine may press Back.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Access(Enum):
    ANYONE = auto()
    SIGNED_IN = auto()
    STARTED = auto()
    """The jury, and contestants from the start on."""
    JURY = auto()


@dataclass(frozen=True)
class Page:
    """If `post` refuses a form, `get` shows it again as it was filled in, with the reason."""

    path: str
    access: Access
    get: Handler | None = None
    post: Handler | None = None
    most_bytes: int = 32 << 10


async def answer(site: Site, page: Page, request: Request) -> Response:
    visit = Visit(site, request)
    try:
        response = await _admitted(page, visit)
    except (RefusedRequestError, JudgeboxError, OSError, sqlite3.Error) as error:
        response = await _refusal(visit, error, page.get if visit.form else None)
    except ClientDisconnect:
        response = Response(status_code=400)
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


async def _admitted(page: Page, visit: Visit) -> Response:
    if visit.user:
        visit.site.rates.spend(rates.REQUESTS, visit.user.id)
    else:
        visit.site.rates.spend(rates.ANONYMOUS_REQUESTS, visit.address)
    if page.access is not Access.ANYONE and not visit.user:
        if visit.request.method == "POST" and page.path != "/sign-out":
            raise RefusedRequestError("signed_out", 403)
        return visit.go_to("/sign-in")
    if page.access is Access.JURY and not visit.is_jury:
        raise RefusedRequestError("jury_only", 403)
    if page.access is Access.STARTED and not visit.sees_problems:
        raise RefusedRequestError("not_started", 403)
    handler = page.post if visit.request.method == "POST" else page.get
    assert handler  # The route takes no other method.
    if visit.request.method == "POST":
        await _read_form(visit, page.most_bytes)
    return await _called(handler, visit)


async def _read_form(visit: Visit, most_bytes: int) -> None:
    headers = visit.request.headers
    # The server takes no more than this length, so nothing need be read to refuse too much.
    if "transfer-encoding" in headers or not headers.get("content-type", "").startswith(_FORM_TYPES):
        raise RefusedRequestError("bad_form")
    if int(headers.get("content-length", 0)) > most_bytes:
        raise RefusedRequestError("too_large", 413, most=most_bytes >> 10)
    try:
        visit.form = await visit.request.form(max_files=1, max_fields=_MOST_FIELDS, max_part_size=most_bytes)
        visit.now = datetime.now(UTC)  # Only now has it come: else one could begin in time, and end late.
        await _check_token(visit.request)
    except CSRFError:
        raise RefusedRequestError("stale_form", 403) from None
    except (HTTPException, ValueError, TypeError, LookupError):
        raise RefusedRequestError("bad_form") from None


@csrf_protect  # type: ignore[untyped-decorator]
async def _check_token(request: Request) -> None:
    """The decorator does it all."""


async def _called(handler: Handler, visit: Visit) -> Response:
    response = (
        handler(visit) if inspect.iscoroutinefunction(handler) else await run_in_threadpool(handler, visit)
    )
    return response if isinstance(response, Response) else await response


async def _refusal(visit: Visit, error: Exception, form_page: Handler | None) -> Response:
    if isinstance(error, RefusedRequestError):
        status, visit.error = error.status, visit.say(error.phrase, **error.values)
    elif isinstance(error, InputError):
        status, visit.error = 400, str(error)
    else:  # Its words may name the jury's files.
        tell(f"warning: {visit.request.url.path:.100} failed: {error}")
        status, visit.error = 503, str(error) if visit.is_jury else visit.say("not_stored")
    response = None
    if form_page:
        with suppress(RefusedRequestError, JudgeboxError, OSError, sqlite3.Error):
            response = await _called(form_page, visit)
    if response is None or response.status_code != 200:
        response = visit.page("refusal.html")
    response.status_code = status
    if isinstance(error, RefusedRequestError) and "seconds" in error.values:
        response.headers["Retry-After"] = str(error.values["seconds"])
    return response
