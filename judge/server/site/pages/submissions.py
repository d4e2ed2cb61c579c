"""Lists of submissions, each submission's page, and the wait for news of them."""

from collections.abc import Sequence

from starlette.responses import PlainTextResponse, Response

from judge.base.blob import Blob
from judge.jobs.site_tables import Submitted
from judge.server.site.downloads import download
from judge.server.site.feedback import feedback_for, shown_report, shown_submission
from judge.server.site.guarding import Access, Page
from judge.server.site.paging import page_of
from judge.server.site.refusal import RefusedRequestError, not_found
from judge.server.site.visit import Visit

_LONGEST_WAIT_SECONDS = 25
"""Proxies give up after a minute."""
_ROWS = 50


async def own_submissions(visit: Visit) -> Response:
    return _listing(visit, visit.site.judging.of_account(visit.account.id), is_everyones=False)


async def all_submissions(visit: Visit) -> Response:
    site, query = visit.site, visit.request.query_params
    submissions = site.judging.all()
    if login := query.get("login"):
        account = site.accounts.find(login)
        submissions = site.judging.of_account(account.id) if account else []
    if problem := query.get("problem"):
        submissions = [each for each in submissions if each.problem == problem]
    if verdict := query.get("verdict"):
        judged = ((each, site.judging.judged(each)) for each in submissions)
        submissions = [
            each for each, result in judged if (result.cell.status if result else "waiting") == verdict
        ]
    return _listing(visit, submissions, is_everyones=True)


def _listing(visit: Visit, submissions: Sequence[Submitted], *, is_everyones: bool) -> Response:
    paging, judging = page_of(visit, len(submissions), _ROWS), visit.site.judging
    rows = [shown_submission(visit, each, judging.judged(each)) for each in submissions[::-1][paging.rows]]
    return visit.page("submissions.html", rows=rows, paging=paging, is_everyones=is_everyones)


def submission_page(visit: Visit) -> Response:
    submitted = _submission(visit)
    visit.served, program, judged, report = visit.site.judging.details(submitted)
    problem, policy = visit.problem(submitted.problem).problem, visit.served.contest.policy
    return visit.page(
        "submission.html",
        shown=shown_submission(visit, submitted, judged),
        report=report and shown_report(problem, policy.scale(problem), report, feedback_for(visit)),
        cause=judged.cell.note if judged and judged.cell.score is None and visit.is_jury else "",
        program=program,
        is_run=not problem.task.takes_outputs,
    )


def rejudge_submission(visit: Visit) -> Response:
    if not visit.is_jury:
        raise RefusedRequestError("jury_only", 403)
    visit.site.judging.rejudge([submitted := _submission(visit)])
    return visit.go_to(f"/submissions/{submitted.id}")


def source(visit: Visit) -> Response:
    _, program, _, _ = visit.site.judging.details(submitted := _submission(visit))
    names = list(program.files)
    if (index := visit.number_in_query("file")) >= len(names):
        raise not_found()
    return download(
        Blob(program.files[names[index]]), f"{submitted.id}-{names[index]}", "application/octet-stream"
    )


async def wait_for_change(visit: Visit) -> Response:
    """Answers with the visitor's stamp, once that is another than `since`, or after a while."""
    if visit.request.query_params.get("since") == visit.stamp:
        seconds: float = _LONGEST_WAIT_SECONDS
        if visit.next_time:
            seconds = min(seconds, visit.seconds_until(visit.next_time))
        await visit.site.changes.wait(visit.account.id, visit.stamp.rpartition(".")[0], seconds)
    return PlainTextResponse(visit.stamp_now())


def _submission(visit: Visit) -> Submitted:
    submitted = visit.site.judging.by_id.get(visit.id_in_path())
    if submitted is None or not (visit.is_jury or submitted.account == visit.account.id):
        raise not_found()
    visit.problem(submitted.problem)
    return submitted


PAGES = (
    Page("/submissions", Access.STARTED, own_submissions),
    Page("/submissions/{id}", Access.STARTED, submission_page, rejudge_submission),
    Page("/submissions/{id}/source", Access.STARTED, source),
    Page("/jury/submissions", Access.JURY, all_submissions),
    Page("/changes", Access.SIGNED_IN, wait_for_change),
)
