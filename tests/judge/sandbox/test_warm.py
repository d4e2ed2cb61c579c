import pytest

from judge.base.blob import Blob
from judge.languages import build, make_program
from judge.model import Limits
from judge.sandbox import Limit
from testgen.search import with_fork_servers
from tests.support import require


def command(sandbox, source, language="python3", limits=Limits(), **fields):  # noqa: B008
    return build(make_program("a.py", source.encode(), language), sandbox).command(limits, **fields)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["python3", "pypy3"])
@pytest.mark.parametrize(
    "source",
    [
        "import sys, os\nprint(input()[::-1], sys.argv[1:], os.environ['X'], __name__)",
        "print(open(0).read())\nraise SystemExit(42)",
        "import sys\nsys.exit('no')",
        "print('half')\n1 / 0",
        "import threading, time\nthreading.Thread(target=lambda: time.sleep(0.02) or print(1)).start()",
        "import atexit\natexit.register(print, 'late')",
        "import json\nprint(hasattr(json, 'mark'))\njson.mark = 1",
        "import os\nos.abort()",
    ],
)
def test_warm_run_ends_as_an_ordinary_one(sandbox, source, language):
    require(language)
    order = command(sandbox, source, language, stdin=Blob("词é\n".encode()), args=("a b",), env={"X": "y"})
    with with_fork_servers(sandbox) as quick:
        runs = [sandbox.run(order), quick.run(order), quick.run(order)]
    assert len({(run.exit_code, run.signal, run.limit, run.stdout.read()) for run in runs}) == 1


def test_runs_are_forks_of_one_server(sandbox):
    order = command(sandbox, "import os\nprint(os.path.exists('note'))\nopen('note', 'w')")
    with with_fork_servers(sandbox) as quick:
        assert [quick.run(order).stdout.read() for _ in range(2)] == [b"False\n", b"True\n"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("while True: pass", Limit.CPU),
        ("import time\ntime.sleep(60)", Limit.WALL),
        ("while True: print('x' * 9999)", Limit.OUTPUT),
    ],
)
def test_limits_hold(sandbox, source, limit):
    limits = Limits(cpu_seconds=0.2, output_mib=1, wall_seconds=1 if limit is Limit.WALL else 30)
    with with_fork_servers(sandbox) as quick:
        assert quick.run(command(sandbox, source, limits=limits)).limit is limit


def test_an_ordinary_run_takes_over_when_the_server_dies(sandbox):
    source = "import time\ndata = b'x' * (int(input()) << 20)\ntime.sleep(0.1)"
    limits = Limits(memory_mib=64)
    with with_fork_servers(sandbox) as quick:
        runs = [quick.run(command(sandbox, source, limits=limits, stdin=Blob(mib))) for mib in (b"200", b"1")]
    assert [run.limit for run in runs] == [Limit.MEMORY, None]


def test_idle_server_does_not_hold_up_a_run_that_must_be_alone(sandbox):
    order = command(sandbox, "print(1)")
    with with_fork_servers(sandbox) as quick:
        quick.run(order)
        with sandbox.alone():
            assert sandbox.run(order).ok
