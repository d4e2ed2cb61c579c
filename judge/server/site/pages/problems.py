"""The list of problems, each problem's page with its form, and what it hands out."""

from collections import Counter
from urllib.parse import quote

from starlette.datastructures import UploadFile
from starlette.responses import Response, StreamingResponse

from judge.base.blob import Blob
from judge.contest.site_rules import Feedback
from judge.model import Program, Verdict
from judge.server.site import rates, uploads
from judge.server.site.feedback import feedback_for, shown_submission
from judge.server.site.guarding import Access, Page
from judge.server.site.refusal import RefusedRequestError, not_found
from judge.server.site.served import ServedProblem
from judge.server.site.trials import takes_own_input, takes_samples
from judge.server.site.visit import Visit

_RECENT = 5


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
    languages = [visit.field("language"), trial.program.language if trial else ""]
    languages += [*(each.language for each in reversed(own)), *visit.served.contest.languages, "cpp"]
    adjustment = visit.site.scoreboard.adjustments.get((visit.account.id, served.id))
    offered = [language.id for language in served.languages]
    return visit.page(
        "problem.html",
        served=served,
        statement=served.handout.statement(visit.request.query_params.get("statement", ""), visit.language),
        recent=[shown_submission(visit, each, judging.judged(each)) for each in recent],
        adjustment=adjustment if feedback_for(visit).covers(Feedback.VERDICT) else None,
        trial=trial,
        trial_failed=trial and trial.is_done and (trial.report is None or trial.report.verdict is Verdict.JE),
        source=visit.field("source") if visit.form else _text_of(trial.program) if trial else "",
        own_input=visit.field("input") if visit.form else (trial and trial.own_input) or "",
        chosen=next((id for id in languages if id in offered), None),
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
        return visit.go_to(
            f"/submissions/{site.judging.submit(visit.account, served.id, program, visit.now).id}"
        )
    site.rates.spend(rates.TRIALS, visit.account.id)
    own_input = visit.field("input") if action == "input" else None
    if own_input and len(own_input.encode()) > uploads.MAX_INPUT_KIB << 10:
        raise RefusedRequestError("input_too_large", 413, most=uploads.MAX_INPUT_KIB)
    site.trials.start(visit.account.id, served, _program(visit, served), own_input)
    return visit.go_to(f"/problems/{quote(served.id, safe='')}#trial")


async def kit(visit: Visit) -> Response:
    served = visit.problem()
    return download(served.handout.kit, f"{served.id}.zip", "application/zip")


async def printed_statement(visit: Visit) -> Response:
    served = visit.problem()
    statement = served.handout.statement(visit.request.query_params.get("statement", ""), visit.language)
    return download(statement.pdf, f"{served.id}.pdf", "application/pdf")


def download(content: Blob | None, name: str, kind: str) -> Response:
    if content is None:
        raise not_found()
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Length": str(content.size),
    }
    return StreamingResponse(content.chunks(), media_type=kind, headers=headers)


def _program(visit: Visit, served: ServedProblem) -> Program:
    upload, file = visit.form.get("file"), None
    if isinstance(upload, UploadFile) and upload.filename:
        file = uploads.SentFile(upload.filename, upload.file.read())
    encoding = visit.served.contest.encoding
    return uploads.program_from(served, file, visit.field("source"), visit.field("language"), encoding)


def _text_of(program: Program) -> str:
    """Empty if it would not come back from the form as it is."""
    (content,) = program.files.values()
    text = content.decode(errors="replace")
    return text if text.encode() == content and "\0" not in text else ""


PAGES = (
    Page("/", Access.SIGNED_IN, problem_list),
    Page("/problems/{problem:path}", Access.STARTED, problem_page, send_solution, uploads.MAX_FORM_BYTES),
    Page("/kits/{problem:path}", Access.STARTED, kit),
    Page("/statements/{problem:path}", Access.STARTED, printed_statement),
)
