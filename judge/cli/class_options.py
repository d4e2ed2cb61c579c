"""What `judge grade` and `judge similar` share: whose each file is, and what was handed out."""

import argparse
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.base.errors import InputError
from judge.cli.contest_options import pair
from judge.contest.definition import Contest
from judge.contest.matching import Matcher
from judge.contest.similarity.settings import DEFAULT_THRESHOLD
from judge.contest.students import Cohort, find_students


def add_submission_options(parser: argparse.ArgumentParser) -> None:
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
        type=partial(pair, "NAME=PROBLEM"),
        action="append",
        default=[],
        metavar="NAME=PROBLEM",
        help="a name that students used for a problem (repeatable)",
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
        type=float,
        default=DEFAULT_THRESHOLD,
        metavar="SCORE",
        help="the score, from 0 to 1, at which two sources are flagged as similar (default: %(default)s)",
    )


def with_submissions(contest: Contest, args: argparse.Namespace) -> Contest:
    if not (submissions := args.submissions or contest.submissions):
        raise InputError("give --submissions PATH, the folder or zip of students' work")
    return replace(contest, submissions=submissions)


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
