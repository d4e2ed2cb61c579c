"""`judge grade`: from a folder of submissions to a gradebook."""

import argparse
import importlib
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from judge.base.console import print_notices, tell
from judge.base.errors import ExitStatus, InputError
from judge.cli.class_options import add_class_options, add_similarity_options, find_cohort, with_class_options
from judge.cli.contest_options import with_judging_options
from judge.cli.options import add_jobs_option, add_judging_options
from judge.contest.adjustments import apply_adjustments
from judge.contest.definition import Contest, open_contest, problem_notices
from judge.contest.gradebook import make_gradebook
from judge.contest.policy import Counted, read_penalty
from judge.contest.saving import save_snapshot
from judge.contest.schedule import Schedule
from judge.contest.similarity.settings import SimilaritySettings, similarity_settings
from judge.contest.snapshot import take_snapshot
from judge.contest.students import Cohort
from judge.jobs.execution import Executor
from judge.jobs.limits import with_final_limits
from judge.jobs.local import open_local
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
    add_class_options(parser)
    add("--out", type=Path, metavar="DIR", help="where the results go; needed unless --dry-run is given")
    add("--dry-run", action="store_true", help="show which file is whose, and grade nothing")
    add("--marks-column", metavar="HEADING", help="the assignment in Canvas's gradebook that gets the marks")
    add("--attempts", choices=[each.value for each in Counted], help="which of several attempts counts")
    add("--late-penalty", metavar="PERCENT", help="what work loses if Canvas or Moodle says that it was late")
    add("--rejudge", action="store_true", help="grade everything again, whatever is stored")
    add("--show-secret", action="store_true", help="let students' pages quote secret tests and their output")
    add(
        "--broker",
        default=os.environ.get("JUDGE_BROKER"),
        metavar="URL",
        help="hand the work to `judge worker`s through this Redis (default: $JUDGE_BROKER)",
    )
    add_similarity_options(parser, "--similarity-threshold")
    add_jobs_option(parser)
    add_judging_options(parser, several_problems=True, with_rules=True)


def run(args: argparse.Namespace) -> int:
    if args.out is None and not args.dry_run:
        raise InputError("give --out DIR for the results, or --dry-run to see only the matching")
    contest = _with_options(open_contest(args.problems, args.encoding), args)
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


def _with_options(contest: Contest, args: argparse.Namespace) -> Contest:
    """An option goes before what a contest file says."""
    contest = with_judging_options(with_class_options(contest, args, "marks_column", "show_secret"), args)
    policy = contest.policy
    if args.attempts:
        policy = replace(policy, attempts=Counted(args.attempts))
    if args.late_penalty is not None:
        policy = replace(policy, late_penalty=read_penalty(args.late_penalty))
    return replace(contest, policy=policy)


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
        with _open_executor(args, hidden) as executor:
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


def _open_executor(args: argparse.Namespace, hidden: Sequence[Path]) -> AbstractContextManager[Executor]:
    if not args.broker:
        return open_local(args.jobs, no_sandbox=args.no_sandbox, hidden=hidden)
    if args.no_sandbox:
        raise InputError("--no-sandbox cannot be used with a broker: workers always use their sandbox")
    try:
        cluster = importlib.import_module("judge.jobs.cluster")
    except ModuleNotFoundError as error:
        raise InputError(f"--broker needs {error.name}: install judgebox with its extra `cluster`") from error
    executor: AbstractContextManager[Executor] = cluster.open_cluster(args.broker)
    return executor
