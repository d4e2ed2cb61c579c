"""Which problems a folder holds, if nobody says."""

import pytest

from judge.contest.files import read_sources
from judge.contest.matching import Matcher
from judge.contest.similarity.problem_names import guess_problems
from judge.contest.students import find_students
from tests.support import write_tree

STUDENTS = ("ann", "bob", "cy", "dee", "eve")


def guessed(tmp_path, files):
    folder = write_tree(tmp_path / "class", dict.fromkeys(files, "print(1)\n"))
    problems, notices = guess_problems(read_sources([folder])[0])
    students = find_students(folder, Matcher(problems)).students
    return problems, notices, {each.label: sorted(each.work.attempts) for each in students}


@pytest.mark.parametrize(
    "layout",
    [
        "{who}/{problem}.py",
        "exam/answers/{who}/{problem}/{problem}.py",
        "room{room}/{who}/{problem}.py",
        "{who}/{problem}/src/main.py",
        "{problem}/{who}.py",
        "{problem}/{who}/Main.java",
        "{who}_{problem}.py",
        "{problem}-{who}.py",
        "{who}_1{number}_assignsubmission_file/{problem}.py",
        "{who}_1{number}_assignsubmission_file_{problem}.py",
        "{who}_1{number}_456{number}_{problem}-1.py",
    ],
)
def test_layouts_of_several_problems(tmp_path, layout):
    files = [
        layout.format(who=who, problem=problem, number=number, room=number % 2)
        for number, who in enumerate(STUDENTS)
        for problem in ("max", "sum")
    ]
    assert guessed(tmp_path, files) == (["max", "sum"], [], {who: ["max", "sum"] for who in STUDENTS})


@pytest.mark.parametrize(
    ("layouts", "problem"),
    [
        (["{who}.py"], "class"),
        (["sum/{who}.py"], "sum"),
        (["{who}/sum.py"], "sum"),
        (["{who}/{who}s_answer.py"], "class"),
        (["{who}/Main.java", "{who}/Helper.java"], "class"),
        (["room{room}/{who}.py"], "class"),
        (["{who}_1{number}_456{number}_main.py"], "class"),
    ],
)
def test_layouts_of_one_problem(tmp_path, layouts, problem):
    files = [
        layout.format(who=who, number=number, room=number % 2)
        for number, who in enumerate(STUDENTS)
        for layout in layouts
    ]
    assert guessed(tmp_path, files) == ([problem], [], {who: [problem] for who in STUDENTS})


def test_surnames_are_no_problems(tmp_path):
    assert guessed(tmp_path, ["le_an.py", "le_binh.py", "tran_chi.py", "tran_dung.py"])[0] == ["class"]


def test_two_students_may_have_many_problems(tmp_path):
    files = [f"{who}/{problem}.py" for who in ("ann", "bob") for problem in "ABCD"]
    assert guessed(tmp_path, files)[:2] == (list("ABCD"), [])


def test_a_toss_up_gets_a_notice(tmp_path):
    problems, (notice,), _ = guessed(tmp_path, ["ann/sum.py", "ann/max.py", "bob/sum.py", "bob/max.py"])
    assert problems == ["max", "sum"]
    assert "--problem NAME" in notice
