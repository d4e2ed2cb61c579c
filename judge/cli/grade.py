"""`judge grade`: from a folder of submissions to a gradebook."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from judge.base.console import print_notices, tell
from judge.base.errors import ExitStatus, InputError
from judge.cli.class_options import (
    add_similarity_options,
    add_submission_options,
    find_cohort,
    with_submissions,
)
from judge.cli.contest_options import add_contest_options, with_contest_options
from judge.cli.executors import add_broker_option, open_executor
from judge.cli.options import add_jobs_option, add_judging_options
from judge.contest.adjustments import apply_adjustments
from judge.contest.definition import Contest, open_contest, problem_notices
from judge.contest.gradebook import make_gradebook
from judge.contest.saving import save_snapshot
from judge.contest.schedule import Schedule
from judge.contest.similarity.settings import SimilaritySettings, similarity_settings
from judge.contest.snapshot import take_snapshot
from judge.contest.students import Cohort
from judge.jobs.limits import with_final_limits
from judge.jobs.store import open_store
from judge.languages.include_dirs import check_apart
from judge.report import summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "problems",
        nargs="+",
        metavar="PROBLEM",
        help="a bundled id, a package, or a folder of tests; or one contest file, YAML or LemonLime's .cdf",
    )
    add_submission_options(parser)
    add("--out", type=Path, metavar="DIR", help="where the results go; needed unless --dry-run is given")
    add("--dry-run", action="store_true", help="show which file is whose, and grade nothing")
    add_contest_options(parser)
    add("--rejudge", action="store_true", help="grade everything again, whatever is stored")
    add_similarity_options(parser, "--similarity-threshold")
    add_broker_option(parser)
    add_jobs_option(parser)
    add_judging_options(parser, several_problems=True, with_rules=True)


def run(args: argparse.Namespace) -> int:
    if args.out is None and not args.dry_run:
        raise InputError("give --out DIR for the results, or --dry-run to see only the matching")
    contest = with_contest_options(open_contest(args.problems, args.encoding), args, args.aliases)
    contest = with_submissions(contest, args)
    ours = [*contest.own_paths, *filter(None, [args.out])]
    for overrides in contest.overrides.values():
        check_apart(overrides.include_dirs, [*contest.own_paths, *contest.submissions])
    similarity = similarity_settings(contest.problems, args.templates, contest.encoding, args.threshold)
    cohort = find_cohort(contest, contest.ids, [*ours, *args.templates])
    if not args.dry_run:
        return _grade(contest, cohort, similarity, args, hidden=[*ours, *contest.submissions])
    print(summary.matching(cohort, contest.ids))
    print_notices([*problem_notices(contest.problems), *contest.notices, *cohort.notices])
    return ExitStatus.FALLS_SHORT if any(each.work.doubts for each in cohort.students) else ExitStatus.OK


def _grade(
    contest: Contest,
    cohort: Cohort,
    similarity: SimilaritySettings,
    args: argparse.Namespace,
    hidden: Sequence[Path],
) -> int:
    from judge.report import finishing, publish  # Their libraries take a tenth of a second to import.

    cohort.require_work(contest.submissions)
    for path in contest.submissions:
        publish.check_apart(args.out, path)
    with open_store(args.out) as store:
        if store.belongs_to_a_site():
            raise InputError(f"{args.out}: it holds a contest of `judge serve`; choose another --out")
        with open_executor(args, hidden) as executor:
            if args.rejudge and not store.begin_rejudge(contest.ids):
                tell("carrying on with the rejudge that was interrupted")
            problems = [
                with_final_limits(problem, contest.overrides_of(problem.id), executor, store)
                for problem in contest.problems
            ]
            print_notices(problem_notices(problems))
            schedule = Schedule(problems, cohort.students, store, executor)
            summary.follow(schedule)
        snapshot = take_snapshot(contest, problems, cohort, schedule, similarity)
        save_snapshot(store, snapshot)
        book = make_gradebook(snapshot, store)
        apply_adjustments(book)
        changes = book.changes()
        remarks = finishing.write_reports(book, args.out)
        print(summary.ranking(book), flush=True)
        if changes:
            print(f"\n{summary.changes(changes)}", flush=True)
        summary.tell_findings(book, cohort, args.out, remarks)
        return book.exit_status
