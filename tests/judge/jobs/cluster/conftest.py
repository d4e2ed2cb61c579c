from contextlib import closing

import pytest
from redis import Redis

from tests.judge.jobs.cluster.contests import customized
from tests.judge.jobs.cluster.forking import ForkingRig
from tests.support import require


@pytest.fixture(autouse=True)
def no_broker_of_the_users(monkeypatch):
    monkeypatch.delenv("JUDGE_BROKER", raising=False)
    monkeypatch.delenv("JUDGE_BROKER_WAIT", raising=False)


@pytest.fixture
def rig(tmp_path):
    require("redis-server")
    with ForkingRig(tmp_path / "rig") as started:
        started.env = customized(tmp_path / "timing")
        yield started
    for child in started.children:
        assert "Traceback" not in child.output and "internal error" not in child.output, child.output


@pytest.fixture
def server(rig):
    return rig.redis()


@pytest.fixture
def redis(rig, server):
    with closing(Redis.from_url(rig.url)) as client:
        yield client
