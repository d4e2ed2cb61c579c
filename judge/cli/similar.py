"""`judge similar`: which submissions may be copies of one another. It runs none of them."""

import argparse
import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from judge.base.console import print_notices, tell
from judge.base.errors import ExitStatus, InputError
from judge.cli.class_options import (
    add_similarity_options,
    add_submission_options,
    find_cohort,
    with_submissions,
)
from judge.cli.contest_options import add_roster_and_language_options, with_settings
from judge.cli.options import add_encoding_option
from judge.contest.definition import Contest, open_contest
from judge.contest.files import read_sources
from judge.contest.policy import Counted
from judge.contest.similarity.contests import find_similar_in_work
from judge.contest.similarity.problem_names import guess_problems
from judge.contest.similarity.settings import similarity_settings
from judge.jobs.store import FILE_NAME
from judge.report import publish, similar_text
from judge.report.labels import label_and_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "problems",
        nargs="*",
        metavar="PROBLEM",
        help="as for `judge grade`: problems, or one contest file. Without any, the files' names tell",
    )
    add(
        "--problem",
        dest="names",
        action="append",
        default=[],
        metavar="NAME",
        help="a problem of which you have only the name (repeatable)",
    )
    add_submission_options(parser)
    add_roster_and_language_options(parser)
    add_similarity_options(parser, "--threshold")
    add("--out", type=Path, metavar="DIR", help="write pages that show each pair side by side")
    add("--json", action="store_true", help="print the findings as JSON")
    add_encoding_option(parser)


def run(args: argparse.Namespace) -> int:
    contest = _open(args)
    if args.out:
        _check_out(args.out, contest)
    settings = similarity_settings(contest.problems, args.templates, contest.encoding, args.threshold)
    ignored = [*contest.own_paths, *args.templates, *filter(None, [args.out, contest.roster])]
    problems, guesses = [*contest.ids, *args.names], list[str]()
    if not problems:
        problems, guesses = guess_problems(read_sources(contest.submissions, ignored, contest.encoding)[0])
    cohort = find_cohort(contest, problems, ignored)
    cohort.require_work(contest.submissions, "--problem NAME, and --as")
    outputs = {problem.id for problem in contest.problems if problem.task.takes_outputs}
    searched = [id for id in problems if id not in outputs]
    similar, load = find_similar_in_work(cohort.students, searched, settings)
    unused = similar_text.unused_sources(cohort)
    notices = (*guesses, *contest.notices, *cohort.notices, *similar.notices, *unused)
    similar = replace(similar, notices=tuple(dict.fromkeys(notices)))
    names = {student.label: label_and_name(student) for student in cohort.students}

    failures = similar_text.failures_of(similar)
    lines = [*similar_text.gaps_in(similar), *similar_text.remarks_on(similar), similar_text.tally(similar)]
    if args.out:
        lines += publish.publish_similar(similar, load, names, contest.title, args.out)
        lines.append(f"side by side: {args.out / 'index.html'}")
    elif similar.clusters():
        lines.append("this is evidence for a person to judge: --out DIR shows each pair side by side")
    if args.json:
        print(json.dumps(similar_text.as_json(similar), indent=2), flush=True)
    elif similar.clusters():
        print(similar_text.tables(similar, names), flush=True)
    print_notices(similar.notices)
    for line in (*lines, *failures):
        tell(line)
    return ExitStatus.JUDGE_ERROR if failures else ExitStatus.OK


def _open(args: argparse.Namespace) -> Contest:
    if not all(name.strip() for name in args.names):
        raise InputError("--problem needs a name")
    contest = with_submissions(with_settings(open_contest(args.problems, args.encoding), args), args)
    # Every attempt is compared, so two rival files leave nothing undecided.
    policy = replace(contest.policy, attempts=Counted.BEST, late_penalty=Fraction(0))
    return replace(contest, aliases=[*contest.aliases, *args.aliases], policy=policy)


def _check_out(folder: Path, contest: Contest) -> None:
    if (folder / FILE_NAME).exists():
        raise InputError(f"{folder} holds the reports of `judge grade`; choose another --out")
    for path in contest.submissions:
        publish.check_apart(folder, path)
