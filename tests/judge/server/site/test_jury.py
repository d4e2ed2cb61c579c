"""What the jury does, and the command's own errors."""

import csv
import io
import subprocess
import sys
import zipfile

import pytest

from benchmarks.site_rig import found, verdict_on
from tests.judge.contest.contests import Contest
from tests.judge.server.site.exams import (
    LARGE,
    RIGHT,
    SMALL,
    WRONG,
    board,
    error_on,
    minutes,
    napping,
    query,
    words,
)
from tests.support import judge, write_tree


def test_the_gradebook_is_that_of_judge_grade(serve, tmp_path):
    exam = serve(attempts="best", problems=[{"problem": "sum", "points": 40}])
    sent = {"ann/sum.py": RIGHT, "bob/sum_v1.py": SMALL, "bob/sum_v2.py": WRONG}
    for name, source in sent.items():
        exam.visitor(name[:3]).submit("sum", source)
    assert exam.totals() == {"Ann": "40", "Bob": "12", "Cid": "0"}
    graded = tmp_path / "graded"
    judge(
        "grade", tmp_path / "exam.yaml", "--submissions", write_tree(tmp_path / "sent", sent), "--out", graded
    )
    reports = zipfile.ZipFile(io.BytesIO(exam.jury.get("/jury/reports.zip").content))
    assert reports.read("gradebook.csv") == (graded / "gradebook.csv").read_bytes()
    assert {"index.html", "gradebook.xlsx", "students/cid.html"} < set(reports.namelist())
    assert not [name for name in reports.namelist() if "password" in name]

    # The commands for appeals take over once the site has stopped, and the site follows them.
    assert "`judge serve`" in judge("adjust", exam.out, "bob", "sum", "--score=20", "--reason=appeal").stderr
    assert exam.stop() == 0
    assert judge("adjust", exam.out, "bob", "sum", "--score=20", "--reason=appeal").returncode == 0
    assert judge("evidence", exam.out, "ann", "sum", "--out", tmp_path / "evidence").returncode == 0
    refused = judge("grade", tmp_path / "exam.yaml", "--submissions", tmp_path / "sent", "--out", exam.out)
    assert refused.returncode == 2 and "judge serve" in refused.stderr
    exam.start()
    assert exam.totals()["Bob"] == "20"


def test_which_attempts_count(serve):
    exam = serve()
    ann = exam.visitor("ann")
    for source in (LARGE, SMALL, WRONG):
        ann.submit("sum", source)
    for attempts, total in ((None, "70"), ("last", "0"), ("subtasks", "100")):
        exam.reload(attempts=attempts)
        assert exam.totals()["Ann"] == total
    page = words(exam.jury.get("/jury/files/students/ann.html").text)
    assert "counts for large" in page and "counts for small" in page
    assert query(exam, "SELECT count(*) FROM results") == [(3,)]
    exam.stop()
    judge("evidence", exam.out, "ann", "sum", "--out", exam.folder / "evidence")
    (summary,) = (exam.folder / "evidence").glob("*.txt")
    assert "small comes from attempt 2, large from attempt 1" in summary.read_text()


def test_rejudging_after_a_fix(serve):
    exam = serve(files={"sum/large/1.ans": "0\n"})
    ann, bob = exam.visitor("ann"), exam.visitor("bob")
    path = ann.submit("sum", RIGHT)
    bob.submit("sum", SMALL)
    assert exam.totals() == {"Ann": "30", "Bob": "100", "Cid": "0"}
    write_tree(exam.folder, {"sum/large/1.ans": "31341242\n"})

    exam.rewrite(colour="red")
    assert "unknown key `colour`" in error_on(exam.jury.post("/jury", action="reload"))
    assert exam.totals()["Ann"] == "30"
    assert "Programs to judge: 2" in exam.reload(colour=None)
    assert exam.totals() == {"Ann": "100", "Bob": "30", "Cid": "0"}
    assert "Programs to judge: 0" in exam.reload()

    before = query(exam, "SELECT report FROM results")
    assert "again: 2" in exam.jury.post("/jury", action="rejudge", problem="sum").text
    assert exam.totals() == {"Ann": "100", "Bob": "30", "Cid": "0"} and verdict_on(ann.get(path).text) == "AC"
    assert len(after := query(exam, "SELECT report FROM results")) == 2 and set(after).isdisjoint(before)

    assert "are kept" in exam.reload(problems=[{"problem": "sum", "id": "add"}])
    assert ann.get(path).status_code == 404 and exam.totals()["Ann"] == "0"
    exam.reload(problems=["sum"])
    assert exam.totals()["Ann"] == "100"


def test_a_result_under_the_old_tests_never_counts(serve):
    exam = serve()
    ann = exam.visitor("ann")
    path = ann.submit("sum", napping(3))
    desk = exam.jury.once("/jury", lambda page: "badge waiting" not in page)
    assert "Judging" in desk or verdict_on(ann.get(path).text) == "AC"
    write_tree(exam.folder, {"sum/small/1.ans": "4\n"})
    exam.reload()
    assert exam.totals()["Ann"] == "70"


def test_a_fault_of_the_judge_is_no_zero(serve):
    checker = "import sys\nif open(sys.argv[2]).read() == '31341242\\n': raise OSError('secret cause')\n"
    checker += "sys.exit(42 if open(sys.argv[2]).read() == sys.stdin.read() else 43)\n"
    exam = serve(files={"check.py": checker}, checker="icpc:check.py")
    ann = exam.visitor("ann")
    page = ann.judged(path := ann.submit("sum", RIGHT))
    assert verdict_on(page) == "JE" and "no fault of yours" in page and "secret cause" not in page
    assert "secret cause" in exam.jury.get(path).text
    assert "Without a final result: 1" in exam.jury.get("/jury").text
    assert path in exam.jury.get("/jury/submissions?verdict=JE&login=ANN&problem=sum").text
    assert path not in exam.jury.get("/jury/submissions?verdict=AC").text
    assert board(ann)["Ann"][-1] == "?1" and exam.gradebook()["ann"]["total"] == ""
    exam.reload(checker=None)
    assert exam.totals()["Ann"] == "100"


def test_adjusting(serve):
    exam = serve()
    ann, page = exam.visitor("ann"), exam.page_of("ann")
    ann.judged(ann.submit("sum", SMALL))
    for score, cause in (("101", "worth only 100"), ("-1", "not a score"), ("", "not a score")):
        assert cause in error_on(
            exam.jury.post(page, action="adjust", problem="sum", score=score, reason="why")
        )
    exam.jury.post(page, action="adjust", problem="sum", score="62,5", reason="=a slip").raise_for_status()
    assert exam.totals()["Ann"] == "62.5" and "adjusted from 30 to 62.5" in exam.gradebook()["ann"]["notes"]
    assert "62.5" in ann.get("/").text and "a slip" in ann.get("/problems/sum").text
    ann.submit("sum", RIGHT)
    write_tree(exam.folder, {"class.csv": "id,name\nann,Ann Lee\n"})
    exam.reload()
    assert exam.totals()["Ann Lee"] == "62.5" and "the work has changed" in exam.jury.get("/jury").text
    exam.jury.post(page, action="undo", problem="sum")
    assert exam.totals()["Ann Lee"] == "100"


def test_the_roster_and_its_changes(serve):
    roster = "姓名;班级\r\n张三;一班\r\n\r\n张三;二班\r\n=1+1 <i>;一班\r\n".encode("gbk")
    exam = serve(files={"class.csv": roster}, roster_encoding="gbk")
    assert sorted(passwords := exam.passwords()) == ["jury", "u001", "u002", "u003"]
    assert "<i>" not in (exam.out / "passwords.html").read_text()
    second, third = exam.visitor("u002"), exam.visitor("u003")
    second.judged(second.submit("sum", RIGHT))
    sheet = csv.DictReader(exam.jury.get("/jury/scoreboard.csv").content.decode("utf-8-sig").splitlines())
    assert [(row["login"], row["name"], row["total"]) for row in sheet][:2] == [
        ("u002", "张三", "100"),
        ("u003", "'=1+1 <i>", "0"),
    ]

    write_tree(exam.folder, {"class.csv": "姓名;班级\n李四;一班\n张三;二班\n张三;一班\n".encode("gbk")})
    assert "cannot sign in: u003" in exam.reload()
    assert third.get("/").url.path == "/sign-in"
    assert "no longer on the roster" in error_on(
        third.post("/sign-in", login="u003", password=passwords["u003"])
    )
    assert exam.passwords().items() > passwords.items() and "李四" in exam.visitor("u004").get("/").text
    assert {login: (row["group"], row["total"]) for login, row in exam.gradebook().items()} == {
        "u001": ("一班", "0"),
        "u002": ("二班", "100"),
        "u004": ("一班", "0"),
    }

    added = exam.jury.post("/jury/contestants", login="walk-in", name="Dan")
    assert (
        "Dan" in exam.visitor().signed_in("walk-in", found(r'id="password">(.*?)<', added.text)).get("/").text
    )
    exam.stop()
    exam.start("--new-jury-password")
    assert (
        exam.jury.get("/jury").url.path == "/sign-in" and exam.visitor("jury").get("/jury").status_code == 200
    )


def test_a_roster_cannot_make_a_juror(serve):
    exam = serve(files={"class.csv": "id,name\nJURY,Ann\nab,Bob\nAB,Cid\n"})
    assert sorted(exam.passwords()) == ["ab", "jury", "u001", "u002"]
    assert exam.visitor("u001").get("/jury").status_code == 403


@pytest.mark.parametrize(
    ("login", "password", "cause"),
    [
        ("ＪＵＲＹ", "long enough", "taken"),
        ("Ann", "long enough", "taken"),
        ("a b", "long enough", "A login has"),
        ("../x", "long enough", "A login has"),
        ("dan", "short", "at least 8"),
        ("", "long enough", "left empty"),
    ],
)
def test_signing_up_is_refused(shared_exam, login, password, cause):
    assert cause in error_on(shared_exam.visitor().post("/sign-up", login=login, password=password))


@pytest.mark.parametrize(
    ("settings", "options", "cause"),
    [
        ("scoring: icpc", [], "scoring: ICPC rules count minutes"),
        ("freeze: 60", [], "freeze: minutes count back from the end"),
        ("freeze: soon", [], "freeze: 'soon' is no time"),
        ("freeze: 2027-03-01T12:00:00\nend: 2027-03-01T11:00:00", [], "freeze: it must not be after the end"),
        ("feedback: some", [], "feedback"),
        ("roster: none.csv", [], "none.csv"),
        ("", ["--url", "https://judge.example/exam"], "with no path"),
        ("", ["--port", "70000"], "not a port"),
    ],
)
def test_bad_settings(tmp_path, settings, options, cause):
    write_tree(tmp_path, {"exam.yaml": f"version: 1\nproblems: [bytebpe]\n{settings}\n"})
    done = judge(
        "serve", tmp_path / "exam.yaml", "--out", tmp_path / "out", *(options or ["--port", 0]), timeout=120
    )
    assert done.returncode == 2 and cause in done.stderr


def test_a_port_or_a_folder_that_is_in_use(shared_exam, tmp_path):
    def refusal(out, port=0):
        done = judge("serve", shared_exam.folder / "sum", "--out", out, "--port", port, timeout=120)
        assert done.returncode == 2
        return done.stderr

    assert "cannot listen" in refusal(tmp_path / "out", shared_exam.jury.client.base_url.port)
    assert "is writing to this folder" in refusal(shared_exam.out)
    (graded := Contest(tmp_path, {"ann/sum.py": RIGHT})).grade()
    assert "results of `judge grade`" in refusal(graded.out)


def test_without_the_extra(tmp_path):
    script = (
        "import sys; sys.modules['uvicorn'] = None; from judge.cli import main; sys.exit(main(sys.argv[1:]))"
    )
    command = [sys.executable, "-c", script, "serve", "bytebpe", "--out", tmp_path, "--port", "0"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2 and "its extra `serve`" in done.stderr


def test_a_reload_keeps_a_statement_that_can_no_longer_be_read(serve):
    exam = serve()
    write_tree(exam.folder, {"sum/statement.en.md": "x" * (40 << 20)})
    assert "statement.en.md" in error_on(exam.jury.post("/jury", action="reload"))
    assert "Add the two" in exam.visitor("ann").get("/problems/sum").text


def test_work_from_outside_the_roster_never_leaves_its_row_a_zero(serve):
    exam = serve(signup=True)
    page = exam.jury.post("/jury/contestants", login="dan", name="Dan").text
    dan = exam.visitor().signed_in("dan", found(r'id="password">(.*?)<', page))
    (eve := exam.visitor()).post("/sign-up", login="eve", password="long enough")
    for visitor in (dan, eve, exam.visitor("ann")):
        visitor.submit("sum", RIGHT)
    exam.settle()

    # The jury knew Dan, but Eve may be anyone; and Ann's id had a slip in it.
    write_tree(exam.folder, {"class.csv": "id,name\nanna,Ann\ndan,Dan\neve,Eve\nbob,Bob\n"})
    page = exam.reload()
    assert "may be anna" in page and "may be u001" in page
    totals = {login: row["total"] for login, row in exam.gradebook().items()}
    assert totals == {"ann": "100", "anna": "", "bob": "0", "dan": "100", "eve": "100", "u001": ""}
    assert "Dan" in dan.get("/").text

    assert "only from" in error_on(exam.jury.post(exam.page_of("dan"), action="move", login="bob"))
    for giver, taker in (("ann", "anna"), ("eve", "u001")):
        exam.jury.post(exam.page_of(giver), action="move", login=taker).raise_for_status()
    exam.stop()
    exam.start()
    totals = {login: row["total"] for login, row in exam.gradebook().items()}
    assert totals == {"anna": "100", "bob": "0", "dan": "100", "u001": "100"}
    page = exam.jury.get("/jury").text
    assert "withheld" not in page and "minutes of eve to u001" in page
    assert eve.post("/problems/sum", source=WRONG, language="python3").status_code == 403


def test_a_row_that_comes_as_another_leaves_has_no_mark_until_the_jury_settles_it(serve):
    exam = serve(end=minutes(60))
    exam.visitor("ann").submit("sum", RIGHT)
    exam.jury.post(exam.page_of("cid"), action="time", minutes=30)
    write_tree(exam.folder, {"class.csv": "id,name\nx1,Anne\nbob,Bob\nx2,Cyd\n"})
    exam.reload()
    exam.visitor("x1").submit("sum", SMALL)
    exam.settle()
    assert [exam.gradebook()[login]["total"] for login in ("x1", "x2", "bob")] == ["", "", "0"]
    exam.jury.post(exam.page_of("ann"), action="apart")
    assert exam.gradebook()["x1"]["total"] == "" and exam.stop() == 1
    exam.start()
    exam.jury.post(exam.page_of("cid"), action="move", login="x2")
    assert exam.totals() == {"Ann": "100", "Anne": "30", "Bob": "0", "Cyd": "0"}
    assert 'value="30"' in exam.jury.get(exam.page_of("x2")).text

    write_tree(exam.folder, {"class.csv": "id,name\nx2,Anne\nbob,Bob\nx1,Cyd\n"})
    assert "Keep each person" in error_on(exam.jury.post("/jury", action="reload"))
