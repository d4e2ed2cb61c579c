"""The command, from the search to the rebuilt package."""

import json
import shutil

import pytest

from tests.support import judge, testgen, write_tree
from tests.testgen.commonest_number import (
    FIRST_SEEN,
    LEGACY,
    PLAN,
    SOLUTION,
    VALIDATOR,
    data_files,
    write_package,
)

pytestmark = pytest.mark.slow

QUICK = ("--rounds", "20", "--seconds", "120")
"""The rounds end the search, however busy the machine is."""
LARGEST = SOLUTION.replace("-items.count(item), item", "-items.count(item), -item")
ONLY_FIRST = "input()\nprint(input().split()[0])\n"
COMMENTED = PLAN.replace("tests:\n", "tests:\n  # Mine.\n")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def built(tmp_path, files=None):
    package = write_package(tmp_path, files={"generators/plan.yaml": COMMENTED, **(files or {})})
    assert testgen("build", package).returncode == 0
    return package


def hardened(*args, cwd=None):
    done = testgen("harden", *QUICK, *args, "--json", cwd=cwd)
    assert done.stdout, done.stderr
    return done, json.loads(done.stdout)


def test_mutants_and_a_wrong_example_are_caught_once_the_worth_may_change(tmp_path):
    package = built(tmp_path, {"submissions/wrong_answer/first.py": FIRST_SEEN})
    before = snapshot(package)
    refused = testgen("harden", package, "--no-mutants", *QUICK)
    assert refused.returncode == 1 and "--reweigh" in refused.stderr
    assert "2 tests of 50 points become 3 of 33.33" in refused.stdout
    assert "wrong_answer/first.py: WA, prints 1" in refused.stdout
    assert snapshot(package) == before

    done, found = hardened(package, "--reweigh")
    assert done.returncode == 0 and found["written"]
    assert {each["role"] for each in found["programs"]} == {"mutant", "wrong example"}
    assert all(each["caught_by"] for each in found["programs"])
    assert len(found["tests"]) < len(found["programs"])
    assert "  # Mine.\n" in (package / "generators/plan.yaml").read_text()
    assert testgen("mutate", package, "--rounds", "20").returncode == 0
    assert testgen("verify", package).returncode == 0


def test_a_teacher_learns_which_full_scores_are_wrong(tmp_path):
    sources = {"bob": FIRST_SEEN, "cat": LARGEST, "dan": ONLY_FIRST, "eve": "print("}
    work = {f"class/{name}/mode.py": source for name, source in sources.items()}
    write_tree(tmp_path, work | {"class/fay/notes.txt": "I gave up"})
    package = built(tmp_path)
    before = snapshot(package)
    done, found = hardened("mode", "--no-mutants", "class", "--dry-run", cwd=tmp_path)
    states = {each["name"].split("/")[1]: each for each in found["programs"]}
    assert {name: each["state"] for name, each in states.items()} == {
        "bob": "exposed",
        "cat": "exposed",
        "dan": "fails already",
        "eve": "fails already",
    }
    assert states["bob"]["input"] == "2\n1 0\n"
    assert [len(test["catches"]) for test in found["tests"]] == [2]
    assert "+  secret/hardened-" in found["diff"] and "bob" not in found["diff"]
    assert "fay/notes.txt" in done.stderr and "fay/notes.txt" in found["notices"][0]
    assert done.returncode == 0 and not found["written"] and snapshot(package) == before


def test_a_plain_folder_gets_its_tests_as_files(tmp_path):
    files = {"right.py": SOLUTION, "wrong.py": FIRST_SEEN, "valid.py": VALIDATOR}
    write_tree(tmp_path, files | data_files("tests/1", [4, 7, 7]))
    tools = ("--reference", "right.py", "--validator", "valid.py", "--no-mutants")
    assert (
        testgen("harden", "tests", "wrong.py", *tools, *QUICK, "--save", "new", cwd=tmp_path).returncode == 0
    )
    assert judge("run", "tests", "wrong.py", cwd=tmp_path).returncode == 0
    shutil.copytree(tmp_path / "new", tmp_path / "tests", dirs_exist_ok=True)
    assert judge("run", "tests", "wrong.py", cwd=tmp_path).returncode == 1
    assert judge("run", "tests", "right.py", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("version", [{}, LEGACY], ids=["2025-09", "legacy"])
def test_an_input_that_an_accepted_example_fails_is_not_added(tmp_path, version):
    files = {"submissions/wrong_answer/first.py": FIRST_SEEN, "submissions/accepted/other.py": LARGEST}
    package = built(tmp_path, files | version)
    before = snapshot(package)
    done, found = hardened(package, "--no-mutants", "--reweigh")
    assert [each["solution"] for each in found["disputed"]] == ["accepted/other.py"]
    assert done.returncode == 1 and not found["tests"] and snapshot(package) == before


def test_what_was_skipped_or_barely_tried_is_said(tmp_path):
    files = {
        "submissions/wrong_answer/first.py": FIRST_SEEN,
        "submissions/wrong_answer/caught.py": "print(5)",
        "submissions/wrong_answer/old.cob": "STOP RUN.",
        "submissions/accepted/typo.py": "print(",
    }
    done = testgen("harden", write_package(tmp_path, files=files), "--no-mutants", "--dry-run", *QUICK)
    assert "2 wrong examples: 1 failing already, 1 passing, 1 of them exposed" in done.stdout
    assert "wrong_answer/old.cob" in done.stderr
    assert "did not check the new tests: accepted/typo.py" in done.stderr


def test_a_search_that_cannot_vary_the_tests_is_no_good_news(tmp_path):
    write_tree(tmp_path, {"tests/1.in": "1 2\n", "tests/1.ans": "3\n", "three.py": "print(3)"})
    write_tree(tmp_path, {"sum.py": "print(sum(map(int, input().split())))"})
    args = ("tests", "three.py", "--reference", "sum.py", "--no-mutants", "--dry-run")
    done = testgen("harden", *args, *QUICK, cwd=tmp_path)
    assert "1 program met no more than 1 small input" in done.stderr


def test_the_findings_are_printed_though_they_cannot_be_written(tmp_path):
    package = write_package(tmp_path, files={"submissions/wrong_answer/first.py": FIRST_SEEN})
    write_tree(package, {"generators/plan.yaml": PLAN.replace('"1\\n5"', '"1\\n500"')})
    done, found = hardened(package, "--no-mutants", "--reweigh")
    assert done.returncode and "secret/1" in done.stderr
    assert found["tests"] and found["diff"] and not found["written"]


def test_a_class_that_agrees_against_the_reference_casts_doubt_on_it(tmp_path):
    package = built(tmp_path, {"submissions/accepted/mode.py": LARGEST})
    write_tree(tmp_path, {f"class/{name}.py": SOLUTION for name in ("ann", "bob", "cat", "dan", "eve")})
    _, found = hardened(package, tmp_path / "class", "--no-mutants", "--dry-run")
    assert any("5 of the 5 given programs" in notice for notice in found["notices"])


def test_an_endless_loop_is_caught(tmp_path):
    loops = {"submissions/time_limit_exceeded/loops.py": SOLUTION + "while items == [8, 8, 3]:\n    pass\n"}
    done, found = hardened(
        write_package(tmp_path, files=loops), "--no-mutants", "--dry-run", "--time-limit", "0.4"
    )
    (program,) = found["programs"]
    assert (program["verdict"], program["input"]) == ("TLE", "3\n8 8 3\n")
    assert program["caught_by"] and done.returncode == 0


def test_a_right_program_that_is_filed_as_wrong_is_named(tmp_path):
    package = write_package(tmp_path, files={"submissions/wrong_answer/right.py": SOLUTION})
    done = testgen("harden", package, "--no-mutants", "--seconds", "1", "--out", tmp_path / "out")
    assert "right.py still passes: it is meant to fail, but no input was found" in done.stdout
    assert done.returncode == 1 and "nothing was written to" in done.stderr


@pytest.mark.parametrize(
    ("files", "args", "cause"),
    [
        ({"input_validators/validate.py": None}, (), "has no input validator"),
        ({"a.py": SOLUTION}, ("--reference", "a.py"), "not --reference"),
        ({"a.py": "print(5)"}, ("--reference", "a.py", "--dry-run"), "a.py itself gets WA on sample/1"),
        ({"generators/plan.yaml": None, "submissions/accepted/mode.py": None}, (), "--reference R"),
        ({"generators/lists.py": "print(0)"}, (), "is invalid"),
        ({"a.py": "print("}, ("a.py",), "a.py does not compile:\n"),
        ({"a.py": SOLUTION}, ("a.py", "--group", "1"), "the groups whose tests count are secret\n"),
        ({}, ("--no-mutants",), "no mutant and no wrong example to catch"),
        (
            {"submissions/wrong_answer/a.cob": "x"},
            ("--no-mutants",),
            "cannot run it: submissions/wrong_answer/a.cob",
        ),
        ({}, ("nobody.py",), "nobody.py"),
        ({}, ("statement",), "no submission found"),
        ({}, ("--save", "problem.yaml"), "must be a folder"),
    ],
)
def test_what_could_give_wrong_tests_is_refused(tmp_path, files, args, cause):
    done = testgen("harden", ".", *args, cwd=write_package(tmp_path, files=files))
    assert done.returncode == 2 and cause in done.stderr, done.stderr
