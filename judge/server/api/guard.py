"""Who may use the API: those who have the token; and without one, programs but not web pages."""

import ipaddress
import secrets
import socket
from collections.abc import Collection
from dataclasses import dataclass
from http import HTTPStatus

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

TOKEN_HEADER = "X-Auth-Token"


@dataclass(frozen=True)
class AccessGuard:
    app: ASGIApp
    tokens: Collection[str]
    origins: Collection[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(HTTPConnection(scope)) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send)

    def _refusal(self, request: HTTPConnection) -> JSONResponse | None:
        if self.tokens and not self._has_token(request):
            cause = f"give the server's token in the header {TOKEN_HEADER}"
            return JSONResponse({"error": cause}, HTTPStatus.UNAUTHORIZED)
        if not self.tokens and _is_from_a_page(request) and request.headers.get("origin") not in self.origins:
            cause = "a web page may use this API only if --allow-origin lists it"
            return JSONResponse({"error": cause}, HTTPStatus.FORBIDDEN)
        return None

    def _has_token(self, request: HTTPConnection) -> bool:
        given = request.headers.get(TOKEN_HEADER) or request.query_params.get(TOKEN_HEADER, "")
        return any(secrets.compare_digest(given.encode(), token.encode()) for token in self.tokens)


def is_loopback(host: str) -> bool:
    """Whether only this machine could reach a server there."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return False
    return all(ipaddress.ip_address(address[0]).is_loopback for *_, address in found)


def _is_from_a_page(request: HTTPConnection) -> bool:
    """Any page can make a browser post a form to loopback, but none can make it leave these headers out."""
    return "origin" in request.headers or request.headers.get("sec-fetch-site", "none") != "none"
