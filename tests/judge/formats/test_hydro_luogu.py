import pytest

from judge.base.blob import Blob
from judge.base.errors import PackageError
from judge.checkers import compare
from judge.model import Checker, Limits, Verdict
from tests.judge.formats.packages import graded, pairs, read, score, skipped

DATA = pairs(*"123456", answer="out")


def cases(*numbers, **keys):
    return [{"input": f"{number}.in", "output": f"{number}.out", **keys} for number in numbers]


def test_subtasks_with_their_types_dependencies_and_limits(tmp_path):
    subtasks = [
        {"id": 3, "type": "max", "if": [1], "cases": cases(5, 6, memory="1g")},
        {"id": 1, "score": 20, "time": "500ms", "cases": cases(1, 2)},
        {"id": 2, "score": 35, "type": "sum", "cases": cases(3, 4, time=250)},
    ]
    problem = read(tmp_path, {**DATA, "config.yaml": {"time": "2s", "memory": "64m", "subtasks": subtasks}})
    assert [case.max_score for case in problem.cases] == [20, 20, 17, 18, 45, 45]
    assert [case.limits for case in problem.cases[::2]] == [
        Limits(0.5, 64, 32),
        Limits(0.25, 64, 32),
        Limits(2, 1024, 32),
    ]
    assert score(problem) == score(problem, "subtask3/5") == 100
    assert score(problem, "subtask2/3") == 83
    assert (score(problem, "subtask1/2"), skipped(problem, "subtask1/2")) == (
        35,
        ["subtask3/5", "subtask3/6"],
    )


@pytest.mark.parametrize(
    ("files", "maxima"),
    [
        (pairs("a1", "a2", "a10", answer="out"), {"subtask1/a1": 33, "subtask1/a2": 33, "subtask1/a10": 34}),
        (pairs("a1-1", "a1-2", "a2-1"), {"subtask1/a1-1": 50, "subtask1/a1-2": 50, "subtask2/a2-1": 50}),
        ({"input/input1.txt": "", "output/output1.txt": ""}, {"subtask1/input1": 100}),
        ({"a.in1": "", "a.ou1": ""}, {"subtask1/a.in1": 100}),
    ],
)
def test_an_exported_problem_finds_its_cases_by_name(tmp_path, files, maxima):
    export = {"problem.yaml": {"title": "求和", "pid": "P1"}, "problem_zh.md": ""}
    problem = read(tmp_path, export | {f"testdata/{name}": text for name, text in files.items()})
    assert (problem.format, problem.title, list(problem.statements)) == ("hydro", "求和", ["zh"])
    assert {case.name: case.max_score for case in problem.cases} == maxima


@pytest.mark.parametrize(
    ("output", "default", "strict"),
    [
        (b"a b\r\nc", True, True),
        (b"a b \t\nc\n\n\n", True, False),
        (b"a  b\nc\n", False, False),
        (b"a b\n\nc\n", False, False),
        (b"a b\nc\n \n", False, False),
    ],
)
def test_hydros_comparisons(output, default, strict):
    for name, expected in (("hydro:default", default), ("hydro:strict", strict)):
        assert (compare(Checker(name), Blob(b"a b\nc\n"), Blob(output)).verdict is Verdict.AC) is expected


def test_file_io_and_extra_files(tmp_path, sandbox):
    config = {"filename": "task", "user_extra_files": ["nothing.txt"], "cases": cases(1), "langs": ["py.py3"]}
    problem = read(tmp_path, {**DATA, "nothing.txt": "", "config.yml": config})
    source = "open('task.out', 'w').write(open('task.in').read() + open('nothing.txt').read())"
    assert graded(problem, source, sandbox).score == 100


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"type": "objective", "answers": {}}, "type objective"),
        ({"multi_pass": 2}, "multi_pass"),
        ({"time_limit_rate": {"py": 2}}, "time_limit_rate"),
        ({"user_extra_files": ["compile.sh"]}, "compile.sh"),
        ({"checker_type": "testlib", "checker": "ncmp"}, "come with Hydro .ncmp"),
        ({"checker_type": "testlib", "checker": "c.cc"}, "includes testlib.h, which is not beside it"),
        ({"checker_type": "testlib", "checker": "env.py"}, "reads `HYDRO_TIME_USAGE`"),
        ({"checker_type": "testlib"}, "no checker is given"),
        ({"time": "soon"}, "time: `soon` is not a limit"),
        ({"subtasks": [{"if": [2], "cases": cases(1)}]}, "not an earlier one"),
        ({"cases": [{"input": "../1.in"}]}, "leads outside"),
    ],
)
def test_what_is_broken_or_unsupported_is_named(tmp_path, config, cause):
    files = {"c.cc": "#include <testlib.h>", "env.py": "os.environ['HYDRO_TIME_USAGE']"}
    with pytest.raises(PackageError, match=cause):
        read(tmp_path, {**DATA, **files, "config.yaml": config})


def test_luogu_sets_limits_and_scores_by_file_name(tmp_path):
    config = {"1.in": {"timeLimit": 1500, "memoryLimit": 256000, "score": 70}, "2.out": {"score": 30}}
    problem = read(tmp_path, {**pairs("1", "2", answer="out"), "config.yml": config})
    assert [case.limits for case in problem.cases] == [Limits(1.5, 250), Limits(1, 128)]
    assert (problem.format, score(problem, "2"), problem.notices) == ("luogu", 70, ())


@pytest.mark.parametrize(
    ("scores", "expected", "way"), [((40, 40, 60), 60, "worst"), ((20, 20, 60), 80, "sum")]
)
def test_luogus_subtasks_score_in_the_way_that_makes_100(tmp_path, scores, expected, way):
    config = {f"{n + 1}.in": {"score": points, "subtaskId": 1 + n // 2} for n, points in enumerate(scores)}
    problem = read(tmp_path, {**pairs(*"123", answer="out"), "config.yml": config})
    assert (score(problem), score(problem, "1")) == (100, expected)
    assert way in problem.notices[0]


@pytest.mark.parametrize(
    ("scores", "expected", "way"),
    [((40, 40, 60, 60), 60, "each scores as"), ((20, 20, 60, 60), 80, "each but")],
)
def test_luogus_subtask_0_is_a_bundle_too_if_that_makes_100(tmp_path, scores, expected, way):
    config = {f"{n + 1}.in": {"score": points, "subtaskId": n // 2} for n, points in enumerate(scores)}
    problem = read(tmp_path, {**pairs(*"1234", answer="out"), "config.yml": config})
    assert (score(problem), score(problem, "1")) == (100, expected)
    assert way in problem.notices[0]


def test_luogu_says_what_a_test_without_a_score_gets(tmp_path):
    problem = read(tmp_path, {**pairs(*"12", answer="out"), "config.yml": {"1.in": {"score": 70}}})
    assert problem.notices == ("config.yml has no score for 1 test: each gets 100/2",)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"config.yml": {"9.in": {}}}, "9.in is not a file"),
        ({"interactive_lib.cpp": ""}, "interactive libraries"),
    ],
)
def test_luogu_refusals(tmp_path, files, cause):
    with pytest.raises(PackageError, match=cause):
        read(tmp_path, {**DATA, "config.yml": "", **files})
