"""testgen harden: find what wrong programs get away with, and add the tests that catch them."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

from judge import Program, open_problem, open_sandbox
from judge.authoring import programs_sent
from judge.base.console import print_notices, show_progress
from judge.base.errors import ExitStatus
from judge.cli.options import (
    add_jobs_option,
    add_judging_options,
    add_problem_argument,
    overrides_from,
    positive_integer,
    positive_number,
)
from testgen.cli.tools import add_tool_options, tools_from
from testgen.harden.delivering import Delivery
from testgen.harden.hardening import find_new_tests
from testgen.harden.report import as_json, render
from testgen.mutate.measure import ROUNDS, SEARCH_SECONDS
from testgen.programs import load_own_program
from testgen.search import Inputs
from testgen.stress import blaming_the_tools


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_problem_argument(parser)
    # With nargs="*", argparse would refuse an option between the problem and these.
    add(
        "given",
        nargs="+",
        type=Path,
        default=[],
        metavar="SOLUTION|FOLDER",
        help="more programs to catch: a source, or a folder or zip of submissions as for `judge grade`",
    ).required = False
    add(
        "--group", metavar="G", help="catch the given programs in this subtask, whatever they score elsewhere"
    )
    add("--dry-run", action="store_true", help="show the change, and make none")
    add("--reweigh", action="store_true", help="allow new tests to change what the present ones are worth")
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--out", type=Path, metavar="DIR", help="write the whole hardened package here")
    target.add_argument("--save", type=Path, metavar="DIR", help="write only the new tests, as .in and .ans")
    add("--json", action="store_true", help="print the findings as JSON")
    mutants = parser.add_mutually_exclusive_group()
    mutants.add_argument("--solution", type=Path, metavar="FILE", help="the solution to mutate")
    mutants.add_argument("--no-mutants", action="store_true", help="mutate nothing")
    add("--seed", default="0", metavar="S", help="for the search (default: 0)")
    add(
        "--rounds",
        type=positive_integer,
        default=ROUNDS,
        metavar="N",
        help=f"how many small inputs to try (default: {ROUNDS})",
    )
    add(
        "--seconds",
        type=positive_number,
        metavar="N",
        help=f"for each of the three searches (default: {SEARCH_SECONDS}, and more for a large class)",
    )
    add_tool_options(parser)
    add(
        "--as",
        dest="names",
        action="append",
        default=[],
        metavar="NAME",
        help="a name that students used for the problem (repeatable)",
    )
    add(
        "--language",
        dest="languages",
        action="append",
        default=[],
        metavar="L",
        help="use L for its extensions, as cpp20 for .cpp or pypy3 for .py (repeatable)",
    )
    add_jobs_option(parser)
    add_judging_options(parser)


def run(args: argparse.Namespace) -> int:
    notices: list[str] = []

    def notify(more: Iterable[str]) -> None:
        print_notices(new := [each for each in dict.fromkeys(more) if each not in notices])
        notices.extend(new)

    def show(text: str) -> None:
        if not args.json:
            print(text, flush=True)

    tools = tools_from(args, notify)
    solution = args.solution and load_own_program(args.solution, encoding=args.encoding)
    delivery = Delivery(show, notify, args.dry_run, args.reweigh, args.out, args.save, args.encoding)
    with open_sandbox(no_sandbox=args.no_sandbox) as sandbox:
        sandbox.hide(*args.given)
        problem = open_problem(args.problem, sandbox, overrides_from(args))
        notify((*problem.notices, *(solution.notices if solution else ())))
        given: dict[str, Program] = {}
        for path in args.given:
            sent, remarks = programs_sent(path, problem.id, args.names, args.languages, args.encoding)
            given |= sent
            notify(remarks)
        with Inputs(problem, sandbox, args.seed, tools, also_vary=True) as inputs:
            delivery.check(inputs, has_other_reference=bool(args.reference))
            with blaming_the_tools():
                hardening = find_new_tests(
                    inputs,
                    given,
                    mutate=not args.no_mutants,
                    solution=solution,
                    group=args.group,
                    seed=args.seed,
                    rounds=args.rounds,
                    seconds=args.seconds,
                    jobs=args.jobs,
                    progress=show_progress,
                )
        show(render(hardening))
        notify(hardening.notices)
        try:
            tests = [each.placed for each in hardening.choice.tests]
            delivery.deliver(inputs.programs, tests, args.jobs, show_progress)
        finally:  # The findings took minutes, and hold even if they cannot be written.
            if args.json:
                print(json.dumps(as_json(hardening, delivery, notices), indent=2))
    return ExitStatus.FALLS_SHORT if delivery.lacks_reweigh or hardening.falls_short else ExitStatus.OK
