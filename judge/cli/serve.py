"""judge serve CONTEST --out DIR"""

import argparse
import socket
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from judge.base.console import print_notices, tell
from judge.base.errors import ExitStatus
from judge.cli.contest_options import add_contest_options, with_contest_options
from judge.cli.executors import add_broker_option, open_executor
from judge.cli.options import add_jobs_option, add_judging_options
from judge.cli.server_options import add_address_options, importing_server
from judge.contest.definition import Contest, contest_file_in, open_contest
from judge.contest.site_rules import Feedback
from judge.languages.include_dirs import check_apart


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "problems",
        nargs="+",
        metavar="PROBLEM",
        help="one contest file; or bundled ids, packages and folders of tests, for a practice site",
    )
    add("--out", type=Path, required=True, metavar="DIR", help="where accounts, submissions and reports go")
    add_address_options(parser, port=8000)
    add("--url", type=_url, metavar="URL", help="the site's address behind a proxy, as https://NAME")
    add(
        "--signup",
        action=argparse.BooleanOptionalAction,
        help="let people make their own accounts (default: for bare problems without a roster)",
    )
    add(
        "--feedback", choices=[each.value for each in Feedback], help="what contestants learn of a submission"
    )
    add(
        "--new-jury-password", action="store_true", help="replace the jury's password, if it is lost or known"
    )
    add_contest_options(parser)
    add_broker_option(parser)
    add_jobs_option(parser)
    add_judging_options(parser, several_problems=True, with_rules=True)


def run(args: argparse.Namespace) -> int:
    with importing_server():
        from judge.server.listening import open_port, serve
        from judge.server.site.app import make_app
        from judge.server.site.site import Site
        from judge.server.site.slips import JURY_FILE
        from judge.server.site.storage import open_shared_store

    contest, port = _contest(args), open_port(args.host, args.port)
    url = args.url or port.url.replace("0.0.0.0", socket.gethostname()).replace("[::]", socket.gethostname())
    with open_shared_store(args.out) as store, open_executor(args, [args.out]) as executor:
        site = Site(store, executor, partial(_contest, args), url)
        with site.running(contest, new_jury_password=args.new_jury_password):
            if (args.out / JURY_FILE).exists():
                tell(f"the jury signs in as `jury`, with the password in {args.out / JURY_FILE}")
            address = port.url if url == port.url else f"{port.url}, for {url}"
            tell(f"listening on {address}; Ctrl-C stops the site")
            public_host = urlsplit(args.url).hostname if args.url else None
            serve(make_app(site), port, public_host=public_host, on_stop=site.changes.close)
        if not site.judging.by_id:
            return ExitStatus.OK
        status = site.write_reports()
        print_notices(site.report_notices)
        lack = "" if status is ExitStatus.OK else ", but some scores are missing: see the notices"
        tell(f"wrote the reports in {args.out}{lack}")
        return status


def _contest(args: argparse.Namespace) -> Contest:
    contest = with_contest_options(open_contest(args.problems, args.encoding), args)
    for overrides in contest.overrides.values():
        check_apart(overrides.include_dirs, [*contest.own_paths, args.out])
    is_practice = contest_file_in(args.problems) is None and contest.roster is None
    signup = (contest.site.signup or is_practice) if args.signup is None else args.signup
    feedback = Feedback(args.feedback or contest.site.feedback)
    takes_late_work = contest.site.takes_late_work or args.late_penalty is not None
    rules = replace(contest.site, signup=signup, feedback=feedback, takes_late_work=takes_late_work)
    return replace(contest, site=rules)


def _url(text: str) -> str:
    try:
        parts = urlsplit(text)
        is_plain = (
            parts.hostname
            and parts.port != 0
            and not (parts.path.strip("/") or parts.query or parts.username)
        )
    except ValueError:
        is_plain = False
    if not (is_plain and parts.scheme in ("http", "https") and "*" not in text):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not an address such as https://judge.example, with no path"
        )
    return f"{parts.scheme}://{parts.netloc}"
