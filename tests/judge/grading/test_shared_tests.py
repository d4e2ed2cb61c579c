"""A test that stands in two subtasks runs once."""

import pytest

from judge.formats import read_problem
from tests.judge.formats.packages import graded, icpc, pairs
from tests.support import write_tree

STAMP = "import os\nprint(os.urandom(8).hex())\n"


def subtasks(root, second="input: 1.in, output: 1.ans", limit=""):
    config = (
        "subtasks:\n- {id: 1, score: 30, cases: [{input: 1.in, output: 1.ans}]}\n"
        f"- {{id: 2, score: 70, {limit} cases: [{{{second}}}]}}\n"
    )
    files = {f"{n}.{kind}": "3\n" for n in (1, 2) for kind in ("in", "ans")}
    return read_problem(write_tree(root, {**files, "config.yaml": config}))


def test_each_subtask_gets_its_own_points_from_one_run(tmp_path, sandbox):
    first, second = graded(subtasks(tmp_path), "print(3)", sandbox).cases
    assert (first.score, second.score, first.wall_ms) == (30, 70, second.wall_ms)


@pytest.mark.parametrize(
    ("difference", "runs"),
    [({}, 1), ({"second": "input: 2.in, output: 2.ans"}, 2), ({"limit": "time: 9s,"}, 2)],
)
def test_only_the_same_files_under_the_same_limits_are_one_test(tmp_path, sandbox, difference, runs):
    assert (
        len({case.details for case in graded(subtasks(tmp_path, **difference), STAMP, sandbox).cases}) == runs
    )


def test_a_link_to_a_test_in_another_group_is_that_test(tmp_path, sandbox):
    groups = {f"data/secret/{name}/test_group.yaml": {"max_score": 50} for name in "ab"}
    root = icpc(tmp_path, groups | pairs("data/secret/a/1"), type="scoring")
    for name in ("1.in", "1.ans"):
        (root / "data/secret/b" / name).symlink_to(f"../a/{name}")
    first, second = graded(read_problem(root), STAMP, sandbox).cases
    assert first.details == second.details != ()
