"""`judge grade`: from a folder of submissions to a gradebook."""

import argparse
import importlib
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from judge.base.console import print_notices, tell
from judge.base.errors import ExitStatus, InputError
from judge.cli.options import add_jobs_option, add_judging_options, overrides_from
from judge.contest.gradebook import make_gradebook
from judge.contest.matching import Matcher
from judge.contest.schedule import Schedule
from judge.contest.students import find_students
from judge.formats.catalog import load_problem, locate_problem
from judge.jobs.execution import Executor
from judge.jobs.limits import with_final_limits
from judge.jobs.local import open_local
from judge.jobs.store import open_store
from judge.report import summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("problems", nargs="+", metavar="PROBLEM", help="a bundled id, a package, or a folder of tests")
    add("--submissions", type=Path, required=True, metavar="PATH", help="a folder or zip of students' work")
    add("--out", type=Path, metavar="DIR", help="where the results go; needed unless --dry-run is given")
    add("--dry-run", action="store_true", help="show which file is whose, and grade nothing")
    add(
        "--as",
        dest="aliases",
        type=_alias,
        action="append",
        default=[],
        metavar="NAME=PROBLEM",
        help="a name that students used for a problem (repeatable)",
    )
    add(
        "--roster",
        type=Path,
        metavar="CSV",
        help="the class list: adds names, ids, and those who sent nothing",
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
    add("--rejudge", action="store_true", help="grade everything again, whatever is stored")
    add("--show-secret", action="store_true", help="let students' pages quote secret tests and their output")
    add(
        "--broker",
        default=os.environ.get("JUDGE_BROKER"),
        metavar="URL",
        help="hand the work to `judge worker`s through this Redis (default: $JUDGE_BROKER)",
    )
    add_jobs_option(parser)
    add_judging_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.out is None and not args.dry_run:
        raise InputError("give --out DIR for the results, or --dry-run to see only the matching")
    problems = [load_problem(spec, args.encoding) for spec in args.problems]
    ids = [problem.id for problem in problems]
    packages = (*map(locate_problem, args.problems), *(problem.root for problem in problems))
    ours = [path for path in (args.out, *packages) if path]
    cohort = find_students(
        args.submissions,
        Matcher(ids, args.aliases, args.languages, args.encoding),
        roster=args.roster,
        roster_encoding=args.roster_encoding,
        ignored=ours,
    )
    if args.dry_run:
        print(summary.matching(cohort, ids))
        print_notices(cohort.notices)
        return ExitStatus.FALLS_SHORT if any(each.work.doubts for each in cohort.students) else ExitStatus.OK

    from judge.report import publish  # its libraries take a tenth of a second to import

    cohort.require_work(args.submissions)
    publish.check_apart(args.out, args.submissions)
    with open_store(args.out) as store:
        with _open_executor(args, hidden=[*ours, args.submissions]) as executor:
            if args.rejudge and not store.begin_rejudge(ids):
                tell("carrying on with the rejudge that was interrupted")
            settled = [
                with_final_limits(problem, overrides_from(args), executor, store) for problem in problems
            ]
            for problem in settled:
                print_notices(problem.notices)
            schedule = Schedule(settled, cohort.students, store, executor)
            summary.follow(schedule)
        book = make_gradebook(settled, cohort, schedule, store)
        publish.publish(book, args.out, show_secret=args.show_secret)
        print(summary.ranking(book), flush=True)
        if changes := book.changes():
            print(f"\n{summary.changes(changes)}", flush=True)
        book.record()
        summary.tell_findings(book, args.out)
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


def _alias(text: str) -> tuple[str, str]:
    name, _, problem = text.partition("=")
    if not (name and problem):
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=PROBLEM")
    return name, problem
