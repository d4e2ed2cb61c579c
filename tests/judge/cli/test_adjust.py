"""`judge adjust`, between runs of `judge grade`."""

import shutil

import pytest

from tests.judge.contest.contests import HALF, RIGHT, SUM, Contest
from tests.support import ROOT, judge, write_tree

REASON = "=1+1 <b>test 2</b> was unfair"


@pytest.fixture
def contest(tmp_path):
    contest = Contest(tmp_path, {"ann/sum.py": RIGHT, "bob/sum.py": HALF})
    contest.grade()
    return contest


def adjust(contest, *words, status=0):
    done = judge("adjust", contest.out, *words)
    assert done.returncode == status, done.stderr
    return done


def test_it_rewrites_the_reports_from_the_folder_alone_and_can_be_undone(contest):
    shutil.rmtree(contest.submissions)
    shutil.rmtree(contest.problems[0])
    done = adjust(contest, "BOB", "Sum", "--score", "72,5", "--reason", REASON)
    assert done.stdout == "bob, sum: adjusted from 50 to 72.5\n"
    assert contest.totals() == {"ann": "100", "bob": "72.5"}
    assert contest.rows()["bob"]["notes"] == f"sum: adjusted from 50 to 72.5: {REASON}"
    index = (contest.out / "index.html").read_text()
    assert ("was unfair" in index, "<b>test 2" in index) == (True, False)
    adjust(contest, "bob", "sum", "--score", "0", "--reason", "copied")
    assert contest.totals()["bob"] == "0"
    assert "the score is 50" in adjust(contest, "bob", "sum", "--undo").stdout
    assert (contest.totals()["bob"], contest.rows()["bob"]["notes"]) == ("50", "")
    assert "no adjustment to undo" in adjust(contest, "bob", "sum", "--undo", status=2).stderr
    *_, first, second = adjust(contest).stdout.splitlines()
    assert ("72.5  replaced 20" in first, "0  undone 20" in second) == (True, True)


def test_it_outlives_later_runs_which_tell_of_changes(contest):
    adjust(contest, "bob", "sum", "--score", "60", "--reason", "appeal")
    done = contest.grade("--rejudge")
    assert ("changed" in done.stdout, "adjust" in done.stderr) == (False, False)
    assert contest.totals()["bob"] == "60"
    (contest.submissions / "bob/sum.py").write_text(RIGHT)
    assert "bob, sum: the adjustment to 60 still counts, but the work has changed" in contest.grade().stderr
    shutil.rmtree(contest.submissions / "bob")
    assert "`judge adjust DIR bob sum --undo` drops it" in contest.grade().stderr
    assert contest.totals() == {"ann": "100"}
    assert "note" not in adjust(contest, "bob", "sum", "--undo").stderr


@pytest.mark.parametrize(
    ("name", "rules"), [("sum.docx", "standard"), ("all.rar", "standard"), ("Sum.py", "strict")]
)
def test_a_change_is_told_even_of_work_that_was_not_graded(tmp_path, name, rules):
    sent = {"ann/sum.py": RIGHT, f"bob/{name}": HALF, "bob/add.hs": "1", "bob/sum.exe": "1"}
    contest = Contest(tmp_path, sent, {"sum": SUM, "add": SUM})

    def notices():
        return judge(*contest.arguments("--rules", rules)).stderr

    notices()
    adjust(contest, "bob", "sum", "--score", "60", "--reason", "read by hand")
    write_tree(contest.submissions, {"bob/add.hs": "2", "bob/sum.exe": "2"})
    (contest.submissions / "bob").rename(contest.submissions / "Bob")
    assert "the adjustment" not in notices()
    write_tree(contest.submissions, {f"Bob/{name}": HALF + "# edited"})
    assert "the adjustment to 60 still counts, but the work has changed" in notices()


def test_bad_usage_changes_nothing(contest):
    for words, message in (
        ("bob sum --score 101 --reason r", "worth only 100"),
        ("bob sum --score -1 --reason r", "not a score"),
        ("bob sum --score nan --reason r", "not a score"),
        ("bob sum --score 1,000 --reason r", "not a score"),
        ("bob sum --score 1 --reason \u200b", "blank"),
        ("bob sum --score 1", "--score N with --reason"),
        ("bob sum --undo --score 0", "or --undo"),
        ("bob --undo", "a STUDENT and a PROBLEM"),
        ("bop sum --undo", "the nearest are: bob"),
    ):
        assert message in adjust(contest, *words.split(), status=2).stderr
    assert adjust(contest).stdout == "no score has been adjusted\n"


@pytest.mark.parametrize("command", ["adjust --undo", "evidence --out evidence"])
def test_a_folder_without_a_snapshot_is_left_as_it_is(tmp_path, command):
    released = ROOT / "tests/compatibility/ab6b4d5/results.sqlite"
    (tmp_path / "old").mkdir()
    shutil.copy(released, tmp_path / "old")
    name, *options = command.split()
    for folder, message in (
        ("old", "Run the same `judge grade`"),
        (".", "no results"),
        ("new", "no results"),
    ):
        done = judge(name, folder, "bob", "sum", *options, cwd=tmp_path)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert [path.name for path in sorted(tmp_path.rglob("*"))] == ["old", "results.sqlite"]
    assert (tmp_path / "old/results.sqlite").read_bytes() == released.read_bytes()
