"""The options that stand in for a package's generator, solution and validator."""

import argparse
import shlex
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from judge.base.console import print_notices
from testgen.programs import load_own_program
from testgen.search import Tools


def add_tool_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--generator", type=Path, metavar="G", help="a program that prints an input, given a seed")
    add(
        "--generator-args",
        type=shlex.split,
        default=["{seed}"],
        metavar="ARGS",
        help="its arguments, in quotes (default: {seed})",
    )
    add("--reference", type=Path, metavar="R", help="a solution that is known to be right")
    add("--validator", type=Path, metavar="V", help="a program that exits with 0 or 42 on a valid input")


def tools_from(args: argparse.Namespace, notify: Callable[[Iterable[str]], None] = print_notices) -> Tools:
    load = partial(load_own_program, encoding=args.encoding)
    tools = Tools(
        generator=args.generator and load(args.generator),
        generator_args=tuple(args.generator_args),
        reference=args.reference and load(args.reference),
        validator=args.validator and load(args.validator),
        encoding=args.encoding,
    )
    given = filter(None, (tools.generator, tools.reference, tools.validator))
    notify(notice for program in given for notice in program.notices)
    return tools
