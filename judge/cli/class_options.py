"""What `judge grade` and `judge similar` share: whose each file is, and what was handed out."""

import argparse
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.base.errors import InputError
from judge.contest.definition import Contest
from judge.contest.headings import KINDS
from judge.contest.matching import Matcher
from judge.contest.similarity.settings import DEFAULT_THRESHOLD
from judge.contest.students import Cohort, find_students

_PLAIN_SETTINGS = ("submissions", "languages", "roster", "roster_encoding", "roster_columns")


def add_class_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--submissions",
        type=Path,
        action="append",
        metavar="PATH",
        help="a folder or zip of students' work (repeatable)",
    )
    add(
        "--as",
        dest="aliases",
        type=partial(_pair, "NAME=PROBLEM"),
        action="append",
        default=[],
        metavar="NAME=PROBLEM",
        help="a name that students used for a problem (repeatable)",
    )
    add(
        "--roster",
        type=Path,
        metavar="FILE",
        help="the class list, as CSV or XLSX; grading fills in Moodle's worksheet or Canvas's gradebook",
    )
    add(
        "--roster-column",
        dest="roster_columns",
        type=partial(_pair, "KIND=HEADING"),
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


def add_similarity_options(parser: argparse.ArgumentParser, threshold_flag: str) -> None:
    parser.add_argument(
        "--template",
        dest="templates",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="code that anyone may use, and that makes no sources similar; or a folder of it (repeatable)",
    )
    parser.add_argument(
        threshold_flag,
        dest="threshold",
        type=_share,
        default=DEFAULT_THRESHOLD,
        metavar="SCORE",
        help="the score, from 0 to 1, at which two sources are flagged as similar (default: %(default)s)",
    )


def with_class_options(contest: Contest, args: argparse.Namespace, *more: str) -> Contest:
    """An option goes before what a contest file says. `more` names further options that are such settings."""
    given = {name: value for name in (*_PLAIN_SETTINGS, *more) if (value := getattr(args, name))}
    contest = replace(contest, aliases=[*contest.aliases, *args.aliases], **given)
    if not contest.submissions:
        raise InputError("give --submissions PATH, the folder or zip of students' work")
    if contest.roster is None and (contest.roster_columns or contest.roster_encoding or contest.marks_column):
        raise InputError("--roster-column, --roster-encoding and --marks-column need a --roster")
    return contest


def find_cohort(contest: Contest, problems: list[str], ignored: Collection[Path]) -> Cohort:
    return find_students(
        contest.submissions,
        Matcher(
            problems,
            contest.aliases,
            contest.languages,
            contest.encoding,
            contest.policy.attempts,
            contest.rules,
            [problem for problem in contest.problems if problem.task.takes_outputs],
        ),
        roster=contest.roster,
        roster_encoding=contest.roster_encoding,
        roster_columns=contest.roster_columns,
        marks_column=contest.marks_column,
        late_penalty=bool(contest.policy.late_penalty),
        ignored=ignored,
    )


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (share := float(text.replace(",", "."))) <= 1:
            return share
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1, such as 0.7")


def _pair(form: str, text: str) -> tuple[str, str]:
    left, _, right = text.partition("=")
    if not (left and right):
        raise argparse.ArgumentTypeError(f"{text!r} is not {form}")
    return left, right
