"""Tokens and web pages."""

import argparse

import pytest

from judge.base.errors import InputError
from judge.cli import api as command
from tests.judge.server.api.server import HELLO, serving


def test_every_route_needs_the_token(tmp_path):
    with serving(tmp_path, "--token", "first second", "--public-host", "judge.example") as api:
        paths = api.http.get("/openapi.json", headers={"X-Auth-Token": "first"}).json()["paths"]
        for given in ({}, {"X-Auth-Token": ""}, {"X-Auth-Token": "firs"}, {"X-Auth-Token": b"\xff"}):
            replies = [
                api.http.request(how, path, headers=given) for path in paths for how in ("GET", "POST")
            ]
            assert {reply.status_code for reply in replies} == {401}
        assert api.http.post("/authenticate?X-Auth-Token=second").status_code == 200
        proxied = {"X-Auth-Token": "second", "Host": "judge.example"}
        assert api.http.post("/submissions", json=HELLO, headers=proxied).status_code == 201
        assert "may be guessed" in api.log


def test_guessing_is_slowed_for_the_guesser_alone(tmp_path):
    with serving(tmp_path, "--token=right", "--public-host=judge.example") as api:

        def ask(token, address, **headers):
            return api.http.get(
                "/about", headers={"X-Auth-Token": token, "X-Forwarded-For": address, **headers}
            )

        assert {ask(token, "127.0.0.2").status_code for token in ("", "old") * 20} == {401}
        assert [ask(f"guess{n}", "127.0.0.3").status_code for n in range(11)] == [401] * 10 + [429]
        refusal = ask("right", "127.0.0.3")
        assert refusal.status_code == 429 and 0 < int(refusal.headers["Retry-After"]) <= 60
        assert "too many wrong tokens" in refusal.json()["error"]
        from_a_page = [ask(f"guess{n}", "127.0.0.2", Origin="https://x.example") for n in range(11)]
        assert (from_a_page[-1].status_code, ask("right", "127.0.0.2").status_code) == (429, 200)


def test_without_a_proxy_nobody_chooses_an_address(tmp_path):
    with serving(tmp_path, "--token=right") as api:
        guesses = ({"X-Auth-Token": str(n), "X-Forwarded-For": f"127.0.1.{n}"} for n in range(11))
        assert [api.http.get("/about", headers=each).status_code for each in guesses] == [401] * 10 + [429]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--host=0.0.0.0"], "a token is required"),
        (["--host=::"], "a token is required"),
        (["--host="], "a token is required"),
        (["--public-host=judge.example"], "a token is required"),
        (["--token= "], "empty"),
        (["--token=mật"], "ASCII"),
        (["--callback-host=http://example.org/"], "give HOST or HOST:PORT"),
    ],
)
def test_it_does_not_start(options, cause, monkeypatch):
    monkeypatch.setenv("JUDGE_API_TOKEN", " ")
    monkeypatch.setattr("judge.server.listening.open_port", lambda *_: pytest.fail("a port was opened"))
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    with pytest.raises(InputError, match=cause):
        command.run(parser.parse_args(options))


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://example.org"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost:8000"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "example.org"}, 400),
        ({"Sec-Fetch-Site": "none"}, 201),
    ],
)
def test_no_web_page_runs_code_without_a_token(api, headers, status):
    reply = api.http.post("/submissions", data=HELLO, headers=headers)
    assert reply.status_code == status and "access-control-allow-origin" not in reply.headers


def test_a_listed_site_may(tmp_path):
    with serving(tmp_path, "--allow-origin", "https://IDE.example/") as api:
        ours = {"Origin": "https://ide.example", "Sec-Fetch-Site": "cross-site"}
        asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}
        assert api.http.options("/submissions", headers=ours | asking).status_code == 200
        reply = api.http.post("/submissions", json=HELLO, headers=ours)
        assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (201, ours["Origin"])
        assert api.http.post("/submissions", json=HELLO, headers={"Origin": "https://x.example"}).is_error
