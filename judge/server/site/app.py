"""The site as a Starlette application."""

from functools import partial
from typing import NoReturn

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.routing import Route
from starlette_wtf import CSRFProtectMiddleware

from judge.base.blob import digest_of
from judge.server.site.assets import asset
from judge.server.site.guarding import Access, Page, answer
from judge.server.site.pages import entrance, jury, people, problems, questions, standings, submissions
from judge.server.site.refusal import not_found
from judge.server.site.site import Site
from judge.server.site.visit import Visit


async def _nothing(visit: Visit) -> NoReturn:
    raise not_found()


PAGES = (
    *(
        page
        for part in (entrance, problems, submissions, standings, questions, jury, people)
        for page in part.PAGES
    ),
    Page("/{anything:path}", Access.ANYONE, _nothing),
)


def make_app(site: Site) -> Starlette:
    routes = [Route("/static/{version}/{name}", asset)]
    for page in PAGES:
        methods = [method for method, handler in (("GET", page.get), ("POST", page.post)) if handler]
        routes.append(Route(page.path, partial(answer, site, page), methods=methods))
    sessions = Middleware(
        SessionMiddleware,
        secret_key=site.secret,
        # Browsers share cookies between the ports of one machine, which may serve several contests.
        session_cookie=f"judgebox-{digest_of(site.secret)[:8]}",
        max_age=None,
        https_only=site.url.startswith("https:"),
    )
    # A form is good for as long as its session: a page may stay open for a whole contest.
    forms = Middleware(
        CSRFProtectMiddleware, csrf_secret=site.secret, csrf_time_limit=None, csrf_ssl_strict=False
    )
    return Starlette(routes=routes, middleware=[sessions, forms])
