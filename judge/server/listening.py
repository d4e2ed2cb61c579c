"""Opens a port, and serves an application on it until Ctrl-C or SIGTERM."""

import ipaddress
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import uvicorn
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp

from judge.base.errors import InputError

_BACKLOG = 4096
_SECONDS_TO_FINISH = 5
_IDLE_SECONDS = 65
"""Longer than a proxy keeps an idle connection, so that it never sends on one that we are closing."""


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
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot listen on {host}, port {number}: {cause}") from error
    # Connections inherit it. Without it, each reply's body waits 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return Port(listener)


def serve(
    app: ASGIApp, port: Port, *, public_host: str | None = None, on_stop: Callable[[], None] = lambda: None
) -> None:
    """`public_host` is the name under which a proxy on this machine passes requests on.

    `on_stop` is called before the server waits for the requests that are still open.
    """
    if port.is_loopback:  # Else any web page could reach it, by pointing a name of its own at this address.
        names = ["localhost", port.host, *filter(None, [public_host])]
        app = TrustedHostMiddleware(app, names, www_redirect=False)
    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=public_host is not None,
        timeout_keep_alive=_IDLE_SECONDS,
        backlog=_BACKLOG,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # Each browser holds a connection or two, and the usual limit is 1,024.
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    server = _StoppingServer(config, on_stop)
    # uvicorn sends itself the signal again when it has stopped, which would skip the caller's last steps.
    handlers = {
        number: signal.signal(number, server.handle_exit) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        server.run([port.socket])
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


class _StoppingServer(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, on_stop: Callable[[], None]) -> None:
        super().__init__(config)
        self._on_stop = on_stop

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._on_stop()
        await super().shutdown(sockets)
