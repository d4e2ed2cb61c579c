"""Options that several commands share."""

import argparse
import os
import shlex
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

from judge.base.decoding import check_encoding
from judge.base.errors import InputError
from judge.grading.overrides import NO_OVERRIDES, Overrides
from judge.grading.own_defaults import read_own_defaults
from judge.languages.flags import with_flag_lines
from judge.model import Rules
from judge.sandbox import usable_cores

_SMALLEST_NUMBER, _LARGEST_NUMBER, _LARGEST_INTEGER = 0.001, 10_000, 10_000_000


def read_option(read: Callable[[str], object], text: str) -> object:
    """For an option's `type`: argparse then names the option in an InputError's message."""
    try:
        return read(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def positive_number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = 0
    if not _SMALLEST_NUMBER <= value <= _LARGEST_NUMBER:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a number from {_SMALLEST_NUMBER} to {_LARGEST_NUMBER}"
        )
    return value


def positive_integer(text: str) -> int:
    if not (text.isdecimal() and len(text) < 20 and 1 <= int(text) <= _LARGEST_INTEGER):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {_LARGEST_INTEGER}")
    return int(text)


def add_problem_argument(parser: argparse.ArgumentParser) -> argparse.Action:
    return parser.add_argument(
        "problem", metavar="PROBLEM", help="a bundled id, a package, or a folder or zip of tests"
    )


def add_solution_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--language", metavar="L", help="a language id, if the extension does not tell (see `judge doctor`)")
    add(
        "--debug",
        action="store_true",
        help="show warnings; build C and C++ with sanitizers, under wider limits",
    )


def add_jobs_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-j",
        "--jobs",
        type=positive_integer,
        default=usable_cores(),
        metavar="N",
        help="how many programs run at once (default: %(default)s, the usable cores)",
    )


def add_sandbox_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-sandbox",
        action="store_true",
        help="keep the limits but drop all isolation; for trusted code only",
    )


def add_encoding_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        type=_codec_name,
        metavar="NAME",
        help="such as gbk or cp1252: the code page of sources, tests and other files that are not Unicode",
    )


def _codec_name(text: str) -> str:
    read_option(check_encoding, text)
    return text


def add_build_options(parser: argparse.ArgumentParser, *, own_defaults: bool = False) -> None:
    """With `own_defaults`, the options are added to those in the user's build.yaml."""
    add = parser.add_argument
    add(
        "-I",
        "--include-dir",
        dest="include_dirs",
        type=_path,
        action="append",
        metavar="DIR",
        help="a folder of C and C++ headers, such as the AtCoder Library (repeatable)",
    )
    add(
        "-D",
        dest="flags",
        type=lambda macro: _flag_line(shlex.quote(f"-D{macro}")),
        action="append",
        metavar="MACRO",
        help="define it in C and C++, as in -DLOCAL (repeatable)",
    )
    add(
        "--flags",
        type=_flag_line,
        action="append",
        metavar="FLAGS",
        help="more compiler flags, in quotes: for C and C++, or as LANGUAGE:FLAGS (repeatable)",
    )
    add_python_env_option(parser)
    parser.set_defaults(own_defaults=own_defaults)


def add_python_env_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--python-env",
        type=_path,
        metavar="DIR",
        help="run Python solutions in this venv or conda environment, with its packages",
    )


def _path(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError("give a folder")
    return os.path.expanduser(text)  # A shell leaves ~ alone in -I~/lib.


def _flag_line(text: str) -> str:
    read_option(lambda line: with_flag_lines({}, [line]), text)
    return text


def build_option_words(args: argparse.Namespace) -> list[str]:
    """The build options that were given, for a command that repeats them."""
    words = [f"--include-dir={folder}" for folder in args.include_dirs or ()]
    words += (f"--flags={line}" for line in args.flags or ())
    return [*words, f"--python-env={args.python_env}"] if args.python_env else words


def add_judging_options(
    parser: argparse.ArgumentParser,
    *,
    several_problems: bool = False,
    with_rules: bool = False,
    own_defaults: bool = False,
    with_checker: bool = True,
) -> None:
    """With `several_problems`, the values of --file-io are collected in `file_ios`."""
    add = parser.add_argument
    add("--time-limit", type=positive_number, metavar="SECONDS", help="CPU time for each test")
    add(
        "--time-scale",
        type=positive_number,
        default=NO_OVERRIDES.time_scale,
        metavar="FACTOR",
        help="multiply the time limit, for a slower machine (see `judge doctor`)",
    )
    add("--memory-limit", type=positive_integer, metavar="MB", help="resident memory for each test, in MiB")
    if with_checker:
        add(
            "--checker",
            metavar="NAME",
            help="lines, tokens, json or exact, with any arguments; or a program's path, as PATH or "
            "CONVENTION:PATH (testlib, lemon, cms, ...)",
        )
    files = "solutions read NAME.in or NAME.inp, and write NAME.out; IN,OUT names both files"
    if several_problems:
        each = "PROBLEM=NAME, or a NAME that is a problem's id, serves that problem (repeatable)"
        add("--file-io", dest="file_ios", action="append", metavar="NAME", help=f"{files}. {each}")
        parser.set_defaults(file_io=None)
    else:
        add("--file-io", metavar="NAME", help=files)
    parser.set_defaults(rules=None)
    if with_rules:
        add(
            "--rules",
            choices=[rules.value for rules in Rules],
            help="strict scores as CCF does on Linux; lenient forgives the habits of a Windows classroom",
        )
    add_build_options(parser, own_defaults=own_defaults)
    add_encoding_option(parser)
    add_sandbox_option(parser)


def overrides_from(args: argparse.Namespace, otherwise: Overrides = NO_OVERRIDES) -> Overrides:
    """`otherwise` serves for each option that was not given. Flags and include folders add to its own."""
    if getattr(args, "own_defaults", False) and otherwise is NO_OVERRIDES:
        otherwise = read_own_defaults(getattr(args, "encoding", None))
    values: dict[str, Any] = {
        option.name: getattr(args, option.name, option.default) for option in fields(Overrides)
    }
    values["rules"] = values["rules"] and Rules(values["rules"])
    values["flags"] = (*otherwise.flags, *(values["flags"] or ()))
    values["include_dirs"] = (*(values["include_dirs"] or ()), *otherwise.include_dirs)
    # By identity, since `--time-scale 1` equals the default and yet was given.
    given = {name: value for name, value in values.items() if value is not getattr(NO_OVERRIDES, name)}
    return replace(otherwise, **given)
