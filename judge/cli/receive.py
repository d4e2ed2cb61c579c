"""judge receive [DIR]"""

import argparse
from functools import partial
from pathlib import Path

from judge.base.console import print_notices, tell
from judge.base.errors import ExitStatus
from judge.receiving.listener import PORTS, listen
from judge.receiving.receiver import receive
from judge.receiving.template import default_template, read_template


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, nargs="?", default=Path(), metavar="DIR", help="where problems go (default: .)")
    add(
        "--port",
        type=int,
        metavar="N",
        help=f"listen here (default: {PORTS[0]}, or the next free port that the extension sends to)",
    )
    add(
        "--template",
        type=Path,
        metavar="PATH",
        help="a source, or a folder of files, to start each problem with (default: template/ in judgebox's "
        "configuration folder)",
    )


def run(args: argparse.Namespace) -> int:
    template = read_template(args.template)
    print_notices(template.notices)
    accept = partial(receive, root=args.folder, template_path=args.template)
    with listen(PORTS if args.port is None else [args.port], accept) as listener:
        args.folder.mkdir(parents=True, exist_ok=True)
        port = listener.server_address[1]
        tell(f"listening on 127.0.0.1:{port}; click Competitive Companion on a problem or a contest")
        if port not in PORTS:
            tell(f"the extension sends here only if {port} is among the custom ports in its options")
        if not template.files:
            tell(f"to start each problem with a source, put it in {args.template or default_template()}")
        listener.serve_forever()
    return ExitStatus.OK
