"""What comes from the broker is checked before it is believed. The tests play the other side by hand."""

import os
import time
from dataclasses import replace
from fractions import Fraction

import pytest
from dramatiq import Message
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.cluster_rig import eventually
from judge import __version__
from judge.base.blob import CHUNK_BYTES, Blob
from judge.base.errors import JudgeError
from judge.jobs import codec
from judge.jobs.cluster import contents
from judge.jobs.cluster.messages import (
    Compiler,
    JobReply,
    JobRequest,
    Requirements,
    WorkerInfo,
    check_problem,
    check_program,
    check_report,
)
from judge.jobs.cluster.pools import WorkerPools
from judge.jobs.cluster.queues import QUEUE, PoolBroker
from judge.jobs.cluster.registry import register, registered_workers
from judge.jobs.cluster.run_state import RunState
from judge.jobs.execution import Job
from judge.model import Case, CaseResult, Checker, FileIo, Group, Problem, Program, Report, Verdict
from tests.judge.contest.contests import RIGHT, Contest
from tests.judge.jobs.cluster.contests import customized, finish, start_grader

KEY, FULL = "0" * 64, Fraction(100)
PYTHON = Requirements("python3")
PROGRAM = Program("a.py", "python3", {"a.py": RIGHT.encode()})
CASE = Case("1", Blob(b"1 2\n"), Blob(b"3\n"), FULL)
PROBLEM = Problem("sum", "", Group("secret", (CASE,), FULL))
REPORT = Report("sum", "python3", "", Verdict.AC, FULL, FULL, (CaseResult("1", Verdict.AC, FULL, FULL),))


def info(name, compiler="Python 3", **fields):
    made = WorkerInfo(
        name, name, __version__, 1, {"python3": Compiler(KEY, compiler)}, frozenset({"python3"})
    )
    return replace(made, **fields)


def with_case(**fields):
    return replace(PROBLEM, secret=Group("secret", (replace(CASE, **fields),), FULL))


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/judgebox/contents"


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary(min_size=1, max_size=5), st.integers(0, 2), st.integers(-1, 1))
def test_contents_arrive_whole(redis, cache, pattern, chunks, more):
    size = max(0, chunks * CHUNK_BYTES + more)
    sent = Blob((pattern * size)[:size])
    contents.upload(redis, {sent.digest(): sent})
    assert contents.download(redis, sent.digest()).read() == sent.read()


def test_damaged_contents_are_never_used(redis, cache):
    sent = Blob(b"right")
    digest = sent.digest()
    with pytest.raises(JudgeError, match="does not have"):
        contents.download(redis, digest)
    contents.upload(redis, {digest: Blob(b"wrong")})
    with pytest.raises(JudgeError, match="damaged"):
        contents.download(redis, digest)
    assert not list(cache.iterdir())

    contents.upload(redis, {digest: sent})
    contents.download(redis, digest).path.write_bytes(b"rotten")
    assert contents.download(redis, digest).read() == b"right"


def test_the_cache_drops_only_what_was_not_needed_for_long(redis, cache):
    blobs = {blob.digest(): blob for blob in (Blob(b"needed"), Blob(b"forgotten"))}
    contents.upload(redis, blobs)
    for digest in blobs:
        os.utime(contents.download(redis, digest).path, (0, time.time() - contents.CACHE_DAYS * 86400 - 9))
    contents.download(redis, Blob(b"needed").digest())
    contents.evict_downloads()
    assert [path.read_bytes() for path in cache.glob("[!.]*")] == [b"needed"]


@pytest.mark.parametrize("name", ["/tmp/x", "../x", "a/../../x", "", "a\0b", "/"])
def test_no_file_name_leads_out_of_its_folder(name):
    program = replace(PROGRAM, files={name: b""})
    with pytest.raises(ValueError, match="leads out"):
        check_program(program)
    for problem in (
        with_case(files={name: Blob()}),
        with_case(checker=Checker(program=program)),
        replace(PROBLEM, included={"default": {name: b""}}),
        replace(PROBLEM, file_io=FileIo((name or "..",), None)),
    ):
        with pytest.raises(ValueError, match="leads out"):
            check_problem(problem)


@pytest.mark.parametrize(
    "fields",
    [
        {"problem": "other"},
        {"language": "c"},
        {"score": FULL + 1},
        {"score": Fraction(-1)},
        {"max_score": None},
        {"cases": ()},
        {"cases": (CaseResult("2", Verdict.AC),)},
        {"cases": (CaseResult("1", Verdict.AC, cpu_ms=float("nan")),)},
        {"cases": (CaseResult("1", Verdict.AC, Fraction(10**400)),)},
    ],
)
def test_a_report_must_fit_its_job(fields):
    job = Job("id", PROBLEM, PROGRAM)
    check_report(REPORT, KEY, job)
    with pytest.raises(ValueError):
        check_report(replace(REPORT, **fields), KEY, job)


class Garbage(Message):
    """Goes into the queue as its first argument's bytes."""

    def encode(self):
        return self.args[0]


class Misaddressed(Message):
    def encode(self):
        return super().encode().replace(QUEUE.encode(), b"other")


def test_a_worker_survives_bad_requests(rig, redis, tmp_path):
    worker = rig.worker("a")
    broker, run = PoolBroker(redis, registered_workers(redis)[0].pool), "0" * 16
    state = RunState(redis, run)
    state.add(range(4))
    escaping = f'{{"run": "{run}", "serial": 0, "job": "j", "problem": "../../x", "program": "{{}}"}}'
    for data in (b"\x80\x04pickle", b"[" * 100_000, b"7"):
        broker.enqueue(Garbage(QUEUE, "grade", (data,), {}, {}))
    broker.enqueue(Misaddressed(QUEUE, "grade", ("{}",), {}, {}))
    broker.enqueue(Message(QUEUE, "no such actor", (), {}, {}))
    for arguments in ((), (7,), (escaping,)):
        broker.enqueue(Message(QUEUE, "grade", arguments, {}, {}))

    def send(serial, job, program=PROGRAM, edit=lambda text: text):
        (description, data), (source, files) = contents.pack(PROBLEM), contents.pack(program)
        manifest = Blob(edit(description).encode())
        contents.upload(redis, {**data, **files, manifest.digest(): manifest})
        broker.send(JobRequest(run, serial, job, manifest.digest(), source))

    target = tmp_path / "written.py"
    send(0, "name", program=replace(PROGRAM, files={**PROGRAM.files, str(target): b""}, entry="a.py"))
    send(1, "path", edit=lambda text: text.replace("{", '{"root": "/", ', 1))
    send(2, "digest", edit=lambda text: text.replace(CASE.input.digest(), str(target)))
    send(3, "sound")
    texts = []
    eventually(lambda: (state.renew(), texts.extend(state.take_replies(0.1))) and len(texts) == 4)
    replies = {reply.job: reply for reply in (codec.loads(JobReply, text) for text in texts)}
    assert "leads out of its folder" in replies["name"].error
    assert "not a valid Problem" in replies["path"].error
    assert "not a valid Problem" in replies["digest"].error
    assert replies["sound"].report.verdict is Verdict.AC
    assert not target.exists()
    assert "dropped a message that is not a job" in worker.output
    assert "dropped a message that is not a valid JobRequest" in worker.output


def next_request(redis, worker):
    """Takes it as a worker would, and acknowledges it."""
    consumer = PoolBroker(redis, worker.pool).consume(QUEUE, timeout=10)
    message = eventually(lambda: register(redis, worker) or next(consumer))
    consumer.ack(message)
    return codec.loads(JobRequest, message.args[0])


def test_a_grader_stores_no_bad_reply(rig, redis, tmp_path):
    contest = Contest(tmp_path, {"ann.py": RIGHT})
    grader = start_grader(rig, contest, env=customized(tmp_path / "short", silence=1))
    for fields in (None, {"report": REPORT}, {"error": "\x1b[2J\ud800"}):
        request = next_request(redis, info("odd"))
        state = RunState(redis, request.run)
        state.add_reply(JobReply("unknown", request.serial, "odd", KEY, REPORT))
        if fields:
            state.add_reply(JobReply(request.job, request.serial, "odd\ud800", KEY, **fields))
        else:
            redis.rpush(f"judgebox:2:run:{request.run}:replies", '{"serial": "one"}')
    said = finish(grader, status=3)
    assert "ignored a reply" in said and "its request or its reply was lost" in said
    assert "it is of other tests" in said
    assert "\x1b" not in said
    assert contest.query("SELECT verdict, worker FROM results") == [("JE", "odd\\ud800")]


def test_data_that_is_damaged_in_redis_is_sent_again(rig, redis, tmp_path):
    source = f"{RIGHT}# {os.urandom(8).hex()}\n"  # in no worker's cache
    contest = Contest(tmp_path, {"ann.py": source})
    contents.upload(redis, {Blob(source.encode()).digest(): Blob(b"print(0)\n")})
    rig.worker("a")
    assert "is damaged" in finish(start_grader(rig, contest))
    assert contest.totals() == {"ann": "100"}


def test_differences_between_workers_are_told_once(redis, capsys):
    pools, connected = WorkerPools(redis), []

    def after(*workers):
        connected.extend(workers)
        for worker in connected:
            register(redis, worker)
        pools.refresh()
        pools.warn_of_differences([PYTHON])
        return capsys.readouterr().err

    redis.set("judgebox:2:workers:garbage", "[")
    redis.sadd("judgebox:2:workers", "judgebox:2:workers:garbage")
    idle = info("idle", compilers={}, slowness=9.0)
    assert after(info("a", slowness=1.0), info("b", slowness=1.1), idle) == ""
    assert "2.00 times as long on slow as on a" in after(info("slow", slowness=2.0))
    assert "a has Python 3; new has Python 4" in after(info("new", "Python 4"))
    assert "worker old runs judgebox 0.0" in after(info("old", version="0.0"))
    assert after() == ""
    assert [pools.slots[pool] for pool in pools.meeting(PYTHON)] == [4]
    assert not pools.meeting(Requirements("python3", frozenset({"cpp"})))
