"""The gradebook as a table, and as CSV. Names come from students, so none may become a formula."""

import csv
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from pathlib import Path

from judge.base.text import as_number, one_line
from judge.contest.gradebook import Gradebook, Row
from judge.report import ranking

Value = str | int | float | None


def gradebook_table(book: Gradebook) -> list[list[Value]]:
    """The heading, then a row for each student. It holds no times, so equal verdicts give equal bytes."""
    ids = [problem.id for problem in book.problems]
    columns = _columns_after_the_scores(book)
    first, *rest = (f"{heading}_" if heading in ids else heading for heading in ("student", *columns))
    table: list[list[Value]] = [[first, *ids, *rest]]
    for row in book.rows:
        scores = (_number(cell.score) for cell in row.cells.values())
        table.append([row.student.label, *scores, *(value(row) for value in columns.values())])
    return table


def _columns_after_the_scores(book: Gradebook) -> dict[str, Callable[[Row], Value]]:
    ranks = {row.student.label: rank for rank, row in ranking.ranked(book)}
    group_ranks = ranking.group_ranks(book)
    clusters = book.similarities.cluster_numbers()

    def notes(row: Row) -> str:
        numbers = {problem: clusters.get((row.student.label, problem)) for problem in row.cells}
        similar = (f"{id}: similar source, cluster {number}" for id, number in numbers.items() if number)
        return "; ".join([*row.notes, *similar])

    columns: dict[str, Callable[[Row], Value]] = {
        "total": lambda row: _number(row.total),
        "rank": lambda row: ranks[row.student.label],
    }
    if book.snapshot.has_roster:
        columns["name"] = lambda row: row.student.person.name if row.student.person else ""
        columns["id"] = lambda row: row.student.person.id if row.student.person else ""
    if book.has_groups:
        columns["group"] = lambda row: row.student.group
        columns["group_rank"] = lambda row: group_ranks.get(row.student.label)
    if ranking.has_raw_totals(book):
        columns["raw_total"] = lambda row: _number(row.raw_total)
    return {**columns, "notes": notes}


def write_csv(path: Path, table: Iterable[Sequence[Value]]) -> None:
    """With a BOM, without which Excel reads UTF-8 as the local code page."""
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerows([_as_text(value) for value in row] for row in table)


def _number(score: Fraction | None) -> Value:
    return None if score is None else as_number(score)


def _as_text(value: Value) -> Value:
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
