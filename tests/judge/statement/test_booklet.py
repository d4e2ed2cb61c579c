"""What is printed: the limits that judging uses, the languages, and the command's errors."""

import re
import subprocess
import sys
from datetime import datetime

import pytest

from judge.base.errors import InputError
from judge.statement.facts import period
from testgen.cli import main
from tests.judge.formats.test_lemon import entry, task, write_contest
from tests.judge.statement.booklets import HEAD, booklet_of, package
from tests.support import ROOT, testgen, write_tree

CONTEST = """version: 1
title: Mock exam
time_scale: 2
problems:
  - {problem: a, id: sum, title: Own title, points: 40,
     time_limit: 1.25, memory_limit: 64, file_io: "x.txt,stdout"}
  - b
"""


def plain(rows):
    return [[cell.replace("\N{NO-BREAK SPACE}", " ") for cell in row] for row in rows]


@pytest.fixture
def contest(tmp_path):
    package(tmp_path / "a", files={"problem.yaml": HEAD.replace("Task", "{en: Task}")})
    package(tmp_path / "b", files={"statement/problem.vi.md": "Làm đi.\n"})
    return write_tree(tmp_path, {"exam.yaml": CONTEST}) / "exam.yaml"


def test_a_contest_s_options_are_printed(contest):
    booklet = booklet_of(contest, has_cover=True)
    assert plain(booklet.cover.rows) == [
        ["A", "Own title", "sum", "x.txt", "standard output", "2.5 s", "64 MiB", "40", "standard"],
        ["B", "Task", "b", "standard input", "standard output", "2 s", "256 MiB", "–", "standard"],
    ]
    first, second = booklet.chapters
    assert (booklet.title, first.heading, booklet.notices) == ("Mock exam", "Problem A. Own title", [])
    assert [value for _, value in plain(first.facts)] == ["2.5 s", "64 MiB", "x.txt", "standard output", "40"]
    assert plain(second.facts) == [["Time limit", "2 s"], ["Memory limit", "256 MiB"]]


def test_the_command_s_options_go_before_the_contest_s(contest):
    out = contest.with_name("new") / "exam.html"
    done = testgen("statement", contest, "--time-limit=3", "--file-io=b=in,out", "--out", out)
    assert (done.returncode, done.stderr) == (0, "")
    values = re.findall("<dd>(.*?)</dd>", out.read_text().replace("\N{NO-BREAK SPACE}", " "))
    assert values == ["6 s", "64 MiB", "x.txt", "standard output", "40", "6 s", "256 MiB", "in", "out"]


def test_a_lemon_contest_has_limits_by_test_and_no_statements(tmp_path):
    tests = [entry(50, 1, timeLimit=500), entry(50, 2, timeLimit=3000)]
    booklet = booklet_of(write_contest(tmp_path, task(testCases=tests)), language="vi", has_cover=True)
    assert "0,5–3 giây, tùy test" in plain(booklet.cover.rows)[0]
    assert "has no statement, so only its limits" in booklet.notices[-1]


def test_an_inferred_time_limit_is_measured(tmp_path):
    settings = HEAD.replace("time_limit: 1", "time_resolution: 7")
    files = {"problem.yaml": settings, "submissions/accepted/echo.py": "print(input())\n"}
    booklet = booklet_of(package(tmp_path, files=files))
    assert plain(booklet.chapters[0].facts)[0] == ["Time limit", "7 s"]
    assert "7 s follows from its example submissions" in booklet.notices[-1]


def test_a_problem_without_the_language_gets_a_notice(contest):
    booklet = booklet_of(contest, language="vi-VN", has_cover=True)
    assert [each.heading for each in booklet.chapters] == ["Problem A. Own title", "Bài B. Task"]
    assert booklet.notices == ["sum: it has no statement in `vi-VN`, so the one in `en` is printed"]
    with pytest.raises(InputError, match="no problem has a statement in `ru`, only in en, vi"):
        booklet_of(contest, language="ru", has_cover=True)


@pytest.mark.parametrize(
    ("start", "end", "text"),
    [
        ("2027-03-01T08:00+07:00", "2027-03-01T11:00+07:00", "2027-03-01 08:00 – 11:00 (UTC+07:00)"),
        ("2027-03-01T23:00", "2027-03-02T01:30:15", "2027-03-01 23:00 – 2027-03-02 01:30:15"),
        (
            "2027-03-01T08:00Z",
            "2027-03-01T11:00+01:00",
            "2027-03-01 08:00 (UTC) – 2027-03-01 11:00 (UTC+01:00)",
        ),
        ("2027-03-01T08:00", None, "2027-03-01 08:00"),
        (None, "2027-03-01T08:00", "… – 2027-03-01 08:00"),
        (None, None, ""),
    ],
)
def test_the_contest_s_times(start, end, text):
    assert period(*(each and datetime.fromisoformat(each) for each in (start, end))) == text


def test_a_formula_that_cannot_be_set_is_quoted(tmp_path):
    deep = "\\sqrt{" * 300 + "x" + "}" * 300
    first, second = booklet_of(package(tmp_path / "a", f"$a + \\nosuch$, $b$ and ${deep}$")).notices
    assert first == "a: the formula $a + \\nosuch$ cannot be set, so its source is printed"
    assert "$\\sqrt{\\sqrt{" in second and len(second) < 300


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out=a.docx"], "ends in .pdf or .html"),
        (["--out=a.pdf", "--font-folder=nowhere"], "--font-folder nowhere: no such folder"),
        (["--out=a.pdf", "--font=No Such"], "--font No Such: no such font"),
        (["--out=a.pdf", "--language=ru"], "no statement in `ru`"),
    ],
)
def test_an_error_leaves_the_old_file(tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(write_tree(tmp_path, {"a.pdf": "old"}))
    assert main(["statement", str(package(tmp_path / "p")), *options]) == 2
    assert cause in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.glob("*.*")] == ["old"]


def test_without_the_extra_it_says_what_to_install(tmp_path):
    code = (
        "import sys; sys.modules['typst'] = sys.modules['pypandoc'] = None; from testgen.cli import main;"
        f"sys.exit(main(['statement', 'bytebpe', '--out', '{tmp_path}/a.pdf']))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2 and "install judgebox with its extra `pdf`" in done.stderr
