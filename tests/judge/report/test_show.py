"""`judge show` describes each kind of task, and shows only what contestants may see."""

import pytest

from judge.formats import read_problem
from judge.report.problems import describe_problem
from tests.judge.formats.packages import icpc

SAMPLE = {"data/sample/1.in": "hidden input\n", "data/sample/1.ans": "hidden answer\n"}
VALIDATOR = {"output_validator/v.py": ""}
DIALOGUES = {
    "icpc (an interactive problem)": (VALIDATOR, {"type": "interactive"}),
    "icpc (a multi-pass problem; up to 2 passes)": (VALIDATOR, {"type": "multi-pass"}),
    "testlib-interactor, then icpc (an interactive problem)": (
        {**VALIDATOR, "interactor/i.py": ""},
        {"type": "interactive", "judgebox": {"interactor": "testlib"}},
    ),
    "cms manager (a communication problem; 2 processes share the time limit)": (
        {"manager/m.py": ""},
        {"judgebox": {"manager": {"processes": 2}}},
    ),
}


def shown(root, files, **config):
    return describe_problem(read_problem(icpc(root, files, **config)), None)


@pytest.mark.parametrize("checker", DIALOGUES)
def test_a_dialogue_is_shown_in_place_of_its_private_files(tmp_path, checker):
    files, config = DIALOGUES[checker]
    without = shown(tmp_path, {**SAMPLE, **files}, **config)
    with_one = shown(tmp_path, {"data/sample/1.interaction": "<1\n>2\n"}, **config)
    assert f"checker: {checker}\n" in without
    assert "sample/1 dialogue:\n<1\n>2\n" in with_one
    assert "hidden" not in without + with_one


def test_an_output_only_problem_has_no_time_limit(tmp_path):
    text = shown(tmp_path, {}, type="submit-answer")
    assert "limits: output-only, 8 MiB of output\n" in text
    assert "(an output-only problem; hand in a folder or zip of *.out)" in text


def test_constants_are_filled_in_and_graders_are_named(tmp_path):
    files = {"statement/problem.en.md": "n <= {{most}}", "include/cpp/grader.cpp": ""}
    text = shown(tmp_path, files, constants={"most": 100})
    assert "n <= 100\n" in text
    assert "added to submissions: grader.cpp\n" in text


def test_a_statement_is_shown_without_its_marks_for_samples(tmp_path):
    assert "one  two" in shown(tmp_path, {"statement/problem.en.md": "one {{nextsample}} two"})
