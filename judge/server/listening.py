"""Opens a port, and serves an application on it until Ctrl-C or SIGTERM."""

import ipaddress
import socket
from dataclasses import dataclass

import uvicorn
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp

from judge.base.errors import InputError

_BACKLOG = 4096
_SECONDS_TO_FINISH = 5


@dataclass(frozen=True)
class Port:
    socket: socket.socket

    @property
    def is_loopback(self) -> bool:
        return ipaddress.ip_address(self.socket.getsockname()[0]).is_loopback

    @property
    def host(self) -> str:
        """As a URL writes it."""
        address: str = self.socket.getsockname()[0]
        return f"[{address}]" if ":" in address else address

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.socket.getsockname()[1]}"


def open_port(host: str, number: int) -> Port:
    """Number 0 takes any free port."""
    try:
        family, *_, address = socket.getaddrinfo(host, number, type=socket.SOCK_STREAM)[0]
        return Port(socket.create_server(address, family=family, backlog=_BACKLOG))
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot listen on {host}, port {number}: {cause}") from error


def serve(app: ASGIApp, port: Port, *, public_host: str | None = None) -> None:
    """`public_host` is the name under which a proxy on this machine passes requests on."""
    if port.is_loopback:  # Else any web page could reach it, by pointing a name of its own at this address.
        names = ["localhost", port.host, *filter(None, [public_host])]
        app = TrustedHostMiddleware(app, names, www_redirect=False)
    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,
        server_header=False,
        backlog=_BACKLOG,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    uvicorn.Server(config).run([port.socket])
