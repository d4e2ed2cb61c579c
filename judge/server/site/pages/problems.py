"""The list of problems, each problem's page with its form, and what it hands out."""

from collections import Counter
from datetime import timedelta
from urllib.parse import quote

from starlette.datastructures import UploadFile
from starlette.responses import Response

from judge.contest.site_rules import Feedback
from judge.model import Program, Verdict
from judge.server.site import rates, uploads
from judge.server.site.downloads import download
from judge.server.site.feedback import feedback_for, shown_submission
from judge.server.site.guarding import Access, Page
from judge.server.site.refusal import RefusedRequestError
from judge.server.site.served import ServedProblem
from judge.server.site.trials import takes_own_input, takes_samples
from judge.server.site.visit import Visit

_RECENT = 5
_DOUBLE_CLICK = timedelta(seconds=2)


async def problem_list(visit: Visit) -> Response:
    if not visit.sees_problems:
        return visit.page("waiting.html")
    site, served = visit.site, visit.served
    standing = site.scoreboard.standing(served, visit.account)
    sent = Counter(each.problem for each in site.judging.of_account(visit.account.id))
    marks = (
        standing.problems if feedback_for(visit).covers(Feedback.VERDICT) else [None] * len(served.problems)
    )
    rows = [(each, sent[each.id], mark) for each, mark in zip(served.problems.values(), marks, strict=True)]
    return visit.page("problems.html", rows=rows, feedback=site.feedback)


async def problem_page(visit: Visit) -> Response:
    served, judging = visit.problem(), visit.site.judging
    own = judging.of_account(visit.account.id)
    recent = [each for each in reversed(own) if each.problem == served.id][:_RECENT]
    trial = visit.site.trials.last(visit.account.id, served.id)
    languages = [visit.field("language"), trial.language if trial else ""]
    languages += [*(each.language for each in reversed(own)), *visit.served.contest.languages, "cpp"]
    adjustment = visit.site.scoreboard.adjustments.standing(visit.account, served.id)
    offered = [language.id for language in served.languages]
    return visit.page(
        "problem.html",
        served=served,
        statement=served.handout.statement(visit.request.query_params.get("statement", ""), visit.language),
        recent=[shown_submission(visit, each, judging.judged(each)) for each in recent],
        adjustment=adjustment if feedback_for(visit).covers(Feedback.VERDICT) else None,
        trial=trial,
        trial_failed=trial and trial.is_done and (trial.report is None or trial.report.verdict is Verdict.JE),
        source=_pasted(visit) if visit.form else trial.pasted if trial else "",
        own_input=visit.field("input") if visit.form else (trial and trial.own_input) or "",
        chosen=next((id for id in languages if id in offered), None),
        lost_file=_upload(visit),
        takes_samples=takes_samples(served.problem),
        takes_own_input=takes_own_input(served.problem),
        most_bytes=uploads.most_bytes(served.problem),
    )


def send_solution(visit: Visit) -> Response:
    site, served, action = visit.site, visit.problem(), visit.field("action")
    if action not in ("samples", "input"):
        site.rates.spend(rates.SUBMISSIONS, visit.account.id)
        program = _program(visit, served)
        site.rates.spend(rates.SUBMITTED_KIB, visit.account.id, sum(map(len, program.files.values())) >> 10)
        submitted = site.judging.submit(visit.account, served.id, program, visit.now)
        site.trials.forget(visit.account.id)  # Or the form would go on offering that older source.
        is_repeat = visit.now - submitted.received_at > _DOUBLE_CLICK
        return visit.go_to(f"/submissions/{submitted.id}", visit.say("sent_already") if is_repeat else "")
    site.rates.spend(rates.TRIALS, visit.account.id)
    own_input = visit.field("input") if action == "input" else None
    if own_input and len(own_input.encode()) > uploads.MAX_INPUT_KIB << 10:
        raise RefusedRequestError("input_too_large", 413, most=uploads.MAX_INPUT_KIB)
    site.trials.start(visit.account.id, served, _program(visit, served), _pasted(visit), own_input)
    return visit.go_to(f"/problems/{quote(served.id, safe='')}#trial")


async def kit(visit: Visit) -> Response:
    served = visit.problem()
    return download(served.handout.kit, f"{served.id}.zip", "application/zip")


async def printed_statement(visit: Visit) -> Response:
    served = visit.problem()
    statement = served.handout.statement(visit.request.query_params.get("statement", ""), visit.language)
    return download(statement.pdf, f"{served.id}.pdf", "application/pdf")


def _upload(visit: Visit) -> UploadFile | None:
    upload = visit.form.get("file")
    return upload if isinstance(upload, UploadFile) and upload.filename else None


def _program(visit: Visit, served: ServedProblem) -> Program:
    upload = _upload(visit)
    file = uploads.SentFile(upload.filename or "", upload.file.read()) if upload else None
    encoding = visit.served.contest.encoding
    return uploads.program_from(served, file, visit.field("source"), visit.field("language"), encoding)


def _pasted(visit: Visit) -> str:
    """Nothing, beside a file: the next page has forgotten that, and must not offer an older text instead."""
    return "" if _upload(visit) else visit.field("source")


PAGES = (
    Page("/", Access.SIGNED_IN, problem_list),
    Page("/problems/{problem:path}", Access.STARTED, problem_page, send_solution, uploads.MAX_FORM_BYTES),
    Page("/kits/{problem:path}", Access.STARTED, kit),
    Page("/statements/{problem:path}", Access.STARTED, printed_statement),
)
