"""testgen stress: find a small input on which a solution fails."""

import argparse
import os
import time
from pathlib import Path

from judge import load_program, open_problem, open_sandbox
from judge.authoring import apply_overrides, build, explain, paint, prepare_program
from judge.base.console import print_notices
from judge.base.errors import ExitStatus, InputError
from judge.base.text import count_of, one_line
from judge.cli.options import (
    add_jobs_option,
    add_judging_options,
    overrides_from,
    positive_integer,
    positive_number,
)
from testgen.cli.tools import add_tool_options, tools_from
from testgen.search import Failure, Inputs, ProgramUnderTest
from testgen.search.show import excerpt
from testgen.stress import Stress, bare_problem, blaming_the_tools, save_failure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s PROBLEM SOLUTION [options]\n       %(prog)s --generator G --reference R SOLUTION [options]"
    )
    add = parser.add_argument
    # With nargs="?", argparse would refuse an option between the two.
    add("problem", metavar="PROBLEM", help="a bundled id, a package or a folder of tests").required = False
    add("solution", metavar="SOLUTION", help="the program to test").required = False
    add("--out", type=Path, default=Path(), metavar="DIR", help="for failing.in, .ans and .out (default: .)")
    add("--seed", metavar="S", help="repeat the run that printed this seed")
    add("--seconds", type=positive_number, default=30, metavar="N", help="how long to search (default: 30)")
    add("--rounds", type=positive_integer, metavar="N", help="stop after this many inputs")
    add("--shrink-seconds", type=positive_number, default=30, metavar="N", help="for shrinking (default: 30)")
    add("--from", dest="start", metavar="CASE", help="shrink this failing test, or this input file")
    add_tool_options(parser)
    add("--language", metavar="L", help="the solution's language, if its extension does not tell")
    add_jobs_option(parser)
    add_judging_options(parser, own_defaults=True)


def run(args: argparse.Namespace) -> int:
    if args.solution is None:
        args.problem, args.solution = None, args.problem
    if args.solution is None or not (args.problem or (args.reference and (args.generator or args.start))):
        raise InputError("give PROBLEM and SOLUTION, or --generator G --reference R and SOLUTION")
    if args.out.exists() and not args.out.is_dir():
        raise InputError(f"{args.out}: --out must be a folder")
    solution = load_program(Path(args.solution), args.language, encoding=args.encoding)
    print_notices(solution.notices)
    tools = tools_from(args)
    seed = str(int.from_bytes(os.urandom(3))) if args.seed is None else args.seed
    with open_sandbox(no_sandbox=args.no_sandbox) as sandbox:
        if args.problem:
            problem = open_problem(args.problem, sandbox, overrides_from(args))
        else:
            problem = apply_overrides(bare_problem(), overrides_from(args))
        print_notices(problem.notices)
        solution = prepare_program(problem, solution)
        executable = build(solution, sandbox, limits=problem.compile_limits, static=True)
        with blaming_the_tools(), Inputs(problem, sandbox, seed, tools) as inputs:
            stress = Stress(
                inputs, ProgramUnderTest(problem, executable, sandbox), lambda notice: print_notices([notice])
            )
            failure = _replay(stress, args.start) if args.start else _search(stress, seed, args)
            if failure is None:
                return ExitStatus.OK
            save_failure(failure, args.out)  # An interrupt while shrinking must not lose it.
            small = stress.shrink(failure, args.shrink_seconds)
    save_failure(small, args.out)
    _show(failure, small, args.out)
    return ExitStatus.FALLS_SHORT


def _search(stress: Stress, seed: str, args: argparse.Namespace) -> Failure | None:
    print(f"seed {one_line(seed)}", flush=True)
    start = time.monotonic()
    rounds, failure = stress.search(args.seconds, args.rounds, args.jobs)
    if failure:
        print(f"{_verdict(failure)} in round {rounds}", flush=True)
    else:
        print(f"no failure in {count_of(rounds, 'round')} ({time.monotonic() - start:.1f} s)")
    return failure


def _replay(stress: Stress, wanted: str) -> Failure | None:
    failure = stress.replay(wanted)
    if failure:
        name = wanted if failure.case.name == "fresh" else failure.case.name
        print(f"{_verdict(failure)} on {one_line(name)}", flush=True)
    else:
        print(f"the solution passes {one_line(wanted)}, so there is nothing to shrink")
    return failure


def _verdict(failure: Failure) -> str:
    return paint(failure.result.verdict, failure.result.verdict)


def _show(first: Failure, small: Failure, folder: Path) -> None:
    size = count_of(small.case.input.size, "byte")
    print(f"\ninput ({size if small is first else f'shrunk from {first.case.input.size} to {size}'}):")
    print(excerpt(small.case.input))
    print(f"\n{explain(small.result)}")
    print(f"\nwrote {one_line(str(folder / 'failing.in'))}, failing.ans (expected) and failing.out (yours)")
