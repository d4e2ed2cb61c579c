"""One request as a page sees it: who asks, when, in which language, and what they sent."""

import unicodedata
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette_wtf import csrf_token

from judge.contest.site_rules import Feedback
from judge.jobs.site_tables import Account, Message
from judge.server.site.accounts import MAX_NAME, is_jury
from judge.server.site.assets import ASSETS_VERSION
from judge.server.site.refusal import RefusedRequestError, not_found
from judge.server.site.rendering import LANGUAGES, environment, language_for, say
from judge.server.site.served import Moment, ServedProblem
from judge.server.site.site import Site


class Visit:
    def __init__(self, site: Site, request: Request) -> None:
        self.site, self.request = site, request
        self.now = datetime.now(UTC)
        self.served, self.form, self.error = site.served, FormData(), ""
        self.user = self._user()
        # Before anything is read, so that no change slips between the page and its wait for the next.
        self.stamp = self.stamp_now()
        if request.query_params.get("lang") in LANGUAGES:
            request.session["language"] = request.query_params["lang"]
        chosen = request.session.get("language")
        self.language: str = (
            chosen if chosen in LANGUAGES else language_for(request.headers.get("accept-language", ""))
        )

    @property
    def account(self) -> Account:
        """Only for pages that need signing in."""
        assert self.user
        return self.user

    @property
    def is_jury(self) -> bool:
        return self.user is not None and is_jury(self.user)

    @property
    def address(self) -> str:
        return self.request.client.host if self.request.client else ""

    @property
    def moment(self) -> Moment:
        return self.served.moment(self.account, self.now)

    @property
    def sees_problems(self) -> bool:
        return self.user is not None and (self.is_jury or self.moment is not Moment.BEFORE)

    @property
    def sees_scoreboard(self) -> bool:
        is_shown = self.served.contest.site.scoreboard and self.site.feedback.covers(Feedback.VERDICT)
        return self.is_jury or (is_shown and self.sees_problems)

    @property
    def next_time(self) -> datetime | None:
        """The start, or this visitor's end, whichever is next."""
        times = {Moment.BEFORE: self.served.contest.start, Moment.DURING: self.served.end_for(self.account)}
        return times.get(self.moment)

    def stamp_now(self) -> str:
        if self.user is None:
            return ""
        moment = self.site.served.moment(self.site.accounts.by_id[self.user.id], datetime.now(UTC))
        return f"{self.site.changes.stamp(self.user.id)}.{moment}"

    def problem(self, id: str | None = None) -> ServedProblem:
        """By default, the one that the path names."""
        found = self.served.problems.get(self.request.path_params["problem"] if id is None else id)
        if found is None or not self.sees_problems:
            raise not_found()
        return found

    def title_of(self, problem: str) -> str:
        served = self.served.problems.get(problem)
        return f"{served.letter}. {served.handout.statement(self.language).title}" if served else problem

    def field(self, name: str) -> str:
        """As it was sent. Empty if it was not."""
        value = self.form.get(name)
        return value if isinstance(value, str) else ""

    def text(self, name: str, most: int, *, is_needed: bool = True) -> str:
        text = unicodedata.normalize("NFC", self.field(name)).replace("\r\n", "\n").strip()
        if len(text) > most:
            raise RefusedRequestError("too_long", 413, most=most)
        if is_needed and not text:
            raise RefusedRequestError("left_empty")
        return text

    def login_and_name(self) -> tuple[str, str]:
        return self.text("login", MAX_NAME), " ".join(self.text("name", MAX_NAME, is_needed=False).split())

    def number_in_query(self, name: str) -> int:
        return _number(self.request.query_params.get(name, ""))

    def query_with(self, name: str, value: object) -> str:
        return "?" + urlencode({**self.request.query_params, name: value})

    def id_in_path(self) -> int:
        return _number(self.request.path_params["id"])

    def say(self, phrase: str, **values: object) -> str:
        return say(self.language, phrase, **values)

    def clock(self, time: datetime, *, with_zone: bool = False) -> str:
        """In the contest's zone, with the date unless that is today's."""
        zone = (self.served.contest.start or self.served.contest.end or self.now.astimezone()).tzinfo
        local = time.astimezone(zone)
        date = f"{local.date()} " * (local.date() != self.now.astimezone(zone).date())
        return f"{date}{local:%H:%M:%S}" + f" ({local.tzname()})" * with_zone

    def seconds_until(self, time: datetime) -> float:
        return (time - self.now) / timedelta(seconds=1)

    def unread(self) -> list[Message]:
        """For the jury, the open questions."""
        if self.is_jury:
            return self.site.messages.unanswered()
        read_until = self.request.session.get("read_until", 0)
        return [
            each for each in self.messages() if each.answered_at and each.answered_at.timestamp() > read_until
        ]

    def messages(self) -> list[Message]:
        """Before the start, none that is about a problem."""
        messages = self.site.messages.seen_by(self.account)
        return [message for message in messages if self.sees_problems or not message.problem]

    def page(self, template: str, **values: Any) -> Response:
        is_refresh = "x-refresh" in self.request.headers
        page = (
            environment(self.language)
            .get_template(template)
            .render(
                visit=self,
                site=self.site,
                contest=self.served.contest,
                csrf_token=csrf_token(self.request),
                assets=f"/static/{ASSETS_VERSION}",
                done="" if is_refresh else self.request.session.pop("done", ""),
                **values,
            )
        )
        return HTMLResponse(page)

    def go_to(self, path: str, done: str = "") -> Response:
        """The next page says what was `done`."""
        if done:
            self.request.session["done"] = done
        return RedirectResponse(path, 303)

    def _user(self) -> Account | None:
        id = self.site.sessions.account_of(self.request.session.get("token", ""))
        account = self.site.accounts.by_id.get(id or 0)
        return account if account and self.site.accounts.may_enter(account) else None


def _number(text: str) -> int:
    """0 for what is none."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0
