"""The shapes of requests and replies, and Judge0's errors."""

import base64
import re
import uuid

import pytest

from tests.judge.server.api.server import PYTHON, SLEEP, SUM, C, encoded, until, zipped

HELLO = {"source_code": "print('hello')", "language_id": PYTHON}
JSON = {"Content-Type": "application/json"}
WAIT = {"wait": "true"}


def test_without_wait_the_reply_is_a_token(api):
    reply = api.post(SLEEP, stdin="1")
    assert (reply.status_code, list(reply.json())) == (201, ["token"])
    token = reply.json()["token"]
    assert uuid.UUID(token).version == 4
    until(lambda: api.fetch(token)["status"] == {"id": 2, "description": "Processing"})
    api.finished(token)
    shown = api.http.get(f"/submissions/{token}").json()
    assert re.fullmatch(r"\d+\.\d{1,3}", shown.pop("time")) and shown.pop("memory") > 1000
    status = {"id": 3, "description": "Accepted"}
    empty = dict.fromkeys(("stderr", "compile_output", "message"))
    assert shown == {"stdout": "awake\n", "token": token, "status": status, **empty}


def test_what_waiting_returns_is_what_is_stored(api):
    done = api.run(SUM, C, stdin="1 2", cpu_time_limit=2, additional_files=zipped({"a": "b"}))
    assert done == api.fetch(done["token"]) and len(done) == 35 and done["cpu_time_limit"] == "2.0"


def test_fields(api):
    reply = api.post("print(1)", params={**WAIT, "fields": "stdout,language_id"})
    assert reply.json() == {"stdout": "1\n", "language_id": PYTHON}
    reply = api.post("print(1)", params={"fields": "stdout,colour,id"})
    assert (reply.status_code, reply.json()) == (400, {"error": "invalid fields: [colour, id]"})


def test_base64_may_have_line_breaks_and_any_bytes(api):
    source = base64.encodebytes(b"import os; os.write(1, os.read(0, 9)); exit(1)" + b" " * 99).decode()
    reply = api.post(source, stdin="/wA", params={**WAIT, "base64_encoded": "true"}).json()
    assert (reply["stdout"], reply["message"]) == (encoded(b"\xff\0"), encoded("ended with exit status 1"))


def test_output_that_is_not_text_needs_base64(api):
    reply = api.post(r"import os; os.write(1, b'\xff')", params=WAIT)
    assert reply.status_code == 201 and "base64_encoded=true" in reply.json()["error"]
    token = reply.json()["token"]
    assert api.http.get(f"/submissions/{token}").status_code == 400
    assert api.http.get(f"/submissions/batch?tokens={token}").status_code == 400
    assert api.http.get(f"/submissions/{token}?fields=status_id").json() == {"status_id": 3}


def test_a_form_a_final_slash_and_parameters_in_either_place(api):
    replies = [
        api.http.post("/submissions/?base64_encoded=false&wait=true", json=HELLO),
        api.http.post(
            "/submissions", data={**HELLO, **WAIT, "cpu_time_limit": "", "enable_network": "false"}
        ),
        api.http.post("/submissions", params={**HELLO, **WAIT}),
    ]
    assert [reply.json()["stdout"] for reply in replies] == ["hello\n"] * 3


def test_a_batch_tells_of_each_submission(api):
    batch = [HELLO, {"language_id": 1234, "source_code": "x"}, 5, {**HELLO, "expected_output": "bye"}]
    reply = api.http.post("/submissions/batch", json={"submissions": batch})
    first, unknown, number, last = reply.json()
    assert (reply.status_code, unknown) == (201, {"language_id": ["language with id 1234 doesn't exist"]})
    assert number == {"submission": ["must be an object"]}
    tokens = [api.finished(last["token"])["token"], "nothing", api.finished(first["token"])["token"]]
    shown = api.http.get("/submissions/batch", params={"tokens": ",".join(tokens), "fields": "status_id"})
    assert shown.json() == {"submissions": [{"status_id": 4}, None, {"status_id": 3}]}
    assert api.http.post("/submissions/batch", json={"submissions": [{}]}).status_code == 422


@pytest.mark.parametrize("size", [0, 21])
def test_the_size_of_a_batch(api, size):
    posted = api.http.post("/submissions/batch", json={"submissions": [HELLO] * size})
    fetched = api.http.get("/submissions/batch", params={"tokens": ",".join("x" * size)})
    for reply in (posted, fetched):
        assert reply.status_code == 400 and "from 1 to 20" in reply.json()["error"]


def test_every_bad_field_is_named(api):
    reply = api.http.post("/submissions", json={"source_code": " \n", "wall_time_limit": 150})
    assert reply.status_code == 422
    assert reply.json() == {
        "source_code": ["can't be blank"],
        "language_id": ["can't be blank"],
        "wall_time_limit": ["must be less than or equal to 20.0"],
    }


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("enable_network", True, "network is not allowed"),
        ("callback_url", "http://127.0.0.1/", "--callback-host"),
        ("language_id", 89, "multi-file"),
        ("language_id", 72, "(ruby) is not installed"),
        ("language_id", 71.5, "integer"),
        ("compiler_options", "-O2", "not compiled"),
        ("command_line_arguments", "'a", "no closing quotation"),
        ("command_line_arguments", "a\0", "NUL"),
        ("command_line_arguments", "a" * 513, "maximum is 512"),
        ("memory_limit", 2047, "greater than or equal to 2048"),
        ("memory_limit", "much", "not a number"),
        ("memory_limit", 10**400, "not a number"),
        ("redirect_stderr_to_stdout", "maybe", "true or false"),
        ("stdin", 5, "must be a string"),
        ("additional_files", "#", "not valid base64"),
        ("additional_files", encoded("text"), "not a zip"),
        ("additional_files", zipped({"../a": ""}), "leads outside"),
        ("additional_files", zipped({"a": bytes(11 << 20)}), "10240 KiB"),
        ("additional_files", zipped(dict.fromkeys(map(str, range(1001)), "")), "at most 1000"),
        ("additional_files", zipped({"script.py/a": ""}), "script.py"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_honoured_is_refused_by_name(api, field, value, cause):
    reply = api.http.post("/submissions", json={**HELLO, field: value})
    assert (reply.status_code, list(reply.json())) == (422, [field])
    assert cause in reply.json()[field][0]


@pytest.mark.parametrize(
    ("body", "headers", "status", "cause"),
    [
        (b"{", JSON, 400, "not valid JSON"),
        (b"\xff", JSON, 400, "not valid JSON"),
        (b"[]", JSON, 400, "must be a JSON object"),
        (b"[" * 99_000, JSON, 400, "nested too deeply"),
        (b"[" + b'"",' * 5_000_000 + b"1]", JSON, 400, "outside strings"),
        (b'"' + b'\\"' * 1_000_000, JSON, 400, "not valid JSON"),
        (b'{"fields": "\\ud800"}', JSON, 400, "invalid fields"),
        (b" " * (16 << 20) + b"{}", JSON, 413, "16 MiB"),
        ([b" " * (1 << 20)] * 17, JSON, 413, "16 MiB"),
        (b"{}", {"Content-Type": "text/plain"}, 415, "application/json"),
        (b"{}", {"Content-Type": "application/x-www-form-urlencoded"}, 415, "application/json"),
        (b"stdin=%ff", {"Content-Type": "application/x-www-form-urlencoded"}, 400, "not a valid form"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_body(api, body, headers, status, cause):
    reply = api.http.post("/submissions", content=body, headers=headers)
    assert reply.status_code == status and cause in reply.json()["error"]


@pytest.mark.parametrize(
    ("method", "path", "status", "cause"),
    [
        ("GET", "/submissions/nothing", 404, "no submission"),
        ("GET", "/languages/1", 404, "no language"),
        ("GET", "/statistics", 404, "no route GET /statistics"),
        ("PUT", "/about", 405, "no route PUT /about"),
        ("GET", "/submissions", 403, "list or delete"),
        ("DELETE", "/submissions/any", 403, "list or delete"),
    ],
)
def test_what_is_not_there(api, method, path, status, cause):
    reply = api.http.request(method, path)
    assert reply.status_code == status and cause in reply.json()["error"]


def test_the_statuses_have_judge0s_names(api):
    names = {each["id"]: each["description"] for each in api.http.get("/statuses").json()}
    assert [names[number] for number in (1, 5, 8, 11, 12, 13)] == [
        "In Queue",
        "Time Limit Exceeded",
        "Runtime Error (SIGXFSZ)",
        "Runtime Error (NZEC)",
        "Runtime Error (Other)",
        "Internal Error",
    ]
