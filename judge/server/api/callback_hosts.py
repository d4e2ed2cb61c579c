"""Where callbacks may go. Without such a list, a client could aim the server at any machine near it."""

from collections.abc import Iterable

import httpx

from judge.base.errors import InputError

_USUAL_PORTS = {"http": 80, "https": 443}


class CallbackHosts:
    def __init__(self, hosts: Iterable[str] = ()) -> None:
        """Each is HOST:PORT, or HOST for the scheme's usual port."""
        self._allowed = {_host_and_port(host) for host in hosts}

    def __bool__(self) -> bool:
        return bool(self._allowed)

    def check(self, url: str) -> str:
        """Returns the URL. It is read by the library that will send to it, so that the two cannot differ."""
        if not self._allowed:
            raise InputError("callbacks are off: the server was started without --callback-host")
        parsed = _parsed(url)
        if parsed is None or parsed.scheme not in _USUAL_PORTS:
            raise InputError("is not an http or https URL")
        ports = {parsed.port} if parsed.port is not None else {None, _USUAL_PORTS[parsed.scheme]}
        if self._allowed.isdisjoint((parsed.raw_host, port) for port in ports):
            raise InputError(f"the server's --callback-host does not list {parsed.netloc.decode()}")
        return url


def _host_and_port(text: str) -> tuple[bytes, int | None]:
    parsed = _parsed(f"//{text}")
    if parsed is None or any(character in text for character in "/?#@*"):
        raise InputError(f"--callback-host {text}: give HOST or HOST:PORT, as in example.org:8080")
    return parsed.raw_host, parsed.port


def _parsed(url: str) -> httpx.URL | None:
    try:
        parsed = httpx.URL(url)
        return parsed if parsed.host else None
    except (httpx.InvalidURL, ValueError):
        return None
