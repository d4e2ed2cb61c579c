import re
import shutil

import pytest
import yaml

from judge.grading.opening import open_problem
from judge.model import Verdict
from testgen.mutate.killing import Fate
from testgen.mutate.measure import measure
from tests.support import testgen, write_tree
from tests.testgen.commonest_number import FIRST_SEEN, LEGACY, SOLUTION, data_files, write_package

STRONG = ([4, 7, 7], [10, 2, 5])


def measured(package, sandbox):
    return measure(open_problem(package, sandbox), sandbox, rounds=20, jobs=2)


def outcome_with(strength, text):
    return next(each for each in strength.outcomes if f"\n+{text}\n" in f"{each.subject.diff}\n")


@pytest.mark.slow
def test_offered_tests_kill_the_survivors(tmp_path):
    package = write_package(tmp_path, files={"submissions/wrong_answer/first.py": FIRST_SEEN})
    weak = testgen("mutate", package, "--rounds", "20", "--out", tmp_path / "offered")
    assert weak.returncode == 1
    assert "+print(min(items, key=lambda item: (-items.count(item),)))" in weak.stdout
    assert "wrong_answer/first.py (WA on mutant-" in weak.stdout
    assert re.search(r"secret/1 +[1-9]", weak.stdout)

    offered = {path.read_text() for path in (tmp_path / "offered").glob("*.in")}
    for_the_plan = yaml.safe_load("\n".join(re.findall("for the plan: (.*)", weak.stdout)))
    assert "2\n1 0\n" in offered
    assert {entry["input"] for entry in for_the_plan.values()} == offered

    shutil.copytree(tmp_path / "offered", package / "data/secret", dirs_exist_ok=True)
    mended = testgen("mutate", package, "--rounds", "20")
    assert mended.returncode == 0 and "0 survived" in mended.stdout


@pytest.mark.slow
def test_equivalent_slow_and_endless_mutants_are_not_killed(tmp_path, sandbox):
    extra = "items.sort()\nwhile items:\n    items.pop()\n"
    files = {"submissions/accepted/mode.py": SOLUTION + extra}
    strength = measured(write_package(tmp_path, STRONG, files), sandbox)
    assert outcome_with(strength, "pass\n while items:").fate is Fate.EQUIVALENT
    assert outcome_with(strength, "pass\n while items:").tried > 10
    assert outcome_with(strength, "    pass").fate is Fate.SLOW
    assert {each.failure.result.verdict for each in strength.having(Fate.KILLED)} == {Verdict.WA, Verdict.RE}
    assert not strength.falls_short


@pytest.mark.slow
def test_a_sample_kills_only_where_it_costs_something(tmp_path, sandbox):
    files = {**data_files("data/sample/1", [9, 2]), "submissions/wrong_answer/first.py": FIRST_SEEN}
    package = write_package(tmp_path, files=files)
    assert measured(package, sandbox).outcomes[-1].fate is Fate.SURVIVED
    config = package / "problem.yaml"
    config.write_text(config.read_text().replace("scoring", "pass-fail"))
    assert measured(package, sandbox).outcomes[-1].failure.case.name == "sample/1"


@pytest.mark.slow
def test_varied_tests_reach_what_the_generator_never_makes(tmp_path, sandbox):
    files = {"submissions/wrong_answer/unsigned.py": SOLUTION.replace("int(word)", "abs(int(word))")}
    problem = open_problem(write_package(tmp_path, STRONG, files), sandbox)
    outcome = measure(problem, sandbox, rounds=120, jobs=2).outcomes[-1]
    assert outcome.fate is Fate.SURVIVED and b"-1" in outcome.failure.case.input.read()


@pytest.mark.slow
@pytest.mark.parametrize("version", [{}, LEGACY], ids=["2025-09", "legacy"])
def test_wrong_submission_that_passes_everything_fails_the_data(tmp_path, version):
    files = {"submissions/wrong_answer/right.py": SOLUTION, "submissions/time_limit_exceeded/x.py": SOLUTION}
    files |= {"submissions/wrong_answer/typo.py": "print(", "submissions/wrong_answer/old.cob": "STOP RUN."}
    done = testgen("mutate", write_package(tmp_path, STRONG, files | version), "--rounds", "4")
    assert "typo.py was left out: it does not compile" in done.stderr and "old.cob" in done.stderr
    assert "to lose points: time_limit_exceeded/x.py" in done.stderr
    assert done.returncode == 1 and "and 1 wrong submission\n" in done.stdout
    assert "wrong_answer/right.py is meant to be wrong, but passes every test" in done.stdout


@pytest.mark.slow
def test_tests_too_large_for_the_solution_kill_no_mutant(tmp_path, sandbox):
    slow = SOLUTION + "while len(items) > 3:  # pragma: no mutate\n    pass\n"
    files = {"submissions/accepted/mode.py": slow, "generators/plan.yaml": None}
    problem = open_problem(write_package(tmp_path, (*STRONG, [1, 2, 3, 4]), files), sandbox)
    strength = measure(problem, sandbox, rounds=1, jobs=2)
    assert strength.too_large == ("secret/3",)
    assert {each.failure.case.name for each in strength.having(Fate.KILLED)} == {"secret/1", "secret/2"}


@pytest.mark.slow
def test_plain_folder_and_a_solution_of_several_files(tmp_path):
    files = {
        **data_files("tests/1", [4, 7, 7]),
        "solution/__main__.py": "import mode\n",
        "solution/mode.py": SOLUTION,
        "solution/unused.py": "print(1 + 2)\n",
    }
    done = testgen(
        "mutate", "tests", "--solution", "solution", "--rounds", "30", cwd=write_tree(tmp_path, files)
    )
    assert "mode.py:3: element dropped" in done.stdout and "unused.py" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("files", "args", "status", "cause"),
    [
        ({"data/secret/2.ans": "4\n"}, (), 1, "mode.py itself gets WA on secret/2"),
        ({"a.cpp": "int main() {}"}, ("--solution", "a.cpp"), 1, "a.cpp itself gets WA"),
        ({"generators/plan.yaml": None, "submissions/accepted/mode.py": None}, (), 2, "--solution FILE"),
    ],
)
def test_what_cannot_be_measured_is_refused(tmp_path, files, args, status, cause):
    done = testgen("mutate", ".", *args, cwd=write_package(tmp_path, files=files))
    assert done.returncode == status and cause in done.stderr, done.stderr
