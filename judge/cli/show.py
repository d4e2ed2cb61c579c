"""judge show PROBLEM"""

import argparse

from judge.base.console import print_notices
from judge.base.errors import ExitStatus
from judge.cli import options
from judge.formats.catalog import load_problem
from judge.report.problems import describe_problem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_problem_argument(parser)
    parser.add_argument("--statement", metavar="CODE", help="the statement's language, such as en, zh or vi")
    options.add_encoding_option(parser)


def run(args: argparse.Namespace) -> int:
    problem = load_problem(args.problem, args.encoding)
    print_notices(problem.notices)
    print(describe_problem(problem, args.statement))
    return ExitStatus.OK
