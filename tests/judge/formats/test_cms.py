"""CMS's Italian format."""

import shutil
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge import grade, load_outputs
from judge.base.blob import Blob
from judge.base.errors import PackageError
from judge.checkers import compare
from judge.checkers.validators import ValidatorRunner
from judge.formats import read_problem
from judge.languages import make_program
from judge.model import Checker, Communication, FileIo, GraderNames, Verdict
from tests.support import testgen, write_tree

LIMITS = "name: twice\ntime_limit: 2.5\nmemory_limit: 128\n"
STDIO = LIMITS + "infile: ''\noutfile: ''\n"
GEN = "# n\n#ST: 0\n#COPY: statement/example.txt\n\n# ST: 30\n1  # small\n#ST:70\n2\n3\n"
TESTS = {
    **{f"input/input{n}.txt": f"{n}\n" for n in range(4)},
    **{f"output/output{n}.txt": f"{2 * n}\n" for n in range(4)},
}
CHECKER = """import sys
right, got = (int(open(name).read()) for name in sys.argv[2:])
print({0: 1.0, 1: 0.5}.get(got - right, 0.0))
"""
EXPLICIT = STDIO + "n_input: 4\nscore_type: {}\nscore_type_parameters: {}\n"


def task(folder, settings=STDIO, more=(), gen=GEN):
    files = {**TESTS, "task.yaml": settings, "gen/GEN": gen, **dict(more)}
    return read_problem(write_tree(folder, {name: text for name, text in files.items() if text is not None}))


def off_by_one_on(*numbers):
    return make_program("a.py", f"n = int(input())\nprint(2 * n + (n in {numbers}))".encode())


@pytest.mark.parametrize(("wrong", "score"), [((), 100), ((0,), 100), ((1,), 70), ((3,), 30), ((1, 2), 0)])
def test_gen_makes_subtasks(tmp_path, sandbox, wrong, score):
    problem = task(tmp_path, STDIO + "public_testcases: all\ntoken_mode: infinite\nscore_mode: max\n")
    assert (problem.format, problem.notices, problem.macro) == ("cms", (), "EVAL")
    assert not any(case.public for case in problem.cases)
    assert grade(problem, off_by_one_on(*wrong), sandbox).score == score


@pytest.mark.parametrize(
    ("settings", "gen", "score", "maximum"),
    [
        (STDIO + "n_input: 4\n", None, 75, 100),
        (
            STDIO + "total_value: '10'\nn_input: '4'\nscore_precision: 1\n",
            "0\n1\n2\n3\n",
            Fraction(15, 2),
            10,
        ),
        (EXPLICIT.format("Sum", 5), GEN, 15, 20),
        (EXPLICIT.format("GroupMin", "[[10, 1], [20, 2], [40, 1]]"), GEN, 50, 70),
        (EXPLICIT.format("GroupMul", "[[10, '00[02]'], [20, '0'], [5, '.*3']]"), None, 15, 35),
        (EXPLICIT.format("GroupThreshold", "[[1, ['000', '003'], 1], [2, ['001', '002'], 1]]"), None, 1, 3),
        (
            EXPLICIT.format("GroupMin", "[{max_score: 7, testcases: 2}, {max_score: 8, testcases: 2}]"),
            None,
            8,
            15,
        ),
    ],
)
def test_score_types(tmp_path, sandbox, settings, gen, score, maximum):
    problem = task(tmp_path, settings, gen=gen)
    report = grade(problem, off_by_one_on(1), sandbox)
    assert (report.score, report.max_score, problem.notices) == (score, maximum, ())


@pytest.mark.parametrize(
    "files",
    [
        {"check/checker.py": CHECKER, "check/checker": b"\x7fELF"},
        {"cor/correttore.py": CHECKER},
        {"check/checker": "#!/usr/bin/env python3\n" + CHECKER},
    ],
)
def test_a_subtask_scores_its_least_share(tmp_path, sandbox, files):
    assert grade(task(tmp_path, more=files), off_by_one_on(3), sandbox).score == 65


def test_italian_keys_in_the_old_place(tmp_path):
    settings = "nome_breve: twice\nnome: Il doppio\ntimeout: '3'\nmemlimit: 64\nrisultati: 0,1\n"
    write_tree(tmp_path, {"contest.yaml": "problemi: [twice]\n", "twice.yaml": settings})
    problem = task(tmp_path / "twice", None, {"testo/testo.pdf": "", "testo/english.tex": ""})
    assert (problem.title, problem.limits.cpu_seconds, problem.limits.memory_mib) == ("Il doppio", 3, 64)
    assert {code: path.name for code, path in problem.statements.items()} == {
        "it": "testo.pdf",
        "en": "english.tex",
    }
    with pytest.raises(PackageError, match=r"a CMS contest .* folders: twice$"):
        read_problem(tmp_path)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("", FileIo(("input.txt",), "output.txt")),
        ("infile: ''\n", FileIo((), "output.txt")),
        ("infile: a.in\noutfile: ''\n", FileIo(("a.in",), None)),
    ],
)
def test_files_are_the_default(tmp_path, keys, expected):
    assert task(tmp_path, LIMITS + keys).file_io == expected


def test_a_zip_with_a_grader(tmp_path, sandbox):
    files = {
        "sol/grader.py": "import twice\nprint(twice.twice(int(input())))\n",
        "sol/grader.cpp": "",
        "sol/twice.h": "",
        "sol/soluzione.py": "def twice(n):\n    return 2 * n\n",
        "sol/square.py": "def twice(n):\n    return n * n\n",
        "sol/template.py": "",
        "att/grader.py": "# a sample\n",
    }
    task(tmp_path / "t", more=files)
    problem = read_problem(tmp_path / shutil.make_archive(tmp_path / "t", "zip", tmp_path, "t"))
    assert {key: set(files) for key, files in problem.included.items()} == {
        **{key: {"grader.cpp", "twice.h"} for key in ("cpp", "cpp20")},
        **{key: {"grader.py"} for key in ("python3", "pypy3")},
    }
    assert problem.materials.attachments["grader.py"].read() == b"# a sample\n"
    scores = {each.name: grade(problem, each.program, sandbox).score for each in problem.materials.examples}
    assert scores == {"accepted/soluzione.py": 100, "other/square.py": 0}


@pytest.mark.parametrize(
    ("keys", "stub", "processes", "uses_fifos"),
    [
        ("", None, 1, False),
        ("num_processes: 2\n", "", 2, True),
        ("user_io: std_io\n", "", 1, False),
        ("user_io: fifo_io\n", None, 1, True),
    ],
)
def test_a_manager_makes_a_communication_task(tmp_path, keys, stub, processes, uses_fifos):
    problem = task(tmp_path, LIMITS + keys, {"check/manager.py": "", "sol/stub.py": stub})
    assert problem.task == Communication(problem.task.manager, processes, uses_fifos)
    assert (problem.file_io, problem.grader) == (None, None if stub is None else GraderNames("stub", "twice"))


def test_output_only(tmp_path, sandbox):
    problem = task(tmp_path / "t", "name: twice\noutput_only: True\n")
    write_tree(tmp_path / "s", {"output_001.txt": " 2", "output_002.txt": "4\n"})
    assert (grade(problem, load_outputs(tmp_path / "s"), sandbox).score, problem.notices) == (30, ())
    assert problem.materials.attachments["input_003.txt"].read() == b"3\n"


@pytest.mark.parametrize(
    ("settings", "files", "words"),
    [
        (STDIO, {"check/checker": b"\x7fELF"}, "check/checker: judgebox runs no ready-made programs"),
        (STDIO, {"cor/manager": b"\x7fELF"}, "cor/manager: judgebox runs no ready-made programs"),
        (STDIO, {"check/checker.c": "", "check/checker.py": ""}, "keep one"),
        (STDIO, {"check/checker.hs": ""}, "cannot tell its language"),
        (STDIO, {"check/controller.cpp": ""}, "tasks with a controller"),
        (STDIO, {"sol/grader.hs": ""}, "a grader in this language"),
        (STDIO.replace("twice", "../a"), {"sol/grader.c": ""}, "cannot be its name"),
        (STDIO, {"gen/GEN": GEN.replace("70", "60")}, "add up to 90"),
        (STDIO, {"gen/GEN": "0\n" + GEN}, "line 3: there are tests before"),
        (STDIO, {"gen/GEN": GEN.replace("70", "7.5")}, "a whole number"),
        (STDIO, {"gen/GEN": GEN + "4 #ST: 0\n"}, "alone on its line"),
        (STDIO, {"gen/GEN": GEN + "#ST: 0\n"}, "subtask 4 has no tests"),
        (STDIO, {"gen/GEN": GEN + "#STDEP: a\n"}, "#STDEP"),
        (STDIO, {"gen/GEN": None, "gen/cases.gen": ""}, "run task-maker first"),
        (STDIO, {"gen/GEN": ""}, "has no tests"),
        (STDIO, {"output/output2.txt": None}, "output/output2.txt"),
        (STDIO + "n_input: 5\n", {}, "n_input is 5, but gen/GEN has 4 tests"),
        (STDIO.replace("2.5", "'0'"), {}, "time_limit: 0.0 is less than"),
        (STDIO.replace("2.5", "1s"), {}, "time_limit: '1s'"),
        (STDIO + "n_input: '4.5'\n", {}, "n_input: must be"),
        (STDIO + "time_limt: 5\n", {}, "did you mean `time_limit`"),
        (STDIO + "task_type: TwoSteps\n", {}, "unknown key `task_type`"),
        (STDIO + "output_only_testcases: '0,1'\n", {}, "both a program and outputs"),
        (STDIO + "user_io: pipes\n", {}, "user_io"),
        (LIMITS + "infile: ../a\n", {}, "not a plain file name"),
        (EXPLICIT.format("Relative", 1), {}, "the score type `Relative`"),
        (EXPLICIT.format("Sum", "[[1, 4]]"), {}, "the points of one test"),
        (EXPLICIT.format("GroupMin", "[[1, 5]]"), {}, "more tests than the 4"),
        (EXPLICIT.format("GroupMin", "[[1, 2], [1, '0']]"), {}, "must all give"),
        (EXPLICIT.format("GroupMin", "[[1, '(']]"), {}, "not a regular expression"),
        (EXPLICIT.format("GroupMin", "[[1, ['1']]]"), {}, "no test `1`"),
        (EXPLICIT.format("GroupThreshold", "[[1, 4]]"), {}, "needs a threshold"),
        (
            EXPLICIT.format("GroupThreshold", "[[1, 4, 2]]"),
            {"check/checker.py": ""},
            "GroupThreshold in a task",
        ),
    ],
)
def test_what_cannot_be_judged_as_in_cms_is_refused(tmp_path, settings, files, words):
    with pytest.raises(PackageError, match=words):
        task(tmp_path, settings, files)


@pytest.mark.parametrize(
    ("settings", "files", "words"),
    [
        ("name: a\nmemory_limit: 64\n", {}, "no `time_limit`"),
        (STDIO + "score_type: Sum\n", {}, "its score type is not used"),
        (STDIO + "total_value: 50\n", {}, "`total_value` is not used"),
        (STDIO + "total_value: 10\n", {"gen/GEN": "0\n1\n2\n3\n"}, "CMS rounds the total to a whole number"),
        (EXPLICIT.format("GroupMin", "[[0.25, 4]]") + "score_precision: 1\n", {}, "to one decimal"),
        (STDIO, {"check/checker.py": ""}, "CMS rounds a total with partial scores"),
        (STDIO + "score_precision: 2\nauthor: me\n", {"check/checker.py": ""}, "`author` is not used"),
        (STDIO, {"input/input4.txt": ""}, "none from input/input4.txt on"),
        (STDIO, {"check/correttore.cpp": ""}, "check/correttore.cpp is not used"),
        (STDIO, {"sol/stub.cpp": ""}, "sol/stub.cpp is not used"),
        (EXPLICIT.format("GroupMin", "[[1, 3]]"), {}, "test 003 is in no subtask"),
    ],
)
def test_what_is_not_used_gets_a_notice(tmp_path, settings, files, words):
    (notice,) = task(tmp_path, settings, files).notices
    assert words in notice


@pytest.mark.parametrize(
    "files",
    [
        {"task.yaml": "name: homework\ntime_limit: 1\n"},
        {"task.yaml": "[", "contest.yaml": ""},
        {"task.yaml": STDIO + "n_input: 4\n", "judgebox.yaml": "version: 1\n"},
        {"input/task.yaml": "steps: []\n"},
    ],
)
def test_another_tools_task_yaml_leaves_a_folder_plain(tmp_path, files):
    problem = read_problem(write_tree(tmp_path, TESTS | files))
    assert (problem.format, len(problem.cases)) == ("plain", 4)


TEXTS = st.lists(st.sampled_from([b"a", b"B", b"\xa0", b" ", b"\t", b"\r", b"\v", b"\f", b"\n"]), max_size=6)


@given(TEXTS.map(b"".join), TEXTS.map(b"".join), TEXTS.map(b"".join), TEXTS.map(b"".join))
def test_white_diff_compares_the_words_of_each_line(start, one, other, end):
    answer, output = start + one + end, start + other + end
    first, second = ([line.split() for line in text.rstrip().split(b"\n")] for text in (answer, output))
    judgement = compare(Checker("cms:white-diff"), Blob(answer), Blob(output))
    assert (judgement.verdict is Verdict.AC) == (first == second)


UNBUILT = {
    "task.yaml": STDIO,
    "gen/GEN": GEN,
    "gen/generatore.py": "import sys\nprint(sys.argv[1])\n",
    "gen/valida.py": "import sys\nfrom limiti import MOST\n"
    "exit(int(open(sys.argv[1]).read()) > MOST[int(sys.argv[2]) - 1])\n",
    "gen/limiti.py": "MOST = [7, 1, 3]\n",
    "statement/example.txt": "7\n",
    "sol/soluzione.py": "print(2 * int(input()))\n",
}


def test_missing_tests_are_left_to_import(tmp_path):
    write_tree(tmp_path, UNBUILT)
    (tmp_path / "att").mkdir()
    (tmp_path / "att/input.txt").symlink_to("../input/input0.txt")
    with pytest.raises(PackageError, match="4 tests must be generated first; run `testgen import"):
        read_problem(tmp_path)
    problem = read_problem(tmp_path, unbuilt=True)
    assert (problem.cases[0].input.read(), problem.materials.attachments) == (b"7\n", {})
    assert {name: recipe.args for name, recipe in problem.materials.recipes.items()} == {
        "secret/subtask2/001": ("1",),
        "secret/subtask3/002": ("2",),
        "secret/subtask3/003": ("3",),
    }


@pytest.mark.parametrize(
    "files",
    [
        {"gen/generatore.py": "#!/usr/bin/env python2\nprint 1\n"},
        {"gen/generatore.py": "#!/usr/bin/env python\nprint 'a'\n"},
        {"gen/GEN": GEN.replace("#COPY: ", "")},
    ],
)
def test_a_generator_that_cannot_run_here_is_left_to_cms(tmp_path, files):
    write_tree(tmp_path, UNBUILT | files)
    with pytest.raises(PackageError, match="make the tests with cmsMake"):
        read_problem(tmp_path, unbuilt=True)


def test_the_validator_is_told_the_file_and_the_subtask(tmp_path, sandbox):
    problem = task(tmp_path, more=UNBUILT | {"gen/limiti.py": "MOST = [0, 0, 2]\n"})
    runner = ValidatorRunner(problem.materials.input_validators, sandbox)
    assert [runner.complaint(case) is None for case in problem.cases] == [True, False, True, False]


def test_import_builds_the_task(tmp_path, sandbox):
    done = testgen("import", write_tree(tmp_path / "t", UNBUILT), "--out", tmp_path / "built")
    assert done.returncode == 0, done.stderr
    problem = read_problem(tmp_path / "built")
    assert [int(case.answer.read()) for case in problem.cases] == [14, 2, 4, 6]
    assert grade(problem, off_by_one_on(1), sandbox).score == 70
