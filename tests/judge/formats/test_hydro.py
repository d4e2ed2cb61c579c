"""What Hydro's editor and importers write, and what its judge makes of it."""

import pytest

from judge.base.errors import PackageError
from tests.judge.formats.packages import pairs, read, score, skipped

DATA = pairs(*"123", answer="out")


def cases(*numbers):
    return [{"input": f"{number}.in", "output": f"{number}.out"} for number in numbers]


def hydro(root, files=None, **config):
    return read(root, {**DATA, "config.yaml": config, **(files or {})})


@pytest.mark.parametrize(
    "config",
    [
        {"key": "0123456789abcdef" * 2},
        {"detail": False, "validator": "val.cpp", "score": 100},
        dict.fromkeys(("subtasks", "cases", "langs", "time", "checker_type", "user_extra_files", "type")),
        {"checker": "", "checker_type": "", "filename": "", "subtasks": []},
        {"subtasks": [{"score": 100, "if": None, "cases": cases(1)}, {"score": 0, "cases": []}]},
    ],
)
def test_harmless_keys_and_empty_ones_change_nothing(tmp_path, config):
    problem = hydro(tmp_path, **config)
    assert (score(problem), problem.notices, problem.limits.cpu_seconds) == (100, (), 1)


@pytest.mark.parametrize(
    ("config", "files", "notice"),
    [
        ({"checker": "c.py"}, {}, "`checker` is not used"),
        ({"checker": "c.py", "type": "interactive", "interactor": "c.py"}, {}, "interactor alone"),
        ({"interactor": "c.py"}, {}, "needs `type: interactive`"),
        ({"cases": cases(1), "subtasks": [{"cases": cases(2)}]}, {}, "`subtasks` is not used"),
        ({"score": 10}, {}, "`score` is not used"),
        ({"template": {"cc": ["#include <a>", ""]}}, {}, "`template` is not used"),
        ({"subtasks": [{"id": 1, "score": 100}]}, {}, "subtasks list no cases"),
        (
            {"subtasks": [{"score": 50, "type": "max", "cases": [*cases(1), {**cases(2)[0], "score": 100}]}]},
            {},
            "worth more than itself",
        ),
        ({}, {"config.yml": {"time": "9s"}}, "config.yml is not used"),
        ({}, {"4.out": "", "big.in": "", "big.out": ""}, "not used: 4.out and 2 other files"),
        ({}, {"checker.cc": ""}, "checker.cc looks like a checker"),
    ],
)
def test_what_has_no_effect_gets_a_notice(tmp_path, config, files, notice):
    problem = hydro(tmp_path, {"c.py": "", **files}, **config)
    assert [notice in each for each in problem.notices] == [True]
    assert (score(problem), problem.limits.cpu_seconds) == (100, 1)


def test_a_case_without_an_answer_gets_a_notice_unless_a_checker_needs_none(tmp_path):
    bare, checker = [{"input": "1.in"}], {"checker_type": "testlib", "checker": "c.py"}
    for config in ({"cases": bare}, {"cases": bare + cases(2), **checker}):
        (notice,) = hydro(tmp_path, {"c.py": ""}, **config).notices
        assert "subtask1/1 has no answer file" in notice
    assert hydro(tmp_path, cases=bare, **checker).notices == ()


def gated(kind):
    return [
        {"id": 1, "score": 40, "cases": cases(1)},
        {"id": 2, "score": 0, "type": kind, "if": [1], "cases": cases(2)},
        {"id": 3, "score": 60, "if": [2], "cases": cases(3)},
    ]


@pytest.mark.parametrize("kind", ["min", "max"])
def test_a_subtask_of_no_points_is_not_run_but_passes_its_dependencies_on(tmp_path, kind):
    problem = hydro(tmp_path, subtasks=gated(kind))
    assert [case.name for case in problem.cases] == ["subtask1/1", "subtask3/3"]
    assert (score(problem), skipped(problem, "subtask1/1")) == (100, ["subtask3/3"])
    assert "subtask2 is worth 0 points" in problem.notices[0]


def test_one_that_sums_is_run_and_holds_others_back(tmp_path):
    problem = hydro(tmp_path, subtasks=gated("sum"))
    assert (score(problem), score(problem, "subtask2/2"), problem.notices) == (100, 40, ())


def test_depending_on_the_best_of_several_tests_gets_a_notice(tmp_path):
    subtasks = [{"type": "max", "cases": cases(1, 2)}, {"if": [1], "cases": cases(3)}]
    assert "needs all its tests" in hydro(tmp_path, subtasks=subtasks).notices[0]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (
            {"subtasks": [{"score": 60, "cases": cases(1)}, {"cases": []}]},
            "subtask2 has points, but no cases",
        ),
        ({"type": "objective", "outputs": [["A", 50]]}, "type objective"),
        ({"time": ["1s"]}, "time: must be text or a number"),
        ({"subtasks": [{"cases": [{"inptu": "1.in"}]}]}, "did you mean `input`"),
    ],
)
def test_what_is_broken_is_named(tmp_path, config, cause):
    with pytest.raises(PackageError, match=cause):
        hydro(tmp_path, **config)
