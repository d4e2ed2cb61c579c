import json
import re

import pytest

from tests.support import ROOT, require, testgen, write_tree
from tests.testgen.commonest_number import (
    FIRST_SEEN,
    GENERATOR,
    SOLUTION,
    VALIDATOR,
    data_files,
    write_package,
)

LOOSE = ("--generator", "gen.py", "--reference", "right.py")


@pytest.fixture
def stress(tmp_path):
    write_package(tmp_path)
    write_tree(tmp_path, {"right.py": SOLUTION, "wrong.py": FIRST_SEEN, "gen.py": GENERATOR})
    return lambda *args: testgen("stress", *args, cwd=tmp_path)


def failing(folder):
    return [(folder / f"failing.{extension}").read_text() for extension in ("in", "ans", "out")]


def test_failure_is_found_shrunk_written_and_explained(stress, tmp_path):
    done = stress("mode", "--seed", "1", "wrong.py", "--out", "new/folder")
    assert done.returncode == 1
    assert failing(tmp_path / "new/folder") == ["2\n1 0\n", "0\n", "1\n"]
    assert done.stdout.startswith("seed 1\nWA in round ")
    assert "to 6 bytes):\n    2\n    1 0\n" in done.stdout
    assert "line 1" in done.stdout


@pytest.mark.slow
def test_printed_seed_repeats_the_run_whatever_the_jobs(stress):
    first = stress("mode", "wrong.py", "-j", "4")
    seed = first.stdout.split()[1]
    assert first.returncode == 1
    assert stress("mode", "wrong.py", "-j", "1", "--seed", seed).stdout == first.stdout


@pytest.mark.slow
def test_right_solution_passes_and_nothing_is_written(stress, tmp_path):
    done = stress("mode", "right.py", "--rounds", "12")
    assert done.returncode == 0
    assert "no failure in 12 rounds" in done.stdout
    assert not list(tmp_path.glob("failing.*"))


@pytest.mark.slow
def test_shrinking_keeps_the_kind_of_crash(stress, tmp_path):
    crashes = "assert len(items) > 1\nif len(items) > 2:\n    print({}[0])\n"
    write_tree(tmp_path, {"crash.py": SOLUTION + crashes})
    done = stress("mode", "crash.py", "--seed", "1")
    assert "RE in round 1" in done.stdout and "KeyError" in done.stdout
    assert failing(tmp_path)[0] == "3\n0 0 0\n"


@pytest.mark.slow
def test_endless_loop_is_reported(stress, tmp_path):
    write_tree(tmp_path, {"loop.py": "while True:\n    pass\n"})
    done = stress("mode", "loop.py", "--time-limit", "0.2", "--shrink-seconds", "0.5")
    assert done.returncode == 1 and "TLE in round 1" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("wanted", ["secret/big", "big", "b*", "typed.txt"])
def test_from_shrinks_a_test_or_a_file(stress, tmp_path, wanted):
    write_tree(tmp_path, data_files("mode/data/secret/big", list(range(99, -99, -1))))
    write_tree(tmp_path, {"typed.txt": "\ufeff3 \r\n9 8 7\r\n\r\n"})
    done = stress("mode", "wrong.py", "--from", wanted)
    assert done.returncode == 1
    assert failing(tmp_path)[0] == "2\n1 0\n"


def test_from_a_test_that_passes(stress):
    done = stress("mode", "wrong.py", "--from", "secret/2")
    assert (done.returncode, done.stdout) == (
        0,
        "the solution passes secret/2, so there is nothing to shrink\n",
    )


@pytest.mark.slow
def test_without_a_package_the_generators_habits_are_kept(stress, tmp_path):
    done = stress(*LOOSE, "wrong.py", "--seed", "1")
    assert done.returncode == 1 and "no validator" in done.stderr
    assert failing(tmp_path)[0] == "2\n2 1\n"  # the generator never gives 0


@pytest.mark.slow
def test_cpp_programs_with_a_validator(stress, tmp_path):
    require("g++")
    files = {
        "gen.cpp": "#include <cstdio>\n#include <cstdlib>\nint main(int, char** v) { srand(atoi(v[2]));"
        ' printf("%s\\n%d %d\\n", v[1], rand() % 90, rand() % 90); }',
        "sum.cpp": '#include <cstdio>\nint main() { int n, x; signed char s = 0; scanf("%d", &n);'
        ' while (n--) scanf("%d", &x), s += x; printf("%d\\n", s); }',
        "sum.py": "input()\nprint(sum(map(int, input().split())))\n",
        "check.py": VALIDATOR.replace("exit(42)", "exit(0)"),
    }
    write_tree(tmp_path, files)
    tools = ("--generator", "gen.cpp", "--reference", "sum.py", "--validator", "check.py")
    done = stress(*tools, "--generator-args", "2 {seed}", "sum.cpp")
    assert done.returncode == 1 and "no validator" not in done.stderr
    assert failing(tmp_path)[1:] == ["128\n", "-128\n"]


@pytest.mark.slow
def test_package_without_a_plan_varies_its_tests(stress, tmp_path):
    (tmp_path / "mode/generators/plan.yaml").unlink()
    done = stress("mode", "wrong.py", "--seed", "1")
    assert done.returncode == 1 and "variations" in done.stderr
    assert failing(tmp_path)[0] == "2\n1 0\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("generator", "note"),
    [
        ("print('1\\n5')", "does the generator use its seed"),
        ("import os\nprint(1)\nprint(int.from_bytes(os.urandom(9), 'big'))", "cannot repeat"),
    ],
)
def test_generator_that_ignores_its_seed_is_pointed_out(stress, tmp_path, generator, note):
    write_tree(tmp_path, {"gen.py": generator})
    assert note in stress(*LOOSE, "right.py", "--rounds", "3").stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "args", "status", "cause"),
    [
        ({}, ("wrong.py",), 2, "give PROBLEM and SOLUTION"),
        ({}, ("mode", "missing.py"), 2, "missing.py"),
        (data_files("plain/1", [5]), ("plain", "wrong.py"), 2, "--reference R"),
        ({}, ("mode", "wrong.py", "--out", "gen.py"), 2, "gen.py: --out must be a folder"),
        ({}, ("mode", "wrong.py", "--from", "nothing"), 2, "no such test"),
        ({"bad.in": "2\n1\n"}, ("mode", "wrong.py", "--from", "bad.in"), 2, "bad.in is invalid: validate"),
        ({"mode/generators/lists.py": "print(0)"}, ("mode", "wrong.py"), 2, "lists.py .* is invalid"),
        ({"gen.py": "1 / 0"}, (*LOOSE, "wrong.py"), 2, "generator gen.py failed(?s:.*)ZeroDivisionError"),
        ({"right.py": "1 / 0"}, (*LOOSE, "wrong.py"), 2, "right.py failed(?s:.*)ZeroDivisionError"),
        ({"right.py": "def"}, (*LOOSE, "wrong.py"), 2, "right.py"),
        ({"wrong.py": "def"}, ("mode", "wrong.py"), 1, "wrong.py does not compile"),
    ],
)
def test_trouble_is_named_and_never_blamed_on_the_solution(stress, tmp_path, files, args, status, cause):
    write_tree(tmp_path, files)
    done = stress(*args)
    assert done.returncode == status and re.search(cause, done.stderr), done.stderr
    assert not list(tmp_path.glob("failing.*"))


@pytest.mark.slow
def test_escape_sequences_of_an_input_never_reach_the_terminal(stress, tmp_path):
    programs = {
        "gen.py": "print('a\\x1b[2J')",
        "right.py": "print(0)",
        "wrong.py": "print(input().count('\\x1b'))",
    }
    write_tree(tmp_path, programs)
    done = stress(*LOOSE, "wrong.py")
    assert "\\x1b" in done.stdout and "\x1b" not in done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "submission", "limit", "read"),
    [
        ("csp202406c", "wrong_answer/text_before_length.py", 30, str.split),
        ("weightedbpe", "rejected/joined_tie_break.py", 150, json.loads),
    ],
)
def test_tie_break_bugs_of_the_bundled_problems_shrink(stress, tmp_path, problem, submission, limit, read):
    done = stress(problem, ROOT / "problems" / problem / "submissions" / submission, "--seed", "1")
    assert done.returncode == 1
    _, expected, actual = failing(tmp_path)
    assert read(expected) != read(actual)
    assert (tmp_path / "failing.in").stat().st_size <= limit


@pytest.mark.slow
def test_a_dialogue_that_the_reference_loses_too_is_not_held_against_a_solution(stress, tmp_path):
    right = "print(int(input()) - 1)"
    files = {
        "problem.yaml": "problem_format_version: 2025-09\nname: Before\ntype: interactive\n"
        "uuid: 7c1d9a52-3b64-4e08-9f27-d5a0c8e6b143\nlimits: {time_limit: 20}\n",
        "output_validator/talk.py": "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\n"
        "sys.exit(42 if 0 < int(input()) == n - 1 else 43)",
        "input_validators/lax.py": "import sys\nint(input())\nsys.exit(42)",
        "data/secret/1.in": "9\n",
        "data/secret/1.ans": "",
        "submissions/accepted/right.py": right,
    }
    write_tree(tmp_path / "before", files)
    write_tree(tmp_path, {"zero.py": "input()\nprint(0)", "right.py": right, "one.in": "1\n"})
    assert stress("before", "zero.py", "--from", "secret/1").returncode == 1
    assert failing(tmp_path)[0] == "2\n"
    done = stress("before", "right.py", "--from", "one.in")
    assert done.returncode == 2 and "the solution right.py failed" in done.stderr
