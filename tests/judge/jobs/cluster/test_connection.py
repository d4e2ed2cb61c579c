"""Passwords, TLS, and what is said when there is nothing to connect to."""

import socket
import subprocess
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from redis import ResponseError

from judge.base.errors import InputError
from judge.jobs.cluster.connection import parse
from tests.judge.contest.contests import RIGHT, Contest
from tests.judge.jobs.cluster.contests import customized, finish, start_grader, wrong_clock
from tests.support import judge, require, write_tree

PASSWORD = "s3cr3t/w@rd#"
SNOOP = """import os
seen = repr(os.environ)
for path in ("/proc/WORKER/cmdline", "/proc/WORKER/environ"):
    try:
        seen += open(path, errors="replace").read()
    except OSError:
        pass
print("found" if "s3c" + "r3t" in seen else sum(map(int, input().split())))
"""


@pytest.fixture
def contest(tmp_path):
    return Contest(tmp_path, {"ann.py": RIGHT})


def test_a_password_works_and_is_shown_to_no_one(rig, contest):
    server = rig.redis("--requirepass", PASSWORD)
    assert "needs another user or password" in finish(start_grader(rig, contest), status=2)
    rig.url = rig.url.replace("//", "//:s3cr3t-not@")
    assert "needs another user or password" in finish(rig.judge("worker"), status=2)

    rig.url = rig.url.replace("s3cr3t-not", quote(PASSWORD, safe="")) + "/3"
    rig.forks = False
    worker = rig.worker("a", "--broker", rig.url)
    rig.forks = True
    write_tree(contest.submissions, {"ann.py": SNOOP.replace("WORKER", str(worker.process.pid))})
    finish(start_grader(rig, contest))
    assert contest.totals() == {"ann": "100"}
    server.kill()
    worker.says(f"cannot use the broker redis://127.0.0.1:{rig.port}/3")
    finish(rig.judge("worker", "--help"))
    assert not any("s3cr3t" in child.output for child in rig.children)
    assert not any(b"s3cr3t" in path.read_bytes() for path in contest.out.rglob("*") if path.is_file())


def test_tls_works_and_the_certificate_is_checked(rig, contest, tmp_path):
    require("openssl")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test"
    files = ["-keyout", key, "-out", certificate, "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*make.split(), *files], check=True, capture_output=True)
    tls = ("--tls-cert-file", certificate, "--tls-key-file", key, "--tls-ca-cert-file", certificate)
    rig.redis("--port", 0, "--tls-port", rig.port, *tls, "--requirepass", "pw")
    options = f"ssl_ca_certs={certificate}&ssl_certfile={certificate}&ssl_keyfile={key}"

    for unproven in (f"rediss://:pw@127.0.0.1:{rig.port}", f"rediss://:pw@127.1:{rig.port}?{options}"):
        assert "certificate verify failed" in finish(start_grader(rig, contest, "--broker", unproven), 3)
    rig.url = f"rediss://:pw@127.0.0.1:{rig.port}?{options}"
    rig.worker("a")
    finish(start_grader(rig, contest))
    assert contest.totals() == {"ann": "100"}


def test_no_redis_is_an_error_at_once(contest):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        for command in (contest.arguments(), ["worker"]):
            done = judge(*command, "--broker", f"redis://:s3cr3t@{address}")
            assert done.returncode == 3
            assert f"cannot use the broker redis://{address}: " in done.stderr
            assert "s3cr3t" not in done.stderr


def test_no_worker_is_said_and_then_an_error(rig, server, contest):
    said = finish(start_grader(rig, contest, env={"JUDGE_BROKER_WAIT": "1"}), status=3)
    assert said.count("no worker is connected") == 2
    assert "whole number" in finish(start_grader(rig, contest, env={"JUDGE_BROKER_WAIT": "soon"}), status=2)


def test_a_full_redis_is_named_as_the_cause(rig, redis, contest):
    write_tree(contest.problems[0], {"1.in": "1 2" + " " * 8_000_000 + "\n"})
    rig.worker("a")
    redis.config_set("maxmemory", "5mb")
    grader = start_grader(rig, contest).says("maxmemory")
    redis.config_set("maxmemory", 0)
    finish(grader)
    assert contest.totals() == {"ann": "100"}


@pytest.mark.parametrize(
    ("arguments", "env", "complaint"),
    [
        (["--no-sandbox"], {}, "unrecognized arguments"),
        ([], {"JUDGE_SANDBOX": "none"}, "JUDGE_SANDBOX=none"),
        (["--language", "cobol"], {}, "cobol"),
        ([], {"JUDGE_BROKER": ""}, "give --broker"),
    ],
)
def test_a_worker_refuses_to_start(rig, redis, arguments, env, complaint):
    assert complaint in finish(rig.judge("worker", *arguments, env=env), status=2)
    assert not redis.keys("*")


@pytest.mark.parametrize(("offset", "said"), [(-60, "behind"), (60, "ahead of")])
def test_a_worker_whose_clock_is_wrong_says_so_and_takes_no_job(rig, redis, tmp_path, offset, said):
    worker = rig.judge("worker", "-j", 1, env=customized(tmp_path / "clock", code=wrong_clock(offset)))
    assert f"s {said} the broker's" in finish(worker, status=3)
    assert not redis.keys("*")


def test_without_the_extra_both_commands_name_it(rig, server, contest, tmp_path):
    rig.forks = False
    hiding = write_tree(tmp_path / "bare", {"sitecustomize.py": "import sys\nsys.modules['redis'] = None\n"})
    for command in (contest.arguments(), ["worker"]):
        assert "extra `cluster`" in finish(rig.judge(*command, env={"PYTHONPATH": str(hiding)}), status=2)


# `parse` makes no connection.
@pytest.mark.parametrize(
    "url",
    [
        "s3cr3t@host.invalid",
        "http://:s3cr3t@host.invalid",
        "redis://",
        "redis://:s3cr3t",
        "redis://:s3cr3t/x@host.invalid",
        "redis://user:1234/s3cr3t@host.invalid",
        "redis://user:1234#s3cr3t@host.invalid",
        "redis://user:1234?s3cr3t@host.invalid",
        "redis://:s3cr3t@host.invalid:99999",
        "redis://:s3cr3t@[host.invalid",
        "redis://:s3cr3t@host..invalid",
        "redis://:s3cr3t@host.invalid?ssl_ca_certs=/",
        "rediss://:s3cr3t@host.invalid?ssl_cert_reqs=none",
        "rediss://host.invalid?ssl_ca_certs=s3cr3t",
    ],
)
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(InputError) as raised:
        parse(url)
    assert "s3cr3t" not in str(raised.value)


@given(st.text(), st.booleans())
def test_no_password_gets_into_a_message(text, is_quoted):
    password = f"s3cr3t{text}s3cr3t"
    try:
        broker = parse(f"redis://:{quote(password, safe='') if is_quoted else password}@host.invalid")
    except InputError as error:
        assert not is_quoted and "s3cr3t" not in str(error)
    else:
        assert "s3cr3t" not in repr(broker) + broker.explain(ResponseError(f"AUTH {broker.password}"))
