"""The options of a command that takes a whole contest."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.base.errors import InputError
from judge.cli.options import overrides_from
from judge.contest.definition import Contest
from judge.contest.file_io import assign_file_io
from judge.contest.headings import KINDS
from judge.contest.names import ProblemNames
from judge.contest.policy import Counted, read_penalty

_PLAIN_SETTINGS = ("languages", "roster", "roster_encoding", "roster_columns", "marks_column", "show_secret")


def add_contest_options(parser: argparse.ArgumentParser) -> None:
    add_roster_and_language_options(parser)
    add = parser.add_argument
    add("--marks-column", metavar="HEADING", help="the assignment in Canvas's gradebook that gets the marks")
    add("--attempts", choices=[each.value for each in Counted], help="which of several attempts counts")
    add("--late-penalty", metavar="PERCENT", help="what late work loses")
    add("--show-secret", action="store_true", help="let students' pages quote secret tests and their output")


def add_roster_and_language_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--roster",
        type=Path,
        metavar="FILE",
        help="the class list, as CSV or XLSX; grading fills in Moodle's worksheet or Canvas's gradebook",
    )
    add(
        "--roster-column",
        dest="roster_columns",
        type=partial(pair, "KIND=HEADING"),
        action="append",
        default=[],
        metavar="KIND=HEADING",
        help=f"the heading of one of the roster's columns: {', '.join(KINDS)} (repeatable)",
    )
    add("--roster-encoding", metavar="NAME", help="the roster's encoding, whatever it looks like")
    add(
        "--language",
        dest="languages",
        action="append",
        default=[],
        metavar="L",
        help="use L for its extensions, as cpp20 for .cpp or pypy3 for .py (repeatable)",
    )


def with_contest_options(
    contest: Contest, args: argparse.Namespace, aliases: Sequence[tuple[str, str]] = ()
) -> Contest:
    """With the judging options too. An option goes before what a contest file says."""
    contest = with_judging_options(replace(contest, aliases=[*contest.aliases, *aliases]), args)
    policy = contest.policy
    if args.attempts:
        policy = replace(policy, attempts=Counted(args.attempts))
    if args.late_penalty is not None:
        policy = replace(policy, late_penalty=read_penalty(args.late_penalty))
    return with_settings(replace(contest, policy=policy), args)


def with_settings(contest: Contest, args: argparse.Namespace) -> Contest:
    """Those that an option simply replaces, as far as the command has the option."""
    given = {name: value for name in _PLAIN_SETTINGS if (value := getattr(args, name, None))}
    contest = replace(contest, **given)
    if contest.roster is None and (contest.roster_columns or contest.roster_encoding or contest.marks_column):
        raise InputError("--roster-column, --roster-encoding and --marks-column need a --roster")
    return contest


def with_judging_options(contest: Contest, args: argparse.Namespace) -> Contest:
    """An option goes before what a contest file says."""
    served = [id for id in contest.ids if contest.overrides_of(id).file_io]
    names = ProblemNames(contest.ids, contest.aliases)
    problems, file_io = assign_file_io(args.file_ios or (), contest.problems, names, served)
    overrides = {id: overrides_from(args, contest.overrides_of(id)) for id in contest.ids}
    overrides |= {id: replace(overrides[id], file_io=files) for id, files in file_io.items()}
    return replace(contest, problems=problems, overrides=overrides)


def pair(form: str, text: str) -> tuple[str, str]:
    left, _, right = text.partition("=")
    if not (left and right):
        raise argparse.ArgumentTypeError(f"{text!r} is not {form}")
    return left, right
