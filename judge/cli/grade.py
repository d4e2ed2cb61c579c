"""`judge grade`: from a folder of submissions to a gradebook."""

import argparse
import importlib
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.base.console import print_notices, tell
from judge.base.errors import ExitStatus, InputError
from judge.cli.contest_options import with_judging_options
from judge.cli.options import add_jobs_option, add_judging_options
from judge.contest.adjustments import apply_adjustments
from judge.contest.definition import Contest, open_contest, problem_notices
from judge.contest.gradebook import make_gradebook
from judge.contest.headings import KINDS
from judge.contest.matching import Matcher
from judge.contest.policy import Counted, read_penalty
from judge.contest.saving import save_snapshot
from judge.contest.schedule import Schedule
from judge.contest.snapshot import take_snapshot
from judge.contest.students import Cohort, find_students
from judge.jobs.execution import Executor
from judge.jobs.limits import with_final_limits
from judge.jobs.local import open_local
from judge.jobs.store import open_store
from judge.languages.include_dirs import check_apart
from judge.report import summary

_PLAIN_SETTINGS = (
    "submissions",
    "languages",
    "roster",
    "roster_encoding",
    "roster_columns",
    "marks_column",
    "show_secret",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "problems",
        nargs="+",
        metavar="PROBLEM",
        help="a bundled id, a package, or a folder of tests; or one contest file, YAML or LemonLime's .cdf",
    )
    add(
        "--submissions",
        type=Path,
        action="append",
        metavar="PATH",
        help="a folder or zip of students' work (repeatable)",
    )
    add("--out", type=Path, metavar="DIR", help="where the results go; needed unless --dry-run is given")
    add("--dry-run", action="store_true", help="show which file is whose, and grade nothing")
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
        help="the class list, as CSV or XLSX; Moodle's worksheet or Canvas's gradebook gets the marks",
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
    add("--marks-column", metavar="HEADING", help="the assignment in Canvas's gradebook that gets the marks")
    add("--attempts", choices=[each.value for each in Counted], help="which of several attempts counts")
    add("--late-penalty", metavar="PERCENT", help="what work loses if Canvas or Moodle says that it was late")
    add(
        "--language",
        dest="languages",
        action="append",
        default=[],
        metavar="L",
        help="use L for its extensions, as cpp20 for .cpp or pypy3 for .py (repeatable)",
    )
    add("--rejudge", action="store_true", help="grade everything again, whatever is stored")
    add("--show-secret", action="store_true", help="let students' pages quote secret tests and their output")
    add(
        "--broker",
        default=os.environ.get("JUDGE_BROKER"),
        metavar="URL",
        help="hand the work to `judge worker`s through this Redis (default: $JUDGE_BROKER)",
    )
    add_jobs_option(parser)
    add_judging_options(parser, several_problems=True, with_rules=True)


def run(args: argparse.Namespace) -> int:
    if args.out is None and not args.dry_run:
        raise InputError("give --out DIR for the results, or --dry-run to see only the matching")
    contest = _with_options(open_contest(args.problems, args.encoding), args)
    if not contest.submissions:
        raise InputError("give --submissions PATH, the folder or zip of students' work")
    if contest.roster is None and (contest.roster_columns or contest.roster_encoding or contest.marks_column):
        raise InputError("--roster-column, --roster-encoding and --marks-column need a --roster")
    ours = [*contest.own_paths, *filter(None, [args.out])]
    for overrides in contest.overrides.values():
        check_apart(overrides.include_dirs, [*contest.own_paths, *contest.submissions])
    cohort = find_students(
        contest.submissions,
        Matcher(
            contest.ids,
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
        ignored=ours,
    )
    if not args.dry_run:
        return _grade(contest, cohort, args, hidden=[*ours, *contest.submissions])
    print(summary.matching(cohort, contest.ids))
    print_notices([*problem_notices(contest.problems), *contest.notices, *cohort.notices])
    return ExitStatus.FALLS_SHORT if any(each.work.doubts for each in cohort.students) else ExitStatus.OK


def _with_options(contest: Contest, args: argparse.Namespace) -> Contest:
    """An option goes before what a contest file says."""
    contest = with_judging_options(replace(contest, aliases=[*contest.aliases, *args.aliases]), args)
    policy = contest.policy
    if args.attempts:
        policy = replace(policy, attempts=Counted(args.attempts))
    if args.late_penalty is not None:
        policy = replace(policy, late_penalty=read_penalty(args.late_penalty))
    given = {name: value for name in _PLAIN_SETTINGS if (value := getattr(args, name))}
    return replace(contest, policy=policy, **given)


def _grade(contest: Contest, cohort: Cohort, args: argparse.Namespace, hidden: Sequence[Path]) -> int:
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
        snapshot = take_snapshot(contest, problems, cohort, schedule)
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


def _pair(form: str, text: str) -> tuple[str, str]:
    left, _, right = text.partition("=")
    if not (left and right):
        raise argparse.ArgumentTypeError(f"{text!r} is not {form}")
    return left, right
