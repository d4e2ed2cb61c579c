"""testgen kit PROBLEM --out DIR"""

import argparse
import sys
from pathlib import Path

from judge.base.errors import ExitStatus
from judge.base.text import one_line
from judge.cli.options import add_sandbox_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help="a bundled id, or a package")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a new folder, or a .zip")
    add_sandbox_option(parser)


def run(args: argparse.Namespace) -> int:
    from testgen.export.loading import load_with_time_limit
    from testgen.kit import write_kit

    problem = load_with_time_limit(args.problem, no_sandbox=args.no_sandbox)
    for notice in (*problem.notices, *write_kit(problem, args.out)):
        print(f"note: {one_line(notice)}", file=sys.stderr)
    print(one_line(f"wrote the kit of {problem.id} to {args.out}"))
    return ExitStatus.OK
