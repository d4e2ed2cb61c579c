"""judge adjust DIR [STUDENT PROBLEM (--score N --reason TEXT | --undo)]"""

import argparse
from functools import partial
from pathlib import Path

from judge.base.console import print_notices, tell
from judge.base.errors import ExitStatus, InputError
from judge.base.text import format_score, one_line
from judge.cli.options import read_option
from judge.contest import adjustments, lookup
from judge.contest.gradebook import Gradebook, make_gradebook
from judge.contest.saving import load_snapshot
from judge.jobs.store import open_store, read_store
from judge.report import adjustment_log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="`judge grade`'s --out; alone, it lists the adjustments")
    add("student", nargs="?", metavar="STUDENT", help="as in the gradebook, or an id or name on the roster")
    add("problem", nargs="?", metavar="PROBLEM", help="a problem's id or title")
    add(
        "--score",
        type=partial(read_option, adjustments.read_score),
        metavar="N",
        help="the final score, in the gradebook's points",
    )
    add(
        "--reason",
        type=partial(read_option, adjustments.read_reason),
        metavar="TEXT",
        help="why; the student's page shows it",
    )
    add("--undo", action="store_true", help="give back the score of the tests")


def run(args: argparse.Namespace) -> int:
    is_listing = _check_usage(args)
    with read_store(args.folder) as store:  # It makes nothing in a folder that was given by mistake.
        if is_listing:
            print(adjustment_log.history(store.adjustments.entries()), flush=True)
            book = make_gradebook(load_snapshot(store), store)
            adjustments.apply_adjustments(book)
            print_notices(book.adjustment_notices)
            return ExitStatus.OK

    from judge.report.finishing import write_reports  # its libraries take a tenth of a second to import

    with open_store(args.folder) as store:
        book = make_gradebook(load_snapshot(store), store)
        done = _undo(book, args) if args.undo else _set(book, args)
        adjustments.apply_adjustments(book)
        lines = write_reports(book, args.folder)
        print(one_line(done), flush=True)
        print_notices([*book.adjustment_notices, *book.upload_notices])
        for line in (*lines, f"the reports in {args.folder} are up to date"):
            tell(line)
    return ExitStatus.OK


def _check_usage(args: argparse.Namespace) -> bool:
    """Whether only the list is wanted."""
    setting = args.score is not None, args.reason is not None
    if args.student is None and not (args.undo or any(setting)):
        return True
    if args.problem is None:
        raise InputError("give a STUDENT and a PROBLEM after DIR")
    if any(setting) if args.undo else not all(setting):
        raise InputError("give either --score N with --reason TEXT, or --undo")
    return False


def _set(book: Gradebook, args: argparse.Namespace) -> str:
    row, problem = lookup.find_row(book, args.student), lookup.find_problem(book, args.problem)
    score = adjustments.set_score(book, row, problem, args.score, args.reason)
    print_notices(lookup.namesake_notices(book, row, args.student))
    change = adjustments.from_to(row.cells[problem.id], score)
    return f"{lookup.describe_student(row)}, {problem.id}: adjusted {change}"


def _undo(book: Gradebook, args: argparse.Namespace) -> str:
    if unused := adjustments.unplaced_adjustments(book, args.student, args.problem):
        student, problem_id = unused[0].student, unused[0].problem
        book.store.adjustments.add(student, problem_id, None, ending=unused)
        return f"{student}, {problem_id}: dropped the adjustment that was not used"
    row, problem = lookup.find_row(book, args.student), lookup.find_problem(book, args.problem)
    place, score = (row.student.label, problem.id), row.cells[problem.id].score
    subject = f"{lookup.describe_student(row)}, {problem.id}"
    if standing := adjustments.adjustments_of(book, row, problem):
        book.store.adjustments.add(*place, None, ending=standing)
    elif book.store.scores().get(place) == score:  # Otherwise an undoing could not write its reports.
        raise InputError(f"{subject}: there is no adjustment to undo")
    print_notices(lookup.namesake_notices(book, row, args.student))
    outcome = "there is no score" if score is None else f"the score is {format_score(score)}"
    return f"{subject}: undid the adjustment; {outcome}"
