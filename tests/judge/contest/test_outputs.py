"""Finding the outputs for an output-only problem among a class's work, and grading them."""

import csv
from fractions import Fraction

import pytest

from judge.base.blob import Blob
from judge.contest.policy import Counted
from judge.model import Case, Group, OutputOnly, Problem, Rules
from tests.judge.contest.cohorts import find, tree, zipped
from tests.support import judge, write_tree


def output_only(id, tests="1 2"):
    cases = tuple(Case(name, Blob(name.encode()), Blob(b"0\n"), Fraction(1)) for name in tests.split())
    return Problem(id, "", Group("secret", cases, None), task=OutputOnly())


def found(root, problems="maze sum", tests="1 2", **options):
    """{student: {problem: the files of the last attempt, or None if it is undecided}}"""
    takers = [output_only(id, tests) for id in problems.split() if id != "sum"]
    return {
        student.label: {
            problem: " ".join(attempts[-1].load().files)
            for problem, attempts in student.work.attempts.items()
        }
        | dict.fromkeys(student.work.doubts)
        for student in find(root, problems, output_only=takers, **options).students
    }


@pytest.mark.parametrize("students", [["ann"], ["ann", "bob"]])
@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("{}/sum.py", "{}/{}"),
        ("{}/sum.py", "{}/maze/{}"),
        ("{}/sum.py", "{}/maze_outputs/{}"),
        ("room1/{}/sum/sum.py", "room1/{}/maze/{}"),
        ("sum/{}.py", "maze/{}/{}"),
        ("{}_sum.py", "{}_maze/{}"),
        ("{}_12_assignsubmission_file/sum.py", "{}_12_assignsubmission_file/{}"),
        ("{}_12_assignsubmission_file_sum.py", "{}_12_assignsubmission_file_{}"),
        ("{}_12_4567_sum.py", "{}_12_4568_{}"),
    ],
)
def test_every_layout(tmp_path, students, source, output):
    for student in students:
        tree(tmp_path, source.format(student), *(output.format(student, name) for name in ("1.out", "2.txt")))
    expected = {"maze": "1.out 2.txt", "sum": "sum.py"}
    got = found(tmp_path, rules={"maze": Rules.STRICT})
    assert {who: files | {"sum": files["sum"].replace(who, "sum")} for who, files in got.items()} == (
        dict.fromkeys(students, expected)
    )


@pytest.mark.parametrize("name", ["{}.zip", "{}/maze.zip", "maze/{}.zip", "{}_maze.zip", "{}_1_4567_x.zip"])
@pytest.mark.parametrize("students", [["ann"], ["ann", "bob"]])
def test_a_zip_of_outputs(tmp_path, name, students):
    for who in students:
        files = {f"{who}s/1.out": "0" * (2 << 20), f"{who}s/1.in": "1", "__MACOSX/._1.out": ""}
        zipped(tmp_path / name.format(who), files)
    assert found(tmp_path) == {who: {"maze": "1.out"} for who in students}


def test_the_only_zip_for_a_problem_is_its_students_unless_it_holds_a_class(tmp_path):
    zipped(tmp_path / "maze/ann.zip", {"mine/1.out": "0"})
    zipped(tmp_path / "sum/all.zip", {"ann/sum.py": "0", "bob/sum.py": "0"})
    assert found(tmp_path) == {"ann": {"maze": "1.out", "sum": "sum.py"}, "bob": {"sum": "sum.py"}}


def test_a_zip_of_one_students_sources_may_be_that_of_a_class(tmp_path):
    zipped(tmp_path / "all.zip", {"ann/sum.py": "0"})
    assert found(tmp_path) == {"ann": {"sum": "sum.py"}}


@pytest.mark.parametrize("folder", ["ann", "ann/maze", "all/ann/out"])
def test_folders_of_groups_are_no_students(tmp_path, folder):
    tree(tmp_path, f"{folder}/g1/1.out", f"{folder}/g2/1.out")
    assert list(found(tmp_path, tests="g1/1 g2/1")) == ["ann"]
    assert found(tmp_path, tests="g1/1 g2/1")["ann"]["maze"].count("1.out") == 2


@pytest.mark.parametrize("name", ["maze/{}.txt", "{}_maze.out", "{}/maze.txt", "{}.txt"])
def test_the_output_for_a_single_test_may_bear_any_name(tmp_path, name):
    tree(tmp_path, name.format("ann"), name.format("bob"))
    problems = "maze" if name == "{}.txt" else "maze sum"
    assert found(tmp_path, problems, "big") == {who: {"maze": "big.out"} for who in ("ann", "bob")}


@pytest.mark.parametrize(
    "files",
    [
        "ann/maze.py",
        "ann/maze.rar",
        "ann/maze/1.out ann/maze.rar",
        "ann/first.out ann/second.out",
        "ann/output.txt",
        "ann/maze/first.dat",
        "ann/maze1.dat",
        "ann/0.out ann/1.out",
        "ann/maze/1.out ann/maze(1)/1.out",
        "ann_12_4567_1.out ann_12_4568_1-1.out",
    ],
)
def test_work_that_cannot_be_graded_is_undecided(tmp_path, files):
    assert found(tree(tmp_path, *files.split()))["ann"]["maze"] is None


def test_the_tests_of_another_problem_are_no_outputs(tmp_path):
    tree(tmp_path, "ann/sum/sum.py", "ann/sum/1.out", "ann/sum2.out", "ann/a.out", "ann/README.txt")
    assert found(tmp_path) == {"ann": {"sum": "sum.py"}}


def test_two_problems_with_the_same_tests_need_folders(tmp_path):
    tree(tmp_path, "ann/1.out", "bob/maze/1.out", "bob/tour2.out")
    assert found(tmp_path, "maze tour") == {
        "ann": {"maze": None, "tour": None},
        "bob": {"maze": "1.out", "tour": "tour2.out"},
    }


def test_folders_that_disagree_are_attempts(tmp_path):
    tree(tmp_path, "ann/maze/1.out", "ann/maze (1)/1.out", "ann/maze (1)/2.out")
    assert found(tmp_path, attempts=Counted.LAST) == {"ann": {"maze": "1.out 2.out"}}


def test_an_exam_from_the_files_to_the_evidence(tmp_path):
    package = {
        "problem.yaml": "problem_format_version: 2025-09\nname: Maze\ntype: [scoring, submit-answer]\n"
    }
    for name in ("sample/1", "secret/1", "secret/2"):
        package |= {f"data/{name}.in": f"{name}\n", f"data/{name}.ans": f"way {name[-1]}\n"}
    write_tree(tmp_path / "maze", package)
    right = {"1.out": "way 1\r\n", "2.out": "way 2"}
    write_tree(tmp_path / "class/ann", {**right, "maze.py": "print()"})
    write_tree(tmp_path / "class/bob", right)
    write_tree(tmp_path / "class/cy", {"1.out": "way 1\n"})
    command = ("grade", "maze", "--submissions", "class", "--out", "out")

    def scores():
        rows = csv.DictReader((tmp_path / "out/gradebook.csv").read_text("utf-8-sig").splitlines())
        return [row["maze"] for row in rows]

    done = judge(*command, cwd=tmp_path)
    assert (done.returncode, scores()) == (0, ["100", "100", "50"])
    assert not any(word in done.stderr for word in ("notice", "similar", "not graded"))
    page = (tmp_path / "out/students/cy.html").read_text()
    assert "no output: 2.out is missing" in page
    assert not any(word in page for word in (" ms<", "MiB", "Limits"))
    assert "0 submissions to grade, 3 already" in judge(*command, cwd=tmp_path).stderr

    assert judge("evidence", "out", "cy", "maze", "--out", "proof", cwd=tmp_path).returncode == 0
    summary = (tmp_path / "proof/summary.txt").read_text()
    assert "It agrees" in summary
    assert "MiB" not in summary
    assert (tmp_path / "proof/tests/secret_1/output.txt").read_text() == "way 1\n"
