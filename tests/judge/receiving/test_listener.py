"""Which requests are taken, and the command itself."""

import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection

import pytest

from judge.receiving.listener import MAX_BODY_BYTES, listen
from tests.judge.receiving.payloads import ADDER, payload
from tests.support import ROOT, judge, write_tree


def post(port, body, headers=None):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("POST", "/", body, {"Content-Type": "application/json", **(headers or {})})
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def begin(port, length):
    client = socket.create_connection(("127.0.0.1", port), timeout=60)
    head = f"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {length}"
    client.sendall(head.encode() + b"\r\n\r\n")
    return client


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Origin", "chrome-extension://abcdef", 200),
        ("Origin", "moz-extension://0a1b-2c3d", 200),
        ("Host", "localhost:10043", 200),
        ("Content-Type", "Application/JSON; charset=utf-8", 200),
        ("Origin", "https://page.example", 403),
        ("Origin", "http://localhost:8000", 403),
        ("Origin", "null", 403),
        ("Origin", "", 403),
        ("Host", "localhost.page.example", 403),
        ("Host", "127.0.0.1.page.example:10043", 403),
        ("Content-Type", "text/plain; application/json", 415),
        ("Content-Type", "application/json;,text/plain", 415),
        ("Content-Type", "application/x-www-form-urlencoded", 415),
    ],
)
def test_headers(port, root, header, value, status):
    assert post(port, payload(), {header: value})[0] == status
    assert root.exists() == (status == 200)


def test_forged_requests_do_not_flood_the_terminal(port, capsys):
    for number in range(3):
        post(port, payload(), {"Origin": f"https://{number}.example"})
    assert capsys.readouterr().err.count("refused") == 1


@pytest.mark.parametrize(("length", "status"), [(MAX_BODY_BYTES + 1, 413), (-1, 411), ("9" * 5000, 411)])
def test_a_bad_length_is_refused_before_the_body_is_sent(port, length, status):
    with begin(port, length) as client:
        assert client.recv(12).split()[1] == b"%d" % status


def test_a_stalled_client_holds_up_nobody(port):
    with begin(port, 100):
        assert post(port, payload()) == (200, "a-two-numbers\n")


def test_a_stalled_client_is_dropped(listener, port, root):
    listener.patience_seconds = 0.2
    with begin(port, len(payload()) + 1) as client, client.makefile("rb") as reply:
        client.sendall(payload())
        assert b"broke off" in reply.read()
    assert not root.exists()


def test_a_folder_that_cannot_be_written_stops_only_that_problem(port, root):
    root.touch()
    assert post(port, payload()) == (400, f"A. Two Numbers: {root}: File exists\n")
    root.unlink()
    assert post(port, payload())[0] == 200


def test_a_busy_port_is_passed_over(port):
    with listen([port, 0], bytes.decode) as second:
        assert second.server_address[0] == "127.0.0.1" and second.server_address[1] != port


def test_bad_usage_is_reported_at_the_start(port, root, tmp_path):
    write_tree(tmp_path, {"t/judgebox.yaml": "version: 1\nchecke: 1\n"})
    for options, cause in (
        (("--port", port), f"port {port} is in use"),
        (("--port", 70000), "70000 is no port"),
        (("--port", 0, "--template", tmp_path / "a.cpp"), "a.cpp: no such file"),
        (("--port", 0, "--template", tmp_path / "t"), "unknown key `checke`"),
    ):
        done = judge("receive", root, *options, timeout=120)
        assert done.returncode == 2 and cause in done.stderr
    assert not root.exists()


def test_receive_then_run(root, tmp_path):
    template = write_tree(tmp_path, {"sol.py": ADDER}) / "sol.py"
    command = [sys.executable, "-m", "judge", "receive", root, "--port", "0", "--template", template]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, **pipes) as server:
        try:
            port = int(server.stderr.readline().partition(";")[0].rpartition(":")[2])
            assert post(port, payload())[0] == 200
            assert server.stdout.readline() == f"{root}/a-two-numbers: 1 sample, 20.5 s, 256 MiB\n"
        finally:
            server.send_signal(signal.SIGINT)
        assert server.wait(60) == 130
    done = judge("run", root / "a-two-numbers", root / "a-two-numbers/sol.py")
    assert done.returncode == 0 and "note:" not in done.stderr
