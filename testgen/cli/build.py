"""testgen build PROBLEM"""

import argparse
from pathlib import Path

from judge.base.console import print_notices
from judge.base.errors import ExitStatus
from judge.cli.options import add_encoding_option, add_jobs_option, add_sandbox_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help="a bundled id, or a package that has a plan")
    parser.add_argument("--seed", metavar="S", help="a number or a phrase, in place of the plan's seed")
    parser.add_argument(
        "--out", metavar="DIR", type=Path, help="make DIR a whole package; leave PROBLEM as it is"
    )
    parser.add_argument("--fresh", action="store_true", help="redo even the steps that have not changed")
    add_jobs_option(parser)
    add_encoding_option(parser)
    add_sandbox_option(parser)


def run(args: argparse.Namespace) -> int:
    from judge import open_sandbox
    from judge.authoring import locate_problem
    from judge.base.console import show_progress
    from testgen.build import build_package
    from testgen.build.summary import summarise

    package = locate_problem(args.problem)
    with open_sandbox(no_sandbox=args.no_sandbox) as sandbox:
        build = build_package(
            package,
            sandbox,
            seed=args.seed,
            out=args.out,
            jobs=args.jobs,
            fresh=args.fresh,
            progress=show_progress,
            encoding=args.encoding,
        )
    print_notices(build.notices)
    print(summarise(build))
    return ExitStatus.OK
