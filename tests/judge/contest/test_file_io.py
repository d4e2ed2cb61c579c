import pytest

from judge.base.errors import InputError
from judge.contest.file_io import assign_file_io
from judge.contest.names import ProblemNames
from judge.formats.catalog import load_problem
from tests.judge.contest.contests import SUM
from tests.support import write_tree


@pytest.fixture
def assign(tmp_path):
    def assign(values, ids="sum add"):
        problems = [load_problem(write_tree(tmp_path / name, SUM)) for name in ids.split()]
        return assign_file_io(values.split(), problems, ProblemNames(ids.split(), [("bai1", "sum")]))

    return assign


@pytest.mark.parametrize(
    ("values", "expected", "noticed"),
    [
        ("", {}, ""),
        ("sum add sum", {"sum": "sum", "add": "add"}, ""),
        ("ADD.INP bai1", {"sum": "bai1", "add": "ADD.INP"}, ""),
        ("add=sum sum=in.txt,out.txt", {"add": "sum", "sum": "in.txt,out.txt"}, ""),
        ("sum.in,sum.ans data", {"sum": "sum.in,sum.ans", "add": "data"}, ""),
        ("input.txt,output.txt", dict.fromkeys(["sum", "add"], "input.txt,output.txt"), ""),
        ("sum=sum", {"sum": "sum"}, ""),
        ("sum", {"sum": "sum"}, "add"),
        ("data", {"sum": "data", "add": "data"}, "sum add"),
    ],
)
def test_each_value_serves_its_problem(assign, values, expected, noticed):
    problems, found = assign(values)
    assert found == expected
    assert [problem.id for problem in problems if problem.notices] == noticed.split()


def test_any_name_serves_the_only_problem(assign):
    (problem,), found = assign("data", "sum")
    assert (found, problem.notices) == ({"sum": "data"}, ())


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ("a b", "b: give it as PROBLEM=NAME"),
        ("sum add c", "c: give it as PROBLEM=NAME"),
        ("sum sum=a", "sum has sum already"),
        ("mul=a", "the problems are sum, add"),
    ],
)
def test_no_value_is_dropped(assign, values, cause):
    with pytest.raises(InputError, match=cause):
        assign(values)
