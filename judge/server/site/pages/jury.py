"""The jury's desk: the queue, what needs a look, rejudging, publishing, and the reports."""

import tempfile
import zipfile
from datetime import datetime

from starlette.responses import FileResponse, Response

from judge.base.blob import Blob
from judge.base.errors import ExitStatus
from judge.report.replacing import written_reports
from judge.server.site.downloads import download
from judge.server.site.feedback import shown_submission
from judge.server.site.guarding import Access, Page
from judge.server.site.refusal import RefusedRequestError, not_found
from judge.server.site.served import Moment
from judge.server.site.slips import SHEETS
from judge.server.site.visit import Visit

_ROWS = 30


def desk(visit: Visit) -> Response:
    site = visit.site
    results = ((each, site.judging.judged(each)) for each in site.judging.all())
    doubtful = [(each, judged) for each, judged in results if judged and judged.needs_another_try]
    tickets, reports = site.queue.tickets(), written_reports(site.folder)
    return visit.page(
        "jury.html",
        tickets=tickets[:_ROWS],
        queued=len(tickets),
        doubtful=[shown_submission(visit, *pair) for pair in doubtful[-_ROWS:]],
        doubts=len(doubtful),
        doubts_of_scores=site.doubts_of_scores(),
        reports=sorted(name for name in reports if "/" not in name),
        written_at=_time_of_reports(visit) if reports else None,
        sheets=_sheets(visit),
    )


def act(visit: Visit) -> Response:
    site = visit.site
    match visit.field("action"):
        case "reload":
            done = visit.say("reloaded", count=site.reload())
        case "rejudge":
            problem = visit.problem(visit.field("problem")).id
            count = site.judging.rejudge(each for each in site.judging.all() if each.problem == problem)
            done = visit.say("rejudging", count=count)
        case "publish" | "withhold" as action:
            if action == "publish" and visit.moment is Moment.BEFORE:
                raise RefusedRequestError("not_started", 409)
            site.publish(action == "publish")
            done = visit.say("published" if site.publication.is_published else "withheld")
        case "reports":
            done = visit.say(
                "reports_written" if site.write_reports() is ExitStatus.OK else "reports_lack_scores"
            )
        case _:
            raise RefusedRequestError("bad_form")
    return visit.go_to("/jury", done)


def report_file(visit: Visit) -> Response:
    """Only what judgebox wrote for people: never the store."""
    name, folder = visit.request.path_params["name"], visit.site.folder
    if name not in (*written_reports(folder), *_sheets(visit)):
        raise not_found()
    # These pages stand alone, and carry policies of their own.
    return FileResponse(folder / name, headers={"Content-Security-Policy": "frame-ancestors 'none'"})


def all_reports(visit: Visit) -> Response:
    folder, stream = visit.site.folder, tempfile.TemporaryFile()  # noqa: SIM115  The blob closes it.
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in written_reports(folder):
            archive.write(folder / name, name)
    return download(Blob(stream), "reports.zip", "application/zip")


def _sheets(visit: Visit) -> list[str]:
    return sorted(path.name for path in visit.site.folder.glob(SHEETS))


def _time_of_reports(visit: Visit) -> datetime | None:
    path = visit.site.folder / "gradebook.csv"
    return datetime.fromtimestamp(path.stat().st_mtime).astimezone() if path.exists() else None


PAGES = (
    Page("/jury", Access.JURY, desk, act),
    Page("/jury/reports.zip", Access.JURY, all_reports),
    Page("/jury/files/{name:path}", Access.JURY, report_file),
)
