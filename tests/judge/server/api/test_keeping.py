"""What was acknowledged is run, whatever becomes of the server; and what is old is forgotten."""

import resource
import signal
import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from judge.base.errors import InputError
from judge.server.api.store import open_api_store
from judge.server.api.submission import Judge0Record, Judge0Result, Judge0Submission
from tests.judge.server.api.server import HELLO, SLEEP, SUM, C, serving, until
from tests.support import write_tree

DAY = 24 * 60 * 60


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_submissions_outlive_the_server(tmp_path, how):
    with serving(tmp_path, "-j1") as api:
        before = api.run(SUM, C, stdin="1 2")
        running = api.submit(SLEEP, stdin="2", command_line_arguments="interrupted")
        waiting = [api.submit(SUM, C, stdin=f"{n} 1") for n in range(5)]
        until(lambda: api.programs("interrupted"))[0].suspend()  # So that it cannot end first.
        api.process.send_signal(how)
        api.process.wait()
    with serving(tmp_path, "-j2") as api:
        assert "taking up 6 submissions" in api.log
        assert api.fetch(before["token"]) == before
        assert [api.finished(token)["stdout"] for token in waiting] == [f"{n + 1}\n" for n in range(5)]
        assert api.finished(running)["stdout"] == "awake\n"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_clients_that_wait_are_told_when_the_server_stops(tmp_path, sum_problem, how):
    with serving(tmp_path, sum_problem, "-j1") as api, ThreadPoolExecutor(3) as threads:
        fields = {"stdin": "19", "wall_time_limit": 20, "command_line_arguments": "awaited"}
        waits = [threads.submit(api.post, SLEEP, params={"wait": "true"}, **fields) for _ in range(2)]
        until(lambda: api.programs("awaited"))
        graded = threads.submit(api.http.post, "/problems/sum/grade", json=HELLO)
        until(lambda: api.http.get("/workers").json()[0]["size"] == 2)
        api.process.send_signal(how)
        assert [each.result().status_code for each in (*waits, graded)] == [503] * 3
        assert api.process.wait() == 0
        assert len(api.log.splitlines()) == 1  # uvicorn complains if it has had to wait for a request.
    with open_api_store(tmp_path / "out", 7, 10) as store:
        assert set(store.unfinished()) == {each.result().json()["token"] for each in waits}


@pytest.mark.slow
def test_a_body_that_is_cut_off_by_a_stop_is_refused(tmp_path):
    with serving(tmp_path) as api, socket.create_connection(("127.0.0.1", api.http.base_url.port)) as sender:
        head = "POST /submissions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\nExpect: 100-continue"
        sender.sendall(f"{head}\r\n\r\n".encode())
        assert sender.recv(999).startswith(b"HTTP/1.1 100")
        api.process.terminate()
        assert sender.recv(999).startswith(b"HTTP/1.1 503") and api.process.wait() == 0


def test_nothing_is_acknowledged_or_lost_while_the_file_cannot_grow(tmp_path):
    with serving(tmp_path) as api:
        token = api.submit(SLEEP, stdin="1", command_line_arguments="unsaved")
        program, server = until(lambda: api.programs("unsaved"))[0], psutil.Process(api.process.pid)
        program.suspend()
        server.rlimit(resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))
        assert api.post("print(1)").status_code == 503
        program.resume()
        until(lambda: "trying again" in api.log)
        server.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
        assert api.finished(token)["stdout"] == "awake\n"


def test_the_default_file_is_private_and_out_of_a_programs_sight(tmp_path):
    """Even within a folder that a language is shown."""
    shown = write_tree(tmp_path / "data", {"seen": ""})
    write_tree(tmp_path, {"judgebox/languages.toml": f'[python3]\npaths = ["{shown}"]'})
    env = {"XDG_DATA_HOME": str(shown), "XDG_CONFIG_HOME": str(tmp_path)}
    with serving(tmp_path, env=env, out=False) as api:
        file = shown / "judgebox/api/api.sqlite"
        assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
        file.parent.chmod(0o755)
        file.chmod(0o644)
        reads = [api.run("open(input(), 'rb')", stdin=str(path)) for path in (shown / "seen", file)]
        assert [each["status_id"] for each in reads] == [3, 11]


def add(store, token, *, days_ago=0, kib=0, is_finished=True, callback_url=None):
    submission = Judge0Submission(C, b"x", bytes(kib << 10), callback_url=callback_url)
    record = Judge0Record(token, submission, time.time() - days_ago * DAY)
    store.add([record])
    if is_finished:
        store.finish(replace(record, result=Judge0Result(3), finished_at=record.created_at))


def test_only_finished_submissions_expire(tmp_path):
    with open_api_store(tmp_path, 30, 10) as store:
        add(store, "unfinished", days_ago=9, is_finished=False)
        add(store, "old", days_ago=8)
        add(store, "recent", days_ago=6)
    with open_api_store(tmp_path, 7, 10) as store:
        assert [bool(store.find(token)) for token in ("unfinished", "old", "recent")] == [True, False, True]


def test_the_oldest_make_room(tmp_path):
    with open_api_store(tmp_path, 7, 1) as store:
        for number in range(20):
            add(store, str(number), kib=300)
        assert [number for number in range(20) if store.find(str(number))] == [16, 17, 18, 19]
    assert (tmp_path / "api.sqlite").stat().st_size < 2 << 20


def test_a_long_queue_pushes_out_no_result(tmp_path):
    for start in "ab":
        with open_api_store(tmp_path, 7, 1) as store:
            add(store, start)
            for number in range(5):
                add(store, f"{start}{number}", kib=300, is_finished=False)
            assert store.find("a") and store.find(start)


def test_what_finished_last_stays_longest(tmp_path):
    with open_api_store(tmp_path, 7, 1) as store:
        add(store, "slow", is_finished=False)
        for number in range(4):
            add(store, str(number), kib=300)
        store.finish(replace(store.find("slow"), result=Judge0Result(3), finished_at=time.time()))
        add(store, "next")
        assert store.find("slow") and not store.find("0")


def test_a_result_stays_until_its_callback_is_sent(tmp_path):
    with open_api_store(tmp_path, 7, 1) as store:
        add(store, "due", days_ago=8, callback_url="http://127.0.0.1/")
        store.forget_old()
        assert store.due_callbacks() == ["due"]
        store.settle_callback("due")
        store.forget_old()
        assert not store.find("due")


def test_one_server_for_a_folder(tmp_path):
    with open_api_store(tmp_path, 7, 1), pytest.raises(InputError, match="another `judge api`"):
        open_api_store(tmp_path, 7, 1).__enter__()


@pytest.mark.parametrize(
    ("change", "cause"),
    [("PRAGMA user_version = 2", "a later judgebox"), ("PRAGMA application_id = 0", "another program")],
)
def test_a_file_of_another_kind_is_left_alone(tmp_path, change, cause):
    with open_api_store(tmp_path, 7, 1), closing(sqlite3.connect(tmp_path / "api.sqlite")) as db:
        db.execute(change)
    with pytest.raises(InputError, match=cause):
        open_api_store(tmp_path, 7, 1).__enter__()


def test_a_damaged_file(tmp_path):
    (tmp_path / "api.sqlite").write_text("some text " * 99)
    with pytest.raises(InputError, match=r"api\.sqlite: file is not a database"):
        open_api_store(tmp_path, 7, 1).__enter__()
