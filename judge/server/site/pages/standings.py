"""The scoreboard."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup
from starlette.responses import Response

from judge.base.blob import Blob
from judge.base.text import as_number
from judge.contest.site_rules import Scoring
from judge.report.sheets import Value, write_csv
from judge.server.site.downloads import download
from judge.server.site.guarding import Access, Page
from judge.server.site.paging import page_of
from judge.server.site.refusal import RefusedRequestError
from judge.server.site.rendering import environment
from judge.server.site.scoreboard import Ranking
from judge.server.site.visit import Visit

_ROWS = 100


async def scoreboard(visit: Visit) -> Response:
    if not visit.sees_scoreboard:
        raise RefusedRequestError("no_scoreboard", 403)
    freeze = visit.site.freeze_for(visit.account)
    ranking = visit.site.scoreboard.ranking(visit.served, freeze)
    paging = page_of(visit, len(ranking.rows), _ROWS)
    key = visit.language, paging.number
    if key not in ranking.pages:  # A thousand people see the same rows.
        ranking.pages[key] = _rows(visit, ranking, paging.rows)
    place = ranking.places.get(visit.account.id)
    is_elsewhere = place is not None and not paging.rows.start <= place < paging.rows.stop
    own_row = _rows(visit, ranking, slice(place, place + 1)) if place is not None and is_elsewhere else ""
    return visit.page(
        "scoreboard.html", rows=ranking.pages[key], own_row=own_row, paging=paging, freeze=freeze
    )


async def scoreboard_sheet(visit: Visit) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        write_csv(path := Path(folder, "scoreboard.csv"), _table(visit))
        return download(Blob(path.read_bytes()), path.name, "text/csv")


def _rows(visit: Visit, ranking: Ranking, rows: slice) -> Markup:
    template = environment(visit.language).get_template("scoreboard_rows.html")
    return Markup(
        template.render(rows=ranking.rows[rows], contest=visit.served.contest, accounts=visit.site.accounts)
    )


def _table(visit: Visit) -> Iterator[list[Value]]:
    served = visit.served
    is_icpc = served.contest.site.scoring is Scoring.ICPC
    columns = ("minute", "tries") if is_icpc else ("points",)
    totals = ("solved", "penalty") if is_icpc else ("total",)
    yield [
        "rank",
        "login",
        "name",
        *totals,
        "pending",
        *(f"{id} {each}" for id in served.problems for each in columns),
    ]
    for rank, account, standing in visit.site.scoreboard.ranking(served, None, is_exact=True).rows:
        row: list[Value] = [rank, account.login, account.name, as_number(standing.total)]
        row += [standing.penalty] if is_icpc else []
        row.append(sum(each.pending for each in standing.problems))
        for each in standing.problems:
            if is_icpc:
                row += [each.minute if each.is_solved else None, each.tries]
            else:
                row.append(None if each.score is None else as_number(each.score))
        yield row


PAGES = (
    Page("/scoreboard", Access.STARTED, scoreboard),
    Page("/jury/scoreboard.csv", Access.JURY, scoreboard_sheet),
)
