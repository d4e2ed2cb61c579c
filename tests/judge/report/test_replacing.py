"""Publishing again loses nothing that the grader wrote, and leaves nothing stale of ours."""

import json
import shutil
from pathlib import Path

import pytest

from judge.base.errors import JudgeError
from judge.report.publish import publish
from judge.report.replacing import MANIFEST
from tests.judge.report.exams import Exam, plain

REPORTS = {
    "gradebook.csv",
    "gradebook.xlsx",
    "index.html",
    "not-graded.csv",
    "similar.json",
    "students/an.html",
}


@pytest.fixture
def again(store, tmp_path):
    """Publishes without bo, after a run with an, bo and a sheet of marks."""
    exam = Exam(store, plain("sum", 1))
    exam.enter("an", "A")
    exam.enter("bo", "W")
    book = exam.book()
    assert publish(book, tmp_path, {"marks.csv": b"an,100\nbo,0\n"}) == []
    book.record()
    exam.entrants.pop()
    return lambda **extra: publish(exam.book(), tmp_path, **extra)


def files(folder):
    paths = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {path for path in paths if not path.startswith((".", "results.sqlite"))}


def test_untouched_files_go_and_copies_stay(again, tmp_path):
    shutil.copy(tmp_path / "students/bo.html", tmp_path / "students/bo for the parents.html")
    assert again() == []
    assert files(tmp_path) == {*REPORTS, "students/bo for the parents.html"}


@pytest.mark.parametrize("name", [*sorted(REPORTS), "students/bo.html", "marks.csv"])
def test_an_edited_file_is_kept_under_another_name(again, tmp_path, name):
    kept = name.replace(".", " (edited).")
    (tmp_path / name).write_text("see me")
    (notice,) = again()
    assert notice.endswith(f"{name} is not as judgebox wrote it, so it was kept as {Path(kept).name}")
    assert again() == []
    assert files(tmp_path) == {*REPORTS, kept}
    assert (tmp_path / kept).read_text() == "see me"


def test_a_second_edit_and_a_file_that_was_there_first_are_kept_too(again, tmp_path):
    for text in ("first", "second"):
        (tmp_path / "index.html").write_text(text)
        again()
    (tmp_path / "upload.csv").write_text("third")
    again(extra={"upload.csv": b"ours"})
    names = ("index (edited).html", "index (edited 2).html", "upload (edited).csv", "upload.csv")
    assert [(tmp_path / name).read_text() for name in names] == ["first", "second", "third", "ours"]


@pytest.mark.parametrize(
    "manifest",
    [None, "", "[]", '{"version": 2, "files": {}}', json.dumps({"version": 1, "files": {"../mine": []}})],
)
def test_without_a_manifest_the_earlier_reports_are_kept_together(again, tmp_path, manifest):
    (tmp_path / MANIFEST).unlink() if manifest is None else (tmp_path / MANIFEST).write_text(manifest)
    shutil.copy(tmp_path / "students/an.html", tmp_path / "students/copy.html")
    (tmp_path / "students/an.html").write_text("see me")
    (notice,) = again()
    assert str(tmp_path / "earlier-reports") in notice
    assert files(tmp_path / "students") == {"an.html", "copy.html"}
    assert files(tmp_path / "earlier-reports/students") == {"an.html", "bo.html"}
    assert (tmp_path / "earlier-reports/students/an.html").read_text() == "see me"
    assert again() == []


def test_a_run_that_stops_halfway_leaves_no_file_looking_edited(again, tmp_path, monkeypatch):
    replace = Path.replace

    def failing(source, target):
        if source.name == "gradebook.xlsx":
            raise OSError("stopped")
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(JudgeError, match="stopped"):
        patch.setattr(Path, "replace", failing)
        again()
    assert again() == []
    assert files(tmp_path) == REPORTS
