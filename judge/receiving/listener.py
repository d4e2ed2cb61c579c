"""The HTTP side: takes the extension's POSTs on loopback, and none that a web page can make.

Any page can send a request to localhost. Three rules each stop a way of doing so:

- The type must be JSON. A page of another origin needs a preflight for that, which is never granted.
- The Host must be a name of loopback. A page whose own name was rebound to 127.0.0.1 needs no preflight.
- An Origin must be an extension's. Browsers put one on every POST that a page makes.
"""

import errno
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from email.message import Message
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from judge.base.console import tell
from judge.base.errors import InputError
from judge.base.text import one_line

PORTS = (10043, 10045, 10042, 6174, 4244, 1327, 27121)
"""The extension sends each problem to all of these. That of cph, the commonest other tool, is taken last."""
MAX_BODY_BYTES = 32 << 20
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?", re.IGNORECASE)
_EXTENSION = re.compile(r"(chrome|moz|safari-web)-extension://[\w-]+")

Accept = Callable[[bytes], str]
"""Takes a request's body, and returns the text of the reply."""


class Listener(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 64
    patience_seconds: float = 10

    def __init__(self, port: int, accept: Accept) -> None:
        super().__init__(("127.0.0.1", port), _ProblemRequest)
        self.accept = accept
        self.told: set[str] = set()


def listen(ports: Sequence[int], accept: Accept) -> Listener:
    """On the first port that is free."""
    for port in ports:
        try:
            return Listener(port, accept)
        except OverflowError:
            raise InputError(f"{port} is no port: give a number from 1 to 65535") from None
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
    busy = f"ports {', '.join(map(str, ports))} are" if ports[1:] else f"port {ports[0]} is"
    raise InputError(f"{busy} in use; give another --port, and add it to the extension's custom ports")


def _refusal(headers: Message, length: int | None) -> tuple[HTTPStatus, str] | None:
    if not _LOOPBACK.fullmatch(",".join(headers.get_all("Host", []))):
        return HTTPStatus.FORBIDDEN, "its Host is not localhost"
    if not all(map(_EXTENSION.fullmatch, headers.get_all("Origin", []))):
        return HTTPStatus.FORBIDDEN, "it comes from a web page, not from an extension"
    # Of `application/json;,text/plain`, a browser may heed the last type, and Python heeds the first.
    if headers.get_content_type() != "application/json" or "," in headers["Content-Type"]:
        return HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "its Content-Type is not application/json"
    if length is None:
        return HTTPStatus.LENGTH_REQUIRED, "it has no valid Content-Length"
    if length > MAX_BODY_BYTES:
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"it is larger than {MAX_BODY_BYTES >> 20} MiB"
    return None


class _ProblemRequest(BaseHTTPRequestHandler):
    server: Listener

    def handle(self) -> None:
        self.connection.settimeout(self.server.patience_seconds)
        with suppress(OSError):  # The extension hangs up after half a second, answered or not.
            super().handle()

    def do_POST(self) -> None:
        stated = self.headers.get("Content-Length", "")
        length = int(stated) if re.fullmatch("[0-9]{1,18}", stated) else None
        if refusal := _refusal(self.headers, length):
            status, cause = refusal
            if cause not in self.server.told:  # Else a page could flood the terminal.
                self.server.told.add(cause)
                tell(f"judge: refused a request: {cause}")
            self._reply(status, cause)
            self._discard(min(length or 0, MAX_BODY_BYTES))
            return
        try:
            self._reply(HTTPStatus.OK, self.server.accept(self._body(length or 0)))
        except InputError as error:
            tell(f"judge: refused: {error}")
            self._reply(HTTPStatus.BAD_REQUEST, str(error))

    def _body(self, length: int) -> bytes:
        with suppress(OSError):
            if len(body := self.rfile.read(length)) == length:
                return body
        raise InputError("the request broke off; if its samples are large, raise the extension's timeout")

    def _discard(self, length: int) -> None:
        """Closing on unread bytes would reset the connection, and the client might miss the reply."""
        while length > 0 and (chunk := self.rfile.read(min(length, 1 << 16))):
            length -= len(chunk)

    def _reply(self, status: HTTPStatus, text: str) -> None:
        body = f"{one_line(text)}\n".encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """What matters is told in our own words."""
