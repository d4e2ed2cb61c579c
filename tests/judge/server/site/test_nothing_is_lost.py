"""Submissions outlast crashes, floods and faults."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from urllib.parse import urlencode

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.site_rig import verdict_on
from judge.server.site.app import PAGES
from tests.judge.server.site.exams import RIGHT, SMALL, WRONG, board, error_on, minutes, napping, query, words
from tests.support import require


@pytest.mark.parametrize("is_killed", [True, False])
def test_what_was_acknowledged_is_judged_after_a_restart(serve, is_killed):
    exam = serve("-j", 1)
    ann, bob = exam.visitor("ann"), exam.visitor("bob")
    ann.judged(first := ann.submit("sum", SMALL))
    ann.once(ann.submit("sum", napping(3)), lambda page: verdict_on(page) != "waiting")
    last = bob.submit("sum", RIGHT)
    if is_killed:
        exam.child.kill()
    else:
        status, is_cut_short = exam.stop(), query(exam, "SELECT count(*) FROM results") < [(3,)]
        assert (status, "had not been judged yet" in exam.child.output) == (3 * is_cut_short, is_cut_short)
    finished = query(exam, "SELECT * FROM results WHERE id = 1")
    exam.start()
    assert verdict_on(ann.get(first).text) == "WA" and verdict_on(bob.judged(last)) == "AC"
    assert exam.totals() == {"Ann": "100", "Bob": "100", "Cid": "0"}
    assert query(exam, "SELECT * FROM results WHERE id = 1") == finished
    assert "made" not in exam.child.output


def test_a_double_click_makes_one(newcomer):
    with ThreadPoolExecutor(6) as clicks:
        (path,) = set(clicks.map(lambda _: newcomer.submit("sum", RIGHT), range(6)))
    assert len({path, newcomer.submit("sum", WRONG), newcomer.submit("sum", RIGHT)}) == 3


def test_what_cannot_be_stored_is_not_acknowledged(serve):
    exam = serve()
    ann = exam.visitor("ann")
    for table in ("submissions", "results"):
        query(
            exam,
            f"CREATE TRIGGER no_{table} BEFORE INSERT ON {table} BEGIN SELECT RAISE(FAIL, 'disk full'); END",
        )
    response = ann.post("/problems/sum", source=RIGHT, language="python3")
    assert response.status_code == 503 and "did not store" in error_on(response) and RIGHT in response.text
    query(exam, "DROP TRIGGER no_submissions")
    assert verdict_on(page := ann.judged(ann.submit("sum", RIGHT))) == "JE" and "disk full" not in page
    assert board(ann)["Ann"][-1] == "?1" and exam.gradebook()["ann"]["total"] == ""
    query(exam, "DROP TRIGGER no_results")
    exam.reload()
    assert exam.totals()["Ann"] == "100"


def test_the_servers_clock_decides_lateness(serve):
    exam = serve(start=minutes(-60), end=minutes(60))
    ann, bob = exam.visitor("ann"), exam.visitor("bob")
    ann.judged(ann.submit("sum", SMALL))

    # Bob begins his request in time, and ends it late.
    body = urlencode({"csrf_token": bob.token, "source": RIGHT, "language": "python3"})
    ((name, cookie),) = bob.client.cookies.items()
    head = (
        f"POST /problems/sum HTTP/1.1\r\nHost: localhost\r\nCookie: {name}={cookie}\r\n"
        f"Content-Length: {len(body)}\r\n"
        "Date: Mon, 01 Jan 2001 00:00:00 GMT\r\nContent-Type: application/x-www-form-urlencoded\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", bob.client.base_url.port)) as connection:
        connection.sendall((head + body[:-1]).encode())
        time.sleep(0.3)
        exam.reload(end=datetime.now(UTC).isoformat())
        connection.sendall(body[-1:].encode())
        assert b" 303 " in connection.recv(100)
    assert "Accepted late" in words(ann.judged(ann.submit("sum", RIGHT)))
    assert exam.totals() == {"Ann": "30", "Bob": "0", "Cid": "0"}
    assert "it came after the end" in exam.gradebook()["bob"]["notes"]

    exam.jury.post(exam.page_of("bob"), action="time", minutes=30).raise_for_status()
    assert exam.totals() == {"Ann": "30", "Bob": "100", "Cid": "0"}
    assert "Time left" in bob.get("/").text and "has ended" in ann.get("/").text
    exam.reload(late_penalty="25%")
    assert exam.totals() == {"Ann": "75", "Bob": "100", "Cid": "0"}
    exam.reload(late_penalty="0%")
    assert exam.totals()["Ann"] == "100"


def test_a_flood_delays_another_by_one_turn(serve):
    exam = serve("-j", 1)
    ann, bob = exam.visitor("ann"), exam.visitor("bob")
    flood = [
        ann.post("/problems/sum", source=f"{napping(1)}#{each}", language="python3") for each in range(13)
    ]
    assert [each.status_code for each in flood] == [200] * 12 + [429]
    assert "too often" in error_on(flood[-1]) and "#12" in flood[-1].text
    path = bob.submit("sum", RIGHT)
    ((before,),) = query(exam, "SELECT count(*) FROM results")
    bob.judged(path)
    ((place,),) = query(
        exam, "SELECT results.id FROM results JOIN submissions USING (program) WHERE account = 3"
    )
    assert place <= before + 2


def test_too_many_or_too_large_requests_are_refused(newcomer, shared_exam):
    response = newcomer.post("/questions", text="x" * 40_000)
    assert response.status_code == 413 and "32 KiB" in error_on(response)
    assert newcomer.post("/questions", text="x" * 2001).status_code == 413
    assert newcomer.post("/problems/sum", {"file": ("a.py", b"#" * (18 << 20))}).status_code == 413
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert newcomer.client.post("/questions", content=iter([b"text=x"]), headers=form).status_code == 400
    assert [newcomer.post("/questions", text=each).status_code for each in range(11)] == [200] * 10 + [429]
    assert 429 in (newcomer.get("/changes").status_code for _ in range(20_000))
    assert shared_exam.jury.get("/").status_code == 200


FIELDS = [
    "action",
    "problem",
    "text",
    "login",
    "name",
    "source",
    "language",
    "input",
    "score",
    "reason",
    "minutes",
]
VALUES = st.text(max_size=12) | st.sampled_from(
    ["sum", "adjust", "undo", "move", "apart", "time", "input", "rejudge", "python3", "9" * 5000]
)


@settings(max_examples=120, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from([page.path for page in PAGES if not page.path.startswith("/sign")]),
    st.sampled_from(["sum", "1", "2", "0", "²", "9" * 30, "%00", "%ff"]),
    st.dictionaries(
        st.sampled_from([*FIELDS, "page", "file", "statement", "verdict", "since"]), VALUES, max_size=6
    ),
    st.binary(max_size=40),
    st.sampled_from(["multipart/form-data", "multipart/form-data; boundary=x", "application/json", None]),
)
def test_no_request_ends_in_a_server_error(shared_exam, path, filling, fields, junk, kind):
    path, jury = path.partition("{")[0] + filling * ("{" in path) + path.partition("}")[2], shared_exam.jury
    sent = (
        jury.client.post(path, content=junk, headers={"Content-Type": kind})
        if kind
        else jury.post(path, **fields)
    )
    got = jury.get(path, params=fields)
    assert sent.status_code < 500 and got.status_code < 500
    if got.status_code == 429:
        time.sleep(int(got.headers["Retry-After"]))


@pytest.mark.slow
def test_workers_judge_for_the_site(rig, serve):
    require("redis-server")
    redis = rig.redis()
    exam = serve(broker=rig.url)
    ann, bob = exam.visitor("ann"), exam.visitor("bob")
    first = ann.submit("sum", SMALL)
    rig.worker("a", "-j", 2, "--language", "python3")
    assert "30 / 100" in words(ann.judged(first))
    slow = ann.submit("sum", napping(15))
    ann.once(slow, lambda page: verdict_on(page) == "running")
    bob.post("/problems/sum", action="input", source=RIGHT, language="python3", input="1110 1")
    bob.once("/problems/sum", lambda page: "Output 1111" in words(page))
    assert verdict_on(ann.get(slow).text) == "running"
    redis.kill()
    last = bob.submit("sum", RIGHT)
    rig.redis()
    assert verdict_on(bob.judged(last)) == "AC"
    assert exam.totals() == {"Ann": "100", "Bob": "100", "Cid": "0"}
    assert query(exam, "SELECT DISTINCT worker FROM results") == [("a",)]
    assert exam.stop() == 0
