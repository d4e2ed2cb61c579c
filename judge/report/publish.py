"""Writes a gradebook's files into the output folder, so that a reader never meets half of one."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import astuple
from pathlib import Path
from types import MappingProxyType

from judge.base.errors import InputError, JudgeError
from judge.contest.gradebook import Gradebook
from judge.contest.similarity.findings import Similarities
from judge.contest.similarity.search import Load
from judge.report import sheets
from judge.report.file_names import STUDENTS_FOLDER, page_names
from judge.report.index_page import index_page
from judge.report.labels import label_and_name
from judge.report.replacing import replace_reports
from judge.report.similar_pages import PAIRS_FOLDER, overview_page, write_findings
from judge.report.student_page import StudentPages
from judge.report.workbook import write_xlsx

_DRAFTS = ".drafts-"


def check_apart(folder: Path, submissions: Path) -> None:
    place = submissions.resolve()
    inner = ((folder / name).resolve() for name in (STUDENTS_FOLDER, PAIRS_FOLDER))
    if place == folder.resolve() or any(map(place.is_relative_to, inner)):
        raise InputError(
            f"{folder}: the reports would be written among the submissions; choose another --out"
        )


def publish(book: Gradebook, folder: Path, extra: Mapping[str, bytes] = MappingProxyType({})) -> list[str]:
    """Write the reports and the files in `extra`. Returns notices of the grader's files that were moved.

    Nothing is replaced until all is written, so a full disk leaves the last reports as they were.
    """
    try:
        for leftover in folder.glob(f"{_DRAFTS}*"):  # of a grader that was killed; the store's lock is ours
            shutil.rmtree(leftover)
        with tempfile.TemporaryDirectory(prefix=_DRAFTS, dir=folder) as temporary:
            drafts = Path(temporary)
            names = _write_drafts(book, extra, drafts)
            last_pages = page_names({student for student, _ in book.store.scores()})
            return replace_reports(drafts, names, folder, presumed=last_pages.values())
    except OSError as error:
        raise JudgeError(
            f"{folder}: cannot write the reports ({error}). The results are stored: "
            "make room on the disk or mend the fault, and run the same command again"
        ) from error


def publish_similar(
    similar: Similarities, load: Load, names: Mapping[str, str], title: str, folder: Path
) -> list[str]:
    """As `publish`, for the findings of `judge similar` alone."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_DRAFTS, dir=folder) as temporary:
        drafts = Path(temporary)
        written = write_findings(similar, load, names, drafts)
        (drafts / "index.html").write_bytes(overview_page(similar, names, title))
        return replace_reports(drafts, [*written, "index.html"], folder, presumed=())


def _write_drafts(book: Gradebook, extra: Mapping[str, bytes], drafts: Path) -> list[str]:
    """Their names, with the gradebook last: once it is in place, all are."""
    (drafts / STUDENTS_FOLDER).mkdir()
    names = page_names([row.student.label for row in book.rows])
    students = StudentPages(book)
    for row in book.rows:
        (drafts / names[row.student.label]).write_bytes(students.page(row))
    table = sheets.gradebook_table(book)
    sheets.write_csv(drafts / "gradebook.csv", table)
    write_xlsx(drafts / "gradebook.xlsx", table, book, drafts)
    sheets.write_csv(drafts / "not-graded.csv", [("file", "reason"), *map(astuple, book.skipped)])
    people = {row.student.label: label_and_name(row.student) for row in book.rows}
    similar = write_findings(book.similarities, book.store.program, people, drafts)
    (drafts / "index.html").write_bytes(index_page(book, names, extra))
    for name, content in extra.items():
        with (drafts / name).open("xb") as stream:  # never in the place of a report
            stream.write(content)
    return [
        *names.values(),
        *similar,
        *extra,
        "not-graded.csv",
        "index.html",
        "gradebook.xlsx",
        "gradebook.csv",
    ]
