"""The last step of `judge grade` and `judge adjust`: every report, and the record of the scores in them."""

from pathlib import Path

from judge.contest.gradebook import Gradebook
from judge.report import publish
from judge.report.similar_text import failures_of
from judge.report.upload import filled_in


def write_reports(book: Gradebook, folder: Path) -> list[str]:
    """Returns lines for the grader. What they must look at is added to the book's notices."""
    extra, lines = {}, []
    if sheet := book.snapshot.mark_sheet:
        rows = {row.student.person: row for row in book.rows if row.student.person}
        marks = ((person, row.total) for person, row in rows.items())
        upload = filled_in(sheet, marks, book.max_total, lambda person: rows[person].has_work)
        extra = {} if upload.content is None else {upload.name: upload.content}
        book.upload_notices, lines = list(upload.notices), list(upload.remarks)
    lines += publish.publish(book, folder, extra=extra)
    book.record()
    return [*lines, *failures_of(book.similarities)]
