"""testgen mutate: measure how many planted bugs the tests catch."""

import argparse
from pathlib import Path

from judge import open_problem, open_sandbox
from judge.base.console import print_notices, show_progress
from judge.base.errors import ExitStatus, InputError
from judge.cli.options import (
    add_jobs_option,
    add_judging_options,
    overrides_from,
    positive_integer,
    positive_number,
)
from testgen.mutate.measure import ROUNDS, SEARCH_SECONDS, measure
from testgen.mutate.report import render, save_tests
from testgen.programs import load_own_program


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("problem", metavar="PROBLEM", help="a bundled id, a package or a folder of tests")
    add(
        "--solution",
        type=Path,
        metavar="FILE",
        help="the Python, C or C++ solution to mutate (default: the naive one)",
    )
    add("--out", type=Path, metavar="DIR", help="write the offered tests here, as .in and .ans")
    add("--seed", default="0", metavar="S", help="for the search (default: 0)")
    add(
        "--rounds",
        type=positive_integer,
        default=ROUNDS,
        metavar="N",
        help=f"how many fresh inputs to try on the survivors (default: {ROUNDS})",
    )
    add(
        "--seconds",
        type=positive_number,
        default=SEARCH_SECONDS,
        metavar="N",
        help=f"the most that this search may take (default: {SEARCH_SECONDS})",
    )
    add_jobs_option(parser)
    add_judging_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.out and args.out.exists() and not args.out.is_dir():
        raise InputError(f"{args.out}: --out must be a folder")
    solution = args.solution and load_own_program(args.solution, encoding=args.encoding)
    with open_sandbox(no_sandbox=args.no_sandbox) as sandbox:
        problem = open_problem(args.problem, sandbox, overrides_from(args))
        print_notices((*problem.notices, *(solution.notices if solution else ())))
        strength = measure(
            problem,
            sandbox,
            solution=solution,
            seed=args.seed,
            rounds=args.rounds,
            seconds=args.seconds,
            jobs=args.jobs,
            progress=show_progress,
            encoding=args.encoding,
        )
    print(render(strength))
    print_notices(strength.notices)
    if args.out:
        save_tests(strength, args.out)
    return ExitStatus.FALLS_SHORT if strength.falls_short else ExitStatus.OK
