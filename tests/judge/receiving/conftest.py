import threading
from functools import partial

import pytest

from judge.receiving.listener import listen
from judge.receiving.receiver import receive


@pytest.fixture
def root(tmp_path):
    return tmp_path / "problems"


@pytest.fixture
def listener(root):
    with listen([0], partial(receive, root=root)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def port(listener):
    return listener.server_address[1]
