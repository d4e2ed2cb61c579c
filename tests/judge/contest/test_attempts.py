"""Several attempts at one problem, and the penalty for being late."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.contest.matching import Matcher
from judge.contest.policy import Counted
from judge.contest.students import find_students
from tests.judge.contest.contests import HALF, RIGHT, Contest
from tests.support import write_tree

WRONG = "print(0)\n"


def work_of(root, names, counted, problem="sum"):
    write_tree(root, {name: f"print({name!r})" for name in names})
    for age, name in enumerate(names):  # The dates say the opposite of the names.
        os.utime(root / name, (0, 10**9 - 1000 * age))
    write_tree(root, {f"zoe/{problem}.py": RIGHT})
    student, _ = find_students(root, Matcher([problem], attempts=counted)).students
    return student.work


@pytest.mark.parametrize(
    "names",
    [
        "ann/sum.py|ann/sum (1).py|ann/sum (2).py|ann/sum (10).py",
        "ann/sum.py|ann/sum_v2.py|ann/sum_v10.py|ann/sum_final.py",
        "ann/sum1.py|ann/SUM2.cpp",
        "ann/sum.py|ann/sum-1.py",
        "ann/sum_v2.py|ann/sum_v2 (1).py",
        "ann/attempt 9/sum.py|ann/attempt 10/sum.py",
        "leeann_12_9001_sum-1.py|leeann_LATE_12_10002_sum.py",
    ],
)
def test_names_give_the_order_and_dates_do_not(tmp_path, names):
    work = work_of(tmp_path, names.split("|"), Counted.LAST)
    assert [each.main.shown for each in work.attempts["sum"]] == names.split("|")
    assert not work.skipped


@pytest.mark.parametrize(
    ("names", "students"),
    [
        ("ann/sum_v1.py|ann/sum_v2.py|ann/sum_final.py", ["ann"]),
        ("ann/attempt 1/sum.py|ann/attempt 2/sum.py", ["ann"]),
        ("all/sum_1.py|all/sum_2.py", ["sum_1", "sum_2"]),
        ("exam/final/ann/sum.py|exam/final/bob/sum.py", ["ann", "bob"]),
        ("exam/v2/ann/sum.py|exam/v2/bob/sum.py", ["ann", "bob"]),
    ],
)
def test_the_attempts_of_a_lone_student_are_no_class(tmp_path, names, students):
    write_tree(tmp_path, {name: name for name in names.split("|")})
    assert [each.label for each in find_students(tmp_path, Matcher(["sum"])).students] == students


def test_a_number_in_the_problems_name_is_no_version(tmp_path):
    names = ["ann/bai3.py", "ann/bai3_2.py"]
    assert work_of(tmp_path, names, Counted.LAST, "bai3").attempts["bai3"][-1].main.shown == names[-1]


@pytest.mark.parametrize(
    "names",
    [
        "ann/sum.py|ann/sum.cpp",
        "ann/sum.py|ann/sum_v1.py",
        "ann/sum_v2.py|ann/sum (1).py",
        "ann/sum_dp.py|ann/sum_v2.py",
        "ann/sum.py|ann/home/sum (1).py",
    ],
)
def test_where_names_give_no_order_only_the_best_can_count(tmp_path, names):
    assert "do not say which is the last" in work_of(tmp_path, names.split("|"), Counted.LAST).doubts["sum"]
    assert len(work_of(tmp_path, names.split("|"), Counted.BEST).attempts["sum"]) == 2


@pytest.mark.parametrize("counted", Counted)
@pytest.mark.parametrize("last", ["ann/sum_v2.hs", "ann/sum (1).rar", "ann/sum_final.ipynb"])
def test_a_last_attempt_that_cannot_be_graded_leaves_the_cell_undecided(tmp_path, last, counted):
    work = work_of(tmp_path, ["ann/sum.py", last], counted)
    assert (work.attempts, f"the last attempt, {last}" in work.doubts["sum"]) == ({}, True)


@pytest.mark.parametrize(
    "names",
    [
        "ann/sum (2).py|ann/sum.hs",
        "ann/sum.py|ann/sum.rar",
        "ann/sum.py|ann/sum2.txt",
        "ann_12_9001_sum.py|ann_12_9002_sum.ipynb",
    ],
)
def test_such_a_file_is_only_listed_if_it_is_not_surely_the_last(tmp_path, names):
    graded, listed = names.split("|")
    work = work_of(tmp_path, [graded, listed], Counted.LAST)
    assert [each.main.shown for each in work.attempts["sum"]] == [graded]
    assert [each.file for each in work.skipped] == [listed]


def test_a_document_in_a_later_download_is_the_last_attempt(tmp_path):
    write_tree(tmp_path, {"first/ann_12_9001_sum.py": HALF, "second/ann_LATE_12_9500_sum.docx": RIGHT})
    downloads = [tmp_path / "first", tmp_path / "second"]
    (ann,) = find_students(downloads, Matcher(["sum"], attempts=Counted.LAST)).students
    assert "the last attempt, second/ann_LATE_12_9500_sum.docx" in ann.work.doubts["sum"]


@given(st.sets(st.integers(1, 999), min_size=2, max_size=4), st.sampled_from(["_v{}", " ({})", "-{}", "{}"]))
def test_the_highest_number_is_the_last(tmp_path_factory, numbers, mark):
    names = [f"ann/sum{mark.format(number)}.py" for number in sorted(numbers)]
    work = work_of(tmp_path_factory.mktemp("class"), names, Counted.LAST)
    assert work.attempts["sum"][-1].main.shown == names[-1]


def test_best_last_or_undecided(tmp_path):
    contest = Contest(tmp_path, {"ann/sum.py": WRONG, "ann/sum_v2.py": RIGHT, "ann/sum_v3.py": HALF})
    contest.grade(status=1)
    assert contest.totals() == {"ann": ""}
    contest.grade("--attempts", "best")
    assert (contest.totals(), contest.rows()["ann"]["notes"]) == ({"ann": "100"}, "sum: best of 3 attempts")
    assert "0 submissions to grade" in contest.grade("--attempts", "last").stderr
    assert contest.totals() == {"ann": "50"}


def test_an_attempt_without_a_score_may_be_the_best(tmp_path):
    write_tree(tmp_path, {"judgebox/languages.toml": '[c]\nprograms = {cc = ["no-such-cc"]}\n'})
    contest = Contest(tmp_path, {"ann/sum.c": "int main() {}", "ann/sum_v2.py": HALF})
    contest.grade("--attempts", "best", status=3, env={"XDG_CONFIG_HOME": str(tmp_path)})
    assert contest.totals() == {"ann": ""}
    contest.grade("--attempts", "last", env={"XDG_CONFIG_HOME": str(tmp_path)})
    assert contest.totals() == {"ann": "50"}


@pytest.mark.parametrize(("percent", "cy"), [("20%", "80"), ("60%", "50")])
def test_the_penalty_takes_from_late_files_only_and_comes_before_the_choice(tmp_path, percent, cy):
    sent = {
        "ann_1_1001_sum.py": RIGHT,
        "bob_2_1002_sum.py": HALF + "# bob",
        "bob_LATE_2_2002_sum-1.py": HALF + "# bob",
        "cy_3_1003_sum.py": HALF,
        "cy_LATE_3_2003_sum-1.py": RIGHT + "# cy",
    }
    contest = Contest(tmp_path, sent)
    assert "note:" not in contest.grade("--attempts", "best", "--late-penalty", percent).stderr
    assert contest.totals() == {"ann": "100", "bob": "50", "cy": cy}
    assert ("100 less 20% for lateness" in contest.rows()["cy"]["notes"]) == (cy == "80")


def test_a_penalty_that_nothing_can_trigger_gets_a_notice(tmp_path):
    contest = Contest(tmp_path, {"Ann Lee_7_assignsubmission_file/sum.py": RIGHT})
    done = contest.grade("--late-penalty", "10", "--dry-run")
    assert "the late penalty cannot apply to Ann Lee" in done.stderr
