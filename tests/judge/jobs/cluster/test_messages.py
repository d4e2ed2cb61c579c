"""What comes from the broker is checked before it is believed. The tests play the other side by hand."""

import json
import os
import time
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.cluster_rig import eventually
from judge import __version__
from judge.base.blob import CHUNK_BYTES, Blob
from judge.base.errors import JudgeError
from judge.jobs import codec
from judge.jobs.cluster import contents
from judge.jobs.cluster.board import Board
from judge.jobs.cluster.fleet import Fleet
from judge.jobs.cluster.messages import (
    Compiler,
    Lane,
    Needs,
    Offer,
    Reply,
    Run,
    Ticket,
    check_problem,
    check_program,
    check_report,
)
from judge.jobs.cluster.queues import Receiver, Sender
from judge.jobs.execution import Job
from judge.model import Case, CaseResult, Checker, FileIo, Group, Problem, Program, Report, Verdict
from tests.judge.contest.contests import RIGHT, Contest
from tests.judge.jobs.cluster.contests import finish, start_grader

KEY, FULL = "0" * 64, Fraction(100)
LANE = Lane(Needs("python3"))
PROGRAM = Program("a.py", "python3", {"a.py": RIGHT.encode()})
CASE = Case("1", Blob(b"1 2\n"), Blob(b"3\n"), FULL)
PROBLEM = Problem("sum", "", Group("secret", (CASE,), FULL))
REPORT = Report("sum", "python3", "", Verdict.AC, FULL, FULL, (CaseResult("1", Verdict.AC, FULL, FULL),))


def offer(name, compiler="Python 3", **fields):
    made = Offer(name, name, __version__, 1, {"python3": Compiler(KEY, compiler)}, frozenset({"python3"}))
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
        os.utime(contents.download(redis, digest).path, (0, time.time() - contents.CACHE_SECONDS - 9))
    contents.download(redis, Blob(b"needed").digest())
    contents.prune_cache()
    assert [path.read_bytes() for path in cache.iterdir()] == [b"needed"]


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


def test_a_worker_survives_bad_tickets(rig, redis, tmp_path):
    rig.worker("a")
    run, board = Run("0" * 16, __version__, (LANE,)), Board(redis, Run)
    sender = Sender(redis, run.id)
    redis.zadd("judgebox:1:runs", {"[": 1e11, '{"id": "../x", "version": ""}': 1e11})
    queue = f"judgebox:1:run:{run.id}:{LANE.queue}"
    envelope = {"queue_name": "q", "actor_name": "a", "kwargs": {}, "options": {"redis_message_id": "x"}}
    escaping = {"job": "j", "serial": 0, "problem": "../../x", "program": "{}"}
    garbage = [
        b"\x80\x04pickle",
        "[" * 100_000,
        "7",
        {**envelope, "args": []},
        {**envelope, "args": [escaping]},
    ]
    for number, data in enumerate(garbage):
        redis.hset(f"{queue}.msgs", number, json.dumps(data) if isinstance(data, dict) else data)
        redis.rpush(queue, number)

    def send(job, problem=PROBLEM, program=PROGRAM, edit=lambda text: text):
        (description, data), (source, files) = contents.pack(problem), contents.pack(program)
        manifest = Blob(edit(description).encode())
        contents.upload(redis, {**data, **files, manifest.digest(): manifest})
        sender.send([(LANE, Ticket(job, 0, manifest.digest(), source))])

    target = tmp_path / "written.py"
    send("name", program=replace(PROGRAM, files={**PROGRAM.files, str(target): b""}, entry="a.py"))
    send("path", edit=lambda text: text.replace("{", '{"root": "/", ', 1))
    send("digest", edit=lambda text: text.replace(CASE.input.digest(), str(target)))
    send("sound")
    texts = []
    eventually(lambda: (board.post(run), texts.extend(sender.replies(0.1))) and len(texts) == 4)
    replies = {reply.job: reply for reply in (codec.loads(Reply, text) for text in texts)}
    assert "leads out of its folder" in replies["name"].trouble
    assert "not a valid Problem" in replies["path"].trouble
    assert "not a valid Problem" in replies["digest"].trouble
    assert replies["sound"].report.verdict is Verdict.AC
    assert not target.exists()
    eventually(lambda: not sender.underway([LANE]))


def test_a_grader_stores_no_bad_reply(rig, redis, tmp_path):
    contest = Contest(tmp_path, {"ann.py": RIGHT})
    grader, board, runs = start_grader(rig, contest), Board(redis, Offer), Board(redis, Run)

    def next_ticket():
        board.post(offer("odd"))
        for run in runs.read():
            receiver = Receiver(redis, run.id)
            for delivery in filter(None, map(receiver.take, run.lanes)):
                return receiver, delivery
        return None

    for fields in ({"serial": "one"}, {"report": REPORT}, {"trouble": "\x1b[2J\ud800"}):
        receiver, delivery = eventually(next_ticket)
        receiver.answer(delivery, Reply("unknown", 0, "odd", KEY, REPORT))
        reply = Reply(delivery.ticket.job, delivery.ticket.serial, "odd\ud800", KEY)
        receiver.answer(delivery, replace(reply, **fields))
    said = finish(grader, status=3)
    assert "ignored a reply" in said and "it is of other tests" in said
    assert "\x1b" not in said
    assert contest.query("SELECT verdict, worker FROM results") == [("JE", "odd\\ud800")]


def test_differences_between_workers_are_told_once(redis, capsys):
    fleet = Fleet(redis)

    def after(*offers):
        for each in offers:
            Board(redis, Offer).post(each)
        fleet.refresh()
        fleet.warn_of_differences([LANE.needs])
        return capsys.readouterr().err

    idle = offer("idle", compilers={}, slowness=9.0)
    assert after(offer("a", slowness=1.0), offer("b", slowness=1.1), idle) == ""
    assert "2.00 times as long on slow as on a" in after(offer("slow", slowness=2.0))
    assert "a has Python 3; new has Python 4" in after(offer("new", "Python 4"))
    assert "worker old runs judgebox 0.0" in after(offer("old", version="0.0"))
    assert after() == ""
    assert fleet.slots(LANE.needs) == 4
    assert fleet.slots(Needs("python3", frozenset({"cpp"}))) == 0
