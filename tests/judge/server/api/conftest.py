import pytest

from tests.judge.server.api.server import serving
from tests.support import write_tree

SUM_PROBLEM = {
    "problem.yaml": "problem_format_version: 2025-09\nname: Sum\ntype: scoring\nlimits: {time_limit: 20}\n",
    "data/sample/1.in": "1 2\n",
    "data/sample/1.ans": "3\n",
    "data/secret/1.in": "777000 1\n",
    "data/secret/1.ans": "777001\n",
    "data/secret/2.in": "777000 2\n",
    "data/secret/2.ans": "777002\n",
}


@pytest.fixture(scope="session")
def sum_problem(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("problems") / "sum", SUM_PROBLEM)


@pytest.fixture(scope="session")
def api(tmp_path_factory, sum_problem):
    with serving(tmp_path_factory.mktemp("api"), sum_problem, "-j2") as server:
        yield server
