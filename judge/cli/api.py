"""judge api [PROBLEM|CONTEST]..."""

import argparse
import os
import re
from pathlib import Path

import platformdirs

from judge.base.console import print_notices, tell
from judge.base.errors import ExitStatus, InputError
from judge.cli.options import add_encoding_option, add_jobs_option, positive_integer, positive_number
from judge.cli.server_options import add_address_options, importing_server
from judge.contest.definition import open_contest

_TOKEN_VARIABLE = "JUDGE_API_TOKEN"
_SAFE_TOKEN_CHARACTERS = 16


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "problems",
        nargs="*",
        metavar="PROBLEM|CONTEST",
        help="what /problems serves; Judge0's routes need none",
    )
    add_address_options(parser, 2358)
    add(
        "--token",
        help=f"what clients must send as X-Auth-Token (default: ${_TOKEN_VARIABLE}, unseen by `ps`)",
    )
    add(
        "--public-host",
        metavar="NAME",
        help="the name under which a proxy on this machine passes requests on",
    )
    add(
        "--allow-origin",
        dest="origins",
        type=_origin,
        action="append",
        default=[],
        metavar="URL",
        help="let the web pages of this site use the API (repeatable)",
    )
    add(
        "--callback-host",
        dest="callback_hosts",
        action="append",
        default=[],
        metavar="HOST[:PORT]",
        help="let a callback_url lead there (repeatable; default: no callbacks)",
    )
    add("--out", type=Path, metavar="DIR", help="keep submissions here (default: in judgebox's data folder)")
    add(
        "--keep-days",
        type=positive_number,
        default=7,
        metavar="N",
        help="forget a finished submission after so long (default: %(default)s)",
    )
    add(
        "--keep-mib",
        type=positive_integer,
        default=1024,
        metavar="N",
        help="forget the oldest sooner if together they fill more (default: %(default)s)",
    )
    add(
        "--max-queue",
        type=positive_integer,
        default=1000,
        metavar="N",
        help="refuse a client's submission while so many of its own wait (default: %(default)s)",
    )
    add_jobs_option(parser)
    add("--time-scale", type=positive_number, metavar="FACTOR", help="multiply the problems' time limits")
    add("--show-secret", action="store_true", help="let the replies under /problems quote secret tests")
    add_encoding_option(parser)


def run(args: argparse.Namespace) -> int:
    with importing_server():
        from judge.server.api.app import ApiSettings, open_api
        from judge.server.api.callback_hosts import CallbackHosts
        from judge.server.listening import open_port, serve

    settings = ApiSettings(
        folder=args.out or platformdirs.user_data_path("judgebox") / "api",
        keep_days=args.keep_days,
        keep_mib=args.keep_mib,
        jobs=args.jobs,
        max_queue=args.max_queue,
        tokens=_tokens(args),
        origins=args.origins,
        callback_hosts=CallbackHosts(args.callback_hosts),
        time_scale=args.time_scale,
        show_secret=args.show_secret,
    )
    contest = open_contest(args.problems, args.encoding)
    port = open_port(args.host, args.port)
    with port.socket, open_api(contest, settings) as (app, stop):
        tell(f"listening on {port.url}; submissions are kept in {settings.folder}")
        serve(app, port, public_host=args.public_host, on_stop=stop)
    return ExitStatus.OK


def _tokens(args: argparse.Namespace) -> list[str]:
    """As in Judge0, spaces part several. This comes before the port is opened."""
    from judge.server.api.guard import is_loopback

    tokens: list[str] = (args.token or os.environ.get(_TOKEN_VARIABLE, "")).split()
    if not all(token.isascii() and token.isprintable() for token in tokens):
        raise InputError("a token may have only the printable characters of ASCII")
    if args.token is not None and not args.token.strip():
        raise InputError("--token is empty")
    if args.public_host or not is_loopback(args.host):
        if not tokens:
            cause = f"anyone who reaches {args.public_host or args.host} could run programs here"
            raise InputError(f"a token is required, or {cause}: set {_TOKEN_VARIABLE} to a long secret")
        if min(map(len, tokens)) < _SAFE_TOKEN_CHARACTERS:
            print_notices([f"a token of fewer than {_SAFE_TOKEN_CHARACTERS} characters may be guessed"])
    return tokens


def _origin(text: str) -> str:
    if not re.fullmatch(r"https?://[\w.:\[\]-]+/?", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a site's address, such as https://example.org")
    return text.lower().removesuffix("/")
