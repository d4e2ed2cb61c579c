"""What `judge serve` and `judge api` share."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from judge.base.errors import InputError


def add_address_options(parser: argparse.ArgumentParser, port: int) -> None:
    add = parser.add_argument
    add(
        "--host", default="127.0.0.1", metavar="H", help="listen on this address (default: this machine only)"
    )
    add("--port", type=_port, default=port, metavar="N", help="0 takes any free one (default: %(default)s)")


@contextmanager
def importing_server() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(f"a server needs {error.name}: install judgebox with its extra `serve`") from error


def _port(text: str) -> int:
    if not (text.isdecimal() and len(text) < 6 and int(text) < 1 << 16):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
