"""testgen export PROBLEM --format FORMAT --out PATH"""

import argparse
from pathlib import Path

from judge.authoring import load_with_time_limit
from judge.base.console import print_notices
from judge.base.errors import ExitStatus
from judge.base.text import one_line
from judge.cli.options import add_judging_options, overrides_from
from testgen.export import FORMATS, export_problem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help="a bundled id, a package, or a folder of tests")
    parser.add_argument("--format", choices=FORMATS, required=True, help="the judge to write it for")
    parser.add_argument("--out", metavar="PATH", type=Path, required=True, help="a new folder, or a .zip")
    add_judging_options(parser)


def run(args: argparse.Namespace) -> int:
    problem = load_with_time_limit(args.problem, overrides_from(args), no_sandbox=args.no_sandbox)
    print_notices((*problem.notices, *export_problem(problem, args.format, args.out)))
    print(one_line(f"wrote {problem.id} as {args.format} to {args.out}"))
    return ExitStatus.OK
