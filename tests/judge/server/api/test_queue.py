"""The queue's limit, and whose turn it is."""

import resource
import socket
import threading
from contextlib import ExitStack, closing, suppress

import httpx
import psutil
import pytest

from judge.server.api.slots import ApiSlots, QueueFullError
from tests.judge.server.api.server import HELLO, SLEEP, SUM, C, serving, until


def test_a_full_queue_refuses_a_whole_batch(tmp_path, sum_problem):
    with serving(tmp_path, sum_problem, "-j1", "--max-queue=2") as api:
        running = api.submit(SLEEP, stdin="19", wall_time_limit=20)
        until(lambda: api.fetch(running)["status_id"] == 2)
        assert api.http.post("/submissions/batch", json={"submissions": [HELLO] * 3}).status_code == 503
        waiting = api.http.post("/submissions/batch", json={"submissions": [HELLO] * 2}).json()
        assert [api.fetch(each["token"])["status_id"] for each in waiting] == [1, 1]
        for path in ("/submissions", "/problems/sum/grade"):
            reply = api.http.post(path, json=HELLO)
            assert (reply.status_code, reply.json()) == (503, {"error": "queue is full"})
        [workers] = api.http.get("/workers").json()
        assert (workers["size"], workers["working"], workers["idle"]) == (2, 1, 0)


@pytest.mark.parametrize("by_token", [True, False])
def test_a_flood_keeps_no_other_client_out_or_waiting(tmp_path, by_token):
    with serving(tmp_path, "-j1", "--max-queue=6", *["--token=flood other"] * by_token) as api:
        api.http.headers["X-Auth-Token"] = "flood"
        api.submit(SLEEP, stdin="1", command_line_arguments="first")
        program = until(lambda: api.programs("first"))[0]
        program.suspend()
        flood = [api.submit("print(1)") for _ in range(6)]
        assert api.post("print(1)").status_code == 503
        transport = httpx.HTTPTransport(local_address="127.0.0.1" if by_token else "127.0.0.2")
        with httpx.Client(base_url=api.url, transport=transport, headers={"X-Auth-Token": "other"}) as other:
            token = other.post("/submissions", json=HELLO).json()["token"]
        program.resume()
        assert api.finished(token)["finished_at"] < min(api.finished(each)["finished_at"] for each in flood)


def test_clients_take_turns():
    order, started, go = [], threading.Event(), threading.Event()
    with closing(ApiSlots(1, 99)) as slots:
        slots.submit(lambda: (started.set(), go.wait()), "a")
        started.wait()
        futures = [
            slots.submit(lambda job=job: order.append(job), job[0])
            for job in ("a1", "a2", "a3", "b1", "b2", "c1")
        ]
        go.set()
        for future in futures:
            future.result()
    assert order == ["b1", "c1", "a1", "b2", "a2", "a3"]


def test_each_flood_leaves_room_and_all_together_are_bounded():
    go, taken = threading.Event(), dict.fromkeys("abcdefghijkl", 0)
    with closing(ApiSlots(1, 99)) as slots:
        for client in taken:
            with suppress(QueueFullError):
                while True:
                    with slots.room_for(1, client):
                        slots.submit(go.wait, client)
                    taken[client] += 1
        go.set()
    assert list(taken.values())[:3] == [100, 50, 25] and sum(taken.values()) == 200


def test_programs_run_beside_more_than_1024_connections(tmp_path, sum_problem):
    """select() fails on such descriptors."""
    with serving(tmp_path, sum_problem) as api, ExitStack() as stack:
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
        for _ in range(1100):
            stack.enter_context(socket.create_connection(("127.0.0.1", httpx.URL(api.url).port)))
        until(lambda: psutil.Process(api.process.pid).num_fds() > 1100)
        assert api.run(f"{SUM} // {tmp_path}", C, stdin="1 2", expected_output="3")["status_id"] == 3
        report = api.http.post("/problems/sum/grade", json={"source_code": SUM, "language": "c"}).json()
        assert report["verdict"] == "AC"
