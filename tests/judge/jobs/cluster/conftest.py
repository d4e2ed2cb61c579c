from contextlib import closing

import pytest
from redis import Redis

from benchmarks.cluster_rig import Rig
from tests.support import require


@pytest.fixture(autouse=True)
def no_broker_of_the_users(monkeypatch):
    monkeypatch.delenv("JUDGE_BROKER", raising=False)
    monkeypatch.delenv("JUDGE_BROKER_WAIT", raising=False)


@pytest.fixture
def rig(tmp_path):
    require("redis-server")
    with Rig(tmp_path / "rig") as started:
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
