"""`judge grade`, as a grader runs it."""

import os
import pty
import subprocess
import sys
import termios
from contextlib import suppress

import openpyxl
import pytest

from tests.judge.contest.contests import HALF, LONG_HALF, RIGHT, SUM, Contest
from tests.support import judge, require, write_tree

C_SUM = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n'


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    require("gcc", "g++")
    root = tmp_path_factory.mktemp("graded")
    submissions = {
        "007/SUM.c": C_SUM,
        "007/bai2.py": "print(max(map(int, input().split())))",
        "=1+1/sum.py": LONG_HALF,
        "<b>x<b>/sum/sum.cpp": "int main( {",
        "Nguyễn Văn A/sum.py": LONG_HALF,
        "Nguyễn Văn A/essay.docx": "",
    }
    contest = Contest(root, submissions, {"sum": SUM, "max": {"1.in": "1 2\n", "1.ans": "2\n"}})
    write_tree(root, {"roster.csv": "学号;姓名\r\n007;张三\r\n008;<r>李四</r>\r\n".encode("gbk")})
    contest.done = contest.grade("--roster", root / "roster.csv", "--as", "bai2=max")
    return contest


def test_the_csv_has_a_row_for_everyone(graded):
    assert (graded.out / "gradebook.csv").read_bytes().decode().splitlines() == [
        "\ufeffstudent,sum,max,total,rank,name,id,notes",
        "007,100,100,200,1,张三,007,",
        "008,0,0,0,4,<r>李四</r>,008,sum: missing; max: missing",
        '<b>x<b>,0,0,0,4,,,"sum: CE, does not compile; max: missing"',
        '\'=1+1,50,0,50,2,,,"max: missing; sum: similar source, cluster 1"',
        'Nguyễn Văn A,50,0,50,2,,,"max: missing (not graded: Nguyễn Văn A/essay.docx); '
        'sum: similar source, cluster 1"',
    ]


def test_the_workbook_keeps_names_as_text_and_scores_as_numbers(graded):
    workbook = openpyxl.load_workbook(graded.out / "gradebook.xlsx")
    book, tests = workbook["gradebook"], workbook["by test"]
    assert [cell.value for cell in book[2]] == ["007", 100, 100, 200, 1, "张三", "007", None]
    assert (book["A5"].value, book["A5"].data_type) == ("=1+1", "s")
    assert book["F3"].value.strip() == "<r>李四</r>"
    assert [cell.value for cell in tests[1]] == ["student", "name", "sum 1", "sum 2", "max 1"]
    assert [cell.value for cell in tests[2]] == ["007", "张三", 50, 50, 100]
    assert [cell.value for cell in tests[4]] == ["<b>x<b>", None, "CE", "CE", "missing"]
    assert [cell.value for cell in tests[5]] == ["=1+1", None, 50, 0, "missing"]
    assert "WA" in tests["D5"].number_format
    assert "=1+1 is not on the roster" in [cell.value for cell in workbook["notices"]["A"]]


def test_the_terminal_shows_the_ranking_and_what_was_left_out(graded):
    first = next(line for line in graded.done.stdout.splitlines() if "007" in line)
    assert first.split() == ["1", "007", "张三", "100", "AC", "100", "AC", "200"]
    assert "not graded: Nguyễn Văn A/essay.docx: not a source file" in graded.done.stderr
    assert "=1+1 is not on the roster" in graded.done.stderr
    assert "essay.docx,not a source file" in (graded.out / "not-graded.csv").read_text("utf-8")


def test_the_store_holds_the_sources(graded):
    assert (C_SUM.encode(),) in graded.query("SELECT content FROM contents")
    assert graded.query("PRAGMA user_version") == [(3,)]


@pytest.mark.slow
def test_sources_as_people_name_and_save_them(tmp_path):
    require("gcc", "g++")
    submissions = {
        "A.CPP": "\ufeff" + C_SUM.replace("\n", "\r\n"),
        "张三 (1).cpp": f"// 求和\n{C_SUM}".encode("gbk"),
        "-o.c": C_SUM,
        "random.py": f"import random\nrandom.seed(1)\n{RIGHT}",
        "Nguyễn Văn A.py": RIGHT.encode("utf-16"),
        "py/run.py": "import tools\ntools.solve()\n",
        "py/tools.py": f"def solve():\n    {RIGHT}",
        "cc/sum.cpp": '#include "add.h"\n' + C_SUM.replace("a + b", "add(a, b)"),
        "cc/add.h": "int add(int, int);",
        "cc/add.cpp": "int add(int a, int b) { return a + b; }",
    }
    contest = Contest(tmp_path, submissions)
    contest.grade()
    assert contest.totals() == dict.fromkeys(
        ["A", "张三 (1)", "'-o", "random", "Nguyễn Văn A", "py", "cc"], "100"
    )
    assert "// 求和" in (contest.out / "students/张三 (1).html").read_text("utf-8")


def test_a_students_page_has_the_hint_for_a_compile_error(tmp_path):
    contest = Contest(tmp_path, {"an.py": "print 3\n"})
    contest.grade()
    assert "Hint: this is Python 2" in (contest.out / "students/an.html").read_text()


def test_a_dry_run_shows_the_matching_and_writes_nothing(tmp_path):
    contest = Contest(tmp_path, {"an/sum.py": RIGHT, "bo/notes.txt": ""})
    lines = [line.split() for line in contest.grade("--dry-run").stdout.splitlines()]
    assert ["an", "sum", "an/sum.py", "python3"] in lines
    assert ["bo", "sum", "(missing)"] in lines
    assert lines[-1][0] == "bo/notes.txt"
    assert not contest.out.exists()


def test_an_ambiguous_submission_is_no_zero(tmp_path):
    contest = Contest(tmp_path, {"an.py": RIGHT, "bo/sum.py": RIGHT, "bo/sum (1).py": HALF})
    assert "NO SCORE for 1 submission" in contest.grade(status=1).stderr
    assert contest.totals() == {"an": "100", "bo": ""}


def test_litter_is_counted_but_not_warned_of(tmp_path):
    litter = dict.fromkeys(["an/sum", "an/sum.exe", "an/.idea/a.xml", "README.md"], "")
    contest = Contest(tmp_path, {"an/sum.py": RIGHT, **litter, "an/essay.pdf": "x" * (2 << 20)})
    said = contest.grade().stderr
    assert "5 other files" in said
    assert "not graded:" not in said
    assert openpyxl.load_workbook(contest.out / "gradebook.xlsx").sheetnames == ["gradebook", "by test"]


def test_the_note_names_a_language_that_the_problem_forbids(tmp_path):
    config = "problem_format_version: 2023-07-draft\nname: Sum\nlanguages: [c]\n"
    package = {"problem.yaml": config, **{f"data/secret/{name}": text for name, text in SUM.items()}}
    contest = Contest(tmp_path, {"an.py": RIGHT}, {"sum": package})
    contest.grade()
    assert contest.rows()["an"]["notes"] == "sum: CE, this problem allows only c, not python3"


def test_several_sources_and_files_for_each_problem(tmp_path):
    def using(name):
        return f"import sys\nsys.stdin, sys.stdout = open('{name}.in'), open('{name}.out', 'w')\n{RIGHT}"

    one = {"1.in": "1 2\n", "1.ans": "3\n"}
    contest = Contest(
        tmp_path, {"an/sum.py": using("sum"), "an/add.py": using("data")}, {"sum": one, "add": one}
    )
    more = write_tree(tmp_path / "more", {"bo/sum.py.txt": using("sum"), "bo/add.hs": ""})
    contest.grade("--submissions", more, "--file-io", "sum", "--file-io", "add=data", status=1)
    assert [(row["sum"], row["add"]) for row in contest.rows().values()] == [("100", "100"), ("100", "")]


def test_a_roster_row_that_may_have_handed_in_has_no_score_and_no_rank(tmp_path):
    contest = Contest(
        tmp_path, {f"Ann Lee_{number}_assignsubmission_file/sum.py": RIGHT for number in (1, 2)}
    )
    write_tree(tmp_path, {"roster.csv": "Tunnus,Nimi\n1,Ann Lee\n2,Ann Lee\n3,Bo Kim\n"})
    columns = ("--roster-column", "id=Tunnus", "--roster-column", "name=Nimi")
    contest.grade("--roster", tmp_path / "roster.csv", *columns, status=1)
    assert sorted((row["id"], row["total"], row["rank"]) for row in contest.rows().values()) == [
        *[("", "100", "1")] * 2,
        ("1", "", ""),
        ("2", "", ""),
        ("3", "0", "3"),
    ]


@pytest.mark.slow
def test_a_judge_error_leaves_the_cell_empty_and_is_tried_again(tmp_path):
    contest = Contest(tmp_path, {"an.py": RIGHT, "bo.py": "raise SystemExit(1)"})
    checker = write_tree(tmp_path, {"check.py": "import os\nos.abort()\n"}) / "check.py"
    for expected in ("2 submissions to grade", "1 submission to grade, 1 already"):
        done = contest.grade("--checker", checker, status=3)
        assert expected in done.stderr
        assert "JUDGE ERROR for 1 submission" in done.stderr
        assert contest.totals() == {"an": "", "bo": "0"}
        assert contest.rows()["an"]["notes"].startswith("sum: JE")
    contest.grade()
    assert contest.totals() == {"an": "100", "bo": "0"}


@pytest.mark.slow
def test_a_missing_compiler_is_no_zero_and_loses_no_stored_result(tmp_path):
    require("node")
    script = "console.log(eval(require('fs').readFileSync(0, 'utf8').replace(' ', '+')))"
    contest = Contest(tmp_path, {"an.js": script})
    contest.grade()
    write_tree(contest.submissions, {"bo.js": script})
    (tmp_path / "bin").mkdir()
    done = contest.grade(status=3, env={"PATH": str(tmp_path / "bin")})
    assert contest.totals() == {"an": "100", "bo": ""}
    assert "node" in done.stderr


@pytest.mark.slow
def test_hostile_submissions_neither_stop_nor_read_the_others(tmp_path):
    others = [tmp_path / "class/victim.py", tmp_path / "out/results.sqlite", tmp_path / "sum/1.ans"]
    spies = {
        f"spy{index}.py": f"open({str(path)!r}, 'rb').read()\n{RIGHT}" for index, path in enumerate(others)
    }
    hostile = {
        "flood.py": "for _ in range(10**4): print('x' * 10**4)",
        "hog.py": "x = b'x' * (300 << 20)",
        "spin.py": "for _ in range(10**10): pass",
    }
    contest = Contest(
        tmp_path, {**spies, **hostile, "victim.py": RIGHT}, {"sum": {"1.in": "1 2\n", "1.ans": "3\n"}}
    )
    contest.grade("--time-limit", 1, "--memory-limit", 64)
    verdicts = {student: contest.report(student).verdict for student in contest.rows()}
    assert verdicts == {
        **dict.fromkeys(["spy0", "spy1", "spy2"], "RE"),
        "flood": "OLE",
        "hog": "MLE",
        "spin": "TLE",
        "victim": "AC",
    }
    # Without the sandbox the spies succeed, and a result of one kind never stands for the other.
    contest.grade("--time-limit", 1, "--memory-limit", 64, "--no-sandbox")
    assert contest.totals()["spy0"] == "100"


@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar(tmp_path):
    contest = Contest(tmp_path, {"an.py": RIGHT})
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [sys.executable, "-m", "judge", *contest.arguments()]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True, timeout=300)
    os.close(terminal)
    shown = b""
    with open(screen, "rb", buffering=0) as stream, suppress(OSError):
        while chunk := stream.read(4096):
            shown += chunk
    assert b"0/1, ? left" in shown


@pytest.mark.slow
def test_local_grading_imports_neither_dramatiq_nor_redis(tmp_path):
    imports = Contest(tmp_path, {"an.py": RIGHT}).grade(env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "xlsxwriter" in imports
    assert "dramatiq" not in imports
    assert "redis" not in imports


@pytest.mark.slow
def test_the_graders_own_files_may_lie_among_the_submissions(tmp_path):
    write_tree(
        tmp_path, {"an.py": RIGHT, "roster.csv": "name\nan\n", **{f"sum/{name}": SUM[name] for name in SUM}}
    )
    for _ in range(2):
        done = judge(
            "grade", "sum", "--submissions", ".", "--out", "out", "--roster", "roster.csv", cwd=tmp_path
        )
        assert done.returncode == 0
        assert (tmp_path / "out/gradebook.csv").read_text("utf-8").splitlines()[1:] == ["an,100,100,1,an,,"]
        assert "not graded" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--submissions nowhere --out out", "nowhere: no such folder or zip"),
        ("--submissions students/an.py --out out", "neither a folder nor a zip"),
        ("--submissions empty --out out", "empty: no submission found (notes.txt: "),
        ("--submissions students", "give --out"),
        ("--submissions students --out students", "among the submissions"),
        ("--submissions students --out .", "among the submissions"),
        ("--submissions students --out empty/notes.txt", "notes.txt"),
        ("--submissions students --out out --roster none.csv", "none.csv"),
        ("--submissions students --submissions nowhere --out out", "nowhere: no such folder or zip"),
        ("--submissions students --out out --roster-column id=No", "need a --roster"),
        ("--submissions students --out out --as sum", "not NAME=PROBLEM"),
        ("--submissions students --out out --language cobol", "cobol"),
    ],
)
def test_bad_usage_names_its_cause(tmp_path, arguments, cause):
    write_tree(tmp_path, {"students/an.py": RIGHT, "empty/notes.txt": "", "sum/1.in": "", "sum/1.ans": ""})
    done = judge("grade", "sum", *arguments.split(), cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr
    assert not (tmp_path / "out").exists()
