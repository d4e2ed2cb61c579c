import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from judge.base.errors import InputError
from judge.server.api.callback_hosts import CallbackHosts
from tests.judge.server.api.server import encoded, serving, until


class Receiver(BaseHTTPRequestHandler):
    def do_PUT(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append((self.path, body))
        if self.path == "/hang" and len(self.server.received) == 1:
            self.rfile.read(1)
            return
        self.send_response(307 if self.path == "/redirect" else 204)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.received, server.host = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_the_result_is_put_in_base64_and_no_redirect_is_followed(tmp_path, receiver):
    with serving(tmp_path, "--callback-host", receiver.host) as api:
        token = api.submit("print(1)", callback_url=f"http://{receiver.host}/done?id=1")
        [(path, body)] = until(lambda: receiver.received)
        assert path == "/done?id=1" and body["stdout"] == encoded("1\n")
        assert body == api.http.get(f"/submissions/{token}?base64_encoded=true").json()

        token = api.submit("print(1)", callback_url=f"http://{receiver.host}/redirect")
        until(lambda: f"the callback of {token} failed: the reply was 307" in api.log)
        assert [path for path, _ in receiver.received[1:]] == ["/redirect"] * 3


def test_a_callback_that_was_cut_off_is_sent_after_a_restart(tmp_path, receiver):
    with serving(tmp_path, "--callback-host", receiver.host, "-j1") as api:
        token = api.submit("print(1)", callback_url=f"http://{receiver.host}/hang")
        until(lambda: receiver.received)
        assert api.run("print(1)")["status_id"] == 3
    with serving(tmp_path, "--callback-host", receiver.host):
        until(lambda: len(receiver.received) > 1)
    assert [body["token"] for _, body in receiver.received] == [token, token]


HOSTS = CallbackHosts(["Example.org", "localhost:8080", "[::1]:9000", "plain.example:80"])


@pytest.mark.parametrize(
    "url",
    [
        "http://example.org/a?b",
        "https://EXAMPLE.org:443",
        "http://localhost:8080/",
        "http://[::1]:9000",
        "http://plain.example",
    ],
)
def test_a_listed_host(url):
    assert HOSTS.check(url) == url


@pytest.mark.parametrize(
    "url",
    [
        "http://example.org:8080",
        "http://localhost",
        "https://plain.example",
        "http://example.org.other.example",
        "http://sub.example.org",
        "http://example.org@other.example",
        "http://other.example#@example.org",
        "ftp://example.org",
        "example.org",
        "http://example.org\n",
    ],
)
def test_any_other(url):
    with pytest.raises(InputError, match=r"does not list|is not an http"):
        HOSTS.check(url)
