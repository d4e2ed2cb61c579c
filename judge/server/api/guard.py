"""Who may use the API: those who have the token; and without one, programs but not web pages."""

import ipaddress
import secrets
import socket
from collections.abc import Collection
from dataclasses import dataclass, field
from http import HTTPStatus

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from judge.server.api.guesses import TokenGuesses

TOKEN_HEADER = "X-Auth-Token"


@dataclass(frozen=True)
class AccessGuard:
    app: ASGIApp
    tokens: Collection[str]
    origins: Collection[str]
    guesses: TokenGuesses = field(default_factory=TokenGuesses)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None
        if scope["type"] == "http":
            request = HTTPConnection(scope)
            refusal = self._token_refusal(request) if self.tokens else self._page_refusal(request)
            request.state.client = _token_of(request) if self.tokens else _address_of(request)
        await (refusal or self.app)(scope, receive, send)

    def _token_refusal(self, request: HTTPConnection) -> JSONResponse | None:
        if given := _token_of(request):
            # Pages are counted apart, or any of them could lock out the programs on its reader's machine.
            sender = f"{_address_of(request)} {_is_from_a_page(request)}"
            if seconds := self.guesses.seconds_to_wait(sender):  # Even for the right one, or it would show.
                cause = f"too many wrong tokens came from this address: try again in {seconds} s"
                headers = {"Retry-After": str(seconds)}
                return JSONResponse({"error": cause}, HTTPStatus.TOO_MANY_REQUESTS, headers)
            if any(secrets.compare_digest(given.encode(), token.encode()) for token in self.tokens):
                return None
            self.guesses.count(sender, given)
        cause = f"give the server's token in the header {TOKEN_HEADER}"
        return JSONResponse({"error": cause}, HTTPStatus.UNAUTHORIZED)

    def _page_refusal(self, request: HTTPConnection) -> JSONResponse | None:
        if _is_from_a_page(request) and request.headers.get("origin") not in self.origins:
            cause = "a web page may use this API only if --allow-origin lists it"
            return JSONResponse({"error": cause}, HTTPStatus.FORBIDDEN)
        return None


def client_of(request: HTTPConnection) -> str:
    """Whose turn the request takes: its token's, or on a server without tokens its address's."""
    return str(request.state.client)


def is_loopback(host: str) -> bool:
    """Whether only this machine could reach a server there."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return False
    return all(ipaddress.ip_address(address[0]).is_loopback for *_, address in found)


def _token_of(request: HTTPConnection) -> str:
    return request.headers.get(TOKEN_HEADER) or request.query_params.get(TOKEN_HEADER, "")


def _address_of(request: HTTPConnection) -> str:
    return request.client.host if request.client else ""


def _is_from_a_page(request: HTTPConnection) -> bool:
    """Any page can make a browser post a form to loopback, but none can make it leave these headers out."""
    return "origin" in request.headers or request.headers.get("sec-fetch-site", "none") != "none"
