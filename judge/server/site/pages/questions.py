"""Asking the jury, and its answers and announcements."""

from starlette.responses import Response

from judge.jobs.site_tables import Message
from judge.server.site import rates
from judge.server.site.guarding import Access, Page
from judge.server.site.messages import MAX_CHARACTERS
from judge.server.site.paging import page_of
from judge.server.site.refusal import not_found
from judge.server.site.visit import Visit

_ROWS = 50


async def message_list(visit: Visit) -> Response:
    messages = visit.messages()
    if answered := [message.answered_at.timestamp() for message in messages if message.answered_at]:
        visit.request.session["read_until"] = max(answered)
    if visit.is_jury:
        messages.sort(key=lambda message: message.answered_at is not None)
    paging = page_of(visit, len(messages), _ROWS)
    return visit.page("questions.html", messages=messages[paging.rows], paging=paging, most=MAX_CHARACTERS)


def ask_or_announce(visit: Visit) -> Response:
    problem = visit.problem(visit.field("problem")).id if visit.field("problem") else ""
    text = visit.text("text", MAX_CHARACTERS)
    if visit.is_jury:
        visit.site.messages.announce(visit.account, problem, text)
        return visit.go_to("/questions", visit.say("announced"))
    visit.site.rates.spend(rates.QUESTIONS, visit.account.id)
    visit.site.messages.ask(visit.account, problem, text)
    return visit.go_to("/questions", visit.say("asked"))


async def answer_page(visit: Visit) -> Response:
    return visit.page("answer.html", message=_message(visit), most=MAX_CHARACTERS)


def answer_question(visit: Visit) -> Response:
    text = visit.text("text", MAX_CHARACTERS)
    visit.site.messages.answer(_message(visit), text, is_public=bool(visit.field("public")))
    return visit.go_to("/questions", visit.say("answered"))


def _message(visit: Visit) -> Message:
    if message := visit.site.messages.by_id.get(visit.id_in_path()):
        return message
    raise not_found()


PAGES = (
    Page("/questions", Access.SIGNED_IN, message_list, ask_or_announce),
    Page("/jury/questions/{id}", Access.JURY, answer_page, answer_question),
)
