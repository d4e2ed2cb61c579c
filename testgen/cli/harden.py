"""testgen harden: find what wrong programs get away with, and add the tests that catch them."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from judge import Problem, Program, open_problem, open_sandbox
from judge.authoring import programs_sent
from judge.base.console import print_notices, show_progress, tell
from judge.base.errors import ExitStatus, InputError
from judge.base.text import count_of, printable
from judge.cli.options import (
    add_jobs_option,
    add_judging_options,
    add_problem_argument,
    overrides_from,
    positive_integer,
    positive_number,
)
from testgen.cli.tools import add_tool_options, tools_from
from testgen.harden.adding.applying import apply, check_writable, prepare
from testgen.harden.hardening import Hardening, find_new_tests
from testgen.harden.report import as_json, render, save_chosen
from testgen.mutate.measure import ROUNDS, SEARCH_SECONDS
from testgen.programs import load_own_program
from testgen.search import Inputs
from testgen.setter_programs import SetterPrograms
from testgen.stress import blaming_the_tools

_ONLY_LOOK = "give --dry-run to see what is found, or --save DIR for the tests as files"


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
    if args.save and args.save.exists() and not args.save.is_dir():
        raise InputError(f"{args.save}: --save must be a folder")
    tools = tools_from(args)
    solution = args.solution and load_own_program(args.solution, encoding=args.encoding)
    writes_plan = not (args.dry_run or args.save)
    with open_sandbox(no_sandbox=args.no_sandbox) as sandbox:
        sandbox.hide(*args.given)
        problem = open_problem(args.problem, sandbox, overrides_from(args))
        print_notices((*problem.notices, *(solution.notices if solution else ())))
        given = _load_given(args, problem)
        with Inputs(problem, sandbox, args.seed, tools, also_vary=True) as inputs:
            if writes_plan:
                _check_may_write(inputs, args)
            with blaming_the_tools():
                hardening = find_new_tests(
                    inputs,
                    given,
                    mutate=not args.no_mutants,
                    solution=solution,
                    seed=args.seed,
                    rounds=args.rounds,
                    seconds=args.seconds,
                    jobs=args.jobs,
                    progress=show_progress,
                )
        if not args.json:
            print(render(hardening), flush=True)
        print_notices(hardening.notices)
        outcome = _deliver(hardening, inputs.programs, args)
    if args.json:
        print(json.dumps(as_json(hardening) | asdict(outcome), indent=2))
    is_refused = writes_plan and outcome.reweighed and not outcome.written
    return ExitStatus.FALLS_SHORT if is_refused or hardening.falls_short else ExitStatus.OK


@dataclass(frozen=True)
class _Delivery:
    written: bool = False
    diff: str = ""
    reweighed: Sequence[str] = ()
    notices: Sequence[str] = ()


def _load_given(args: argparse.Namespace, problem: Problem) -> dict[str, Program]:
    given: dict[str, Program] = {}
    for path in args.given:
        sent, notices = programs_sent(path, problem.id, args.names, args.languages, args.encoding)
        print_notices(notices)
        given |= sent
    return given


def _check_may_write(inputs: Inputs, args: argparse.Namespace) -> None:
    if args.reference:
        raise InputError(f"a plan's answers come from its own solution, not from --reference; {_ONLY_LOOK}")
    check_writable(inputs.problem, args.out, args.encoding)
    if not inputs.has_validator:
        raise InputError(
            f"{inputs.problem.id} has no input validator, so a new test might break the statement's rules "
            f"and fail right programs; add one, or {_ONLY_LOOK}"
        )


def _deliver(hardening: Hardening, programs: SetterPrograms, args: argparse.Namespace) -> _Delivery:
    placed = [chosen.placed for chosen in hardening.choice.tests]
    if not placed or (args.save and args.dry_run):
        return _Delivery(notices=hardening.notices)
    if args.save:
        save_chosen(hardening, args.save)
        tell(f"wrote {count_of(len(placed), 'test')} to {args.save}")
        return _Delivery(written=True, notices=hardening.notices)
    try:
        change = prepare(programs, placed, jobs=args.jobs)
    except InputError as error:
        if not args.dry_run:
            raise
        print_notices([str(error)])
        return _Delivery(notices=(*hardening.notices, str(error)))
    if not args.json:
        print("", printable(change.diff).rstrip(), *map(printable, change.reweighed), sep="\n", flush=True)
    print_notices(change.notices)
    is_allowed = args.reweigh or not change.reweighed
    if not is_allowed:
        tell("the total stays, but tests would change their worth: nothing is written without --reweigh")
    elif not args.dry_run:
        built = apply(
            change,
            programs.sandbox,
            out=args.out,
            jobs=args.jobs,
            progress=show_progress,
            encoding=args.encoding,
        )
        print_notices(built.notices)
        tell(f"added {count_of(len(placed), 'test')} to {built.folder}, and rebuilt it")
    notices = (*hardening.notices, *change.notices)
    return _Delivery(is_allowed and not args.dry_run, change.diff, change.reweighed, notices)
