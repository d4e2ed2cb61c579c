"""testgen verify PROBLEM"""

import argparse

from judge.cli.options import add_encoding_option, add_jobs_option, add_sandbox_option, positive_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help="a bundled id, or a package (folder or zip)")
    parser.add_argument(
        "--time-scale",
        metavar="FACTOR",
        type=positive_number,
        default=1.0,
        help="multiply the time limit, on a slower or faster machine",
    )
    add_jobs_option(parser)
    add_encoding_option(parser)
    add_sandbox_option(parser)


def run(args: argparse.Namespace) -> int:
    from judge import open_sandbox
    from judge.base.console import show_progress
    from testgen.verify import verify_package
    from testgen.verify.summary import summarise

    with open_sandbox(no_sandbox=args.no_sandbox) as sandbox:
        verification = verify_package(
            args.problem,
            sandbox,
            time_scale=args.time_scale,
            jobs=args.jobs,
            progress=show_progress,
            encoding=args.encoding,
        )
    print(summarise(verification))
    return verification.exit_status
