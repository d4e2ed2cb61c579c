from contextlib import contextmanager
from functools import partial

import pytest

from benchmarks.cluster_rig import Rig
from tests.judge.server.site.exams import Exam


@contextmanager
def _rig(folder):
    with Rig(folder / "rig") as rig:
        yield rig
    for child in rig.children:
        assert "Traceback" not in child.output and "internal error" not in child.output, child.output


@pytest.fixture
def rig(tmp_path):
    with _rig(tmp_path) as started:
        yield started


@pytest.fixture
def serve(rig, tmp_path):
    return partial(Exam, rig, tmp_path)


@pytest.fixture(scope="module")
def shared_exam(tmp_path_factory):
    """For tests that change nothing which another looks at."""
    folder = tmp_path_factory.mktemp("exam")
    with _rig(folder) as rig:
        yield Exam(rig, folder, signup=True)


@pytest.fixture
def newcomer(shared_exam, request):
    visitor = shared_exam.visitor()
    login = f"n{abs(hash(request.node.name))}"
    visitor.post("/sign-up", login=login, password="long enough").raise_for_status()
    return visitor
