"""index.html, for the grader. Every score is formatted here: the page's script only lays them out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache
from statistics import median
from typing import Any
from urllib.parse import quote

from judge.base.text import format_score, natural_key
from judge.contest.cells import Cell, Mark
from judge.contest.gradebook import Gradebook
from judge.model import Verdict
from judge.report import ranking
from judge.report.labels import added_name, label_and_name, rules_in_force, shown_status
from judge.report.outline import outline
from judge.report.pages import render
from judge.report.similar_pages import overview

_MOST_SKIPPED_SHOWN = 500


def index_page(book: Gradebook, pages: Mapping[str, str], extra: Iterable[str]) -> bytes:
    """`pages` has each student's path, and `extra` the names of further files to link to."""
    similar = book.similarities
    rates = {problem.id: ranking.pass_rates(book, problem) for problem in book.problems}
    totals = [row.total for row in book.rows if row.total is not None]
    forgiven = defaultdict(list)
    for student, problem, cell in book.cells():
        for habit in cell.forgiven:
            forgiven[habit].append((student, problem))
    return render(
        "index.html",
        book=book,
        snapshot=book.snapshot,
        rules=rules_in_force(book.snapshot),
        names={row.student.label: label_and_name(row.student) for row in book.rows},
        links={student: quote(page) for student, page in pages.items()},
        files=["gradebook.xlsx", "gradebook.csv", *extra],
        notices=[*book.all_notices, *similar.notices],
        median=median(totals) if totals else None,
        bands=ranking.distribution(book),
        pass_rates=rates,
        similar=overview(similar),
        unscored=[entry for entry in book.cells() if entry[2].score is None],
        adjusted=[entry for entry in book.cells() if entry[2].adjustment],
        forgiven=forgiven,
        most_skipped=_MOST_SKIPPED_SHOWN,
        groups=sorted({row.student.group for row in book.rows}, key=natural_key) * book.has_groups,
        data={
            "hasRawTotals": ranking.has_raw_totals(book),
            "problems": _problems(book, rates),
            "rows": _rows(book, pages, similar.cluster_numbers()),
        },
    )


def _problems(book: Gradebook, rates: Mapping[str, list[ranking.PassRate]]) -> list[dict[str, Any]]:
    problems = []
    for problem in book.problems:
        groups_by_rule = defaultdict(list)
        for part in outline(problem):
            if part.rule:
                groups_by_rule[part.rule].append(part.node.name if part.depth else problem.id)
        problems.append(
            {
                "id": problem.id,
                "most": _text(book.policy.max_score(problem)),
                "rules": [f"{', '.join(names)}: {rule}" for rule, names in groups_by_rule.items()],
                "tests": [
                    {"name": rate.case, "share": rate.share, "percent": rate.percent}
                    for rate in rates[problem.id]
                ],
            }
        )
    return problems


def _rows(
    book: Gradebook, pages: Mapping[str, str], clusters: Mapping[tuple[str, str], int]
) -> list[dict[str, Any]]:
    group_ranks, rows = ranking.group_ranks(book), []
    most = {problem.id: book.policy.max_score(problem) for problem in book.problems}
    for rank, row in ranking.ranked(book):
        student, label = row.student, row.student.label
        id = student.person.id if student.person else ""
        fields = {
            "rank": rank,
            "groupRank": group_ranks.get(label),
            "student": label,
            "name": added_name(student),
            "id": "" if id == label else id,
            "group": student.group,
            "late": student.late,
            "page": quote(pages[label]),
            "total": _text(row.total),
            "rawTotal": _text(row.raw_total) if row.raw_total != row.total else "",
            "cells": [
                _cell(cell, most[problem], clusters.get((label, problem)))
                for problem, cell in row.cells.items()
            ],
        }
        rows.append(_filled(fields))
    return rows


def _cell(cell: Cell, most: Fraction | None, cluster: int | None) -> dict[str, Any]:
    status = shown_status(cell, most)
    if cell.adjustment:
        origin = "" if cell.raw_score is None else f"tests gave {format_score(cell.raw_score)}"
    else:
        origin = f"{_text(cell.raw_score)} − {format_score(cell.penalty)} late" if cell.penalty else ""
    remarks = [
        origin,
        f"{len(cell.attempts)} attempts" * bool(cell.attempts),
        "forgiven" * bool(cell.forgiven),
    ]
    fields = {
        "score": _text(cell.score),
        "status": status,
        "graded": cell.status if cell.status != status else "",
        "penalised": bool(cell.penalty),
        "remark": ", ".join(filter(None, remarks)),
        "note": cell.note or cell.file,
        "cluster": cluster,
        "marks": "".join(map(_letter, cell.marks)),
    }
    return _filled(fields)


def _filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Most are empty, in each of thousands of rows."""
    return {key: value for key, value in fields.items() if value}


def _text(score: Fraction | None) -> str:
    return "" if score is None else format_score(score)


@cache
def _letter(mark: Mark | None) -> str:
    """The verdict's initial, or P for part of the points."""
    if mark is None:
        return Verdict.SKIP[0]
    return "P" if mark.partial else mark.verdict[0]
