"""judge evidence DIR STUDENT PROBLEM [--case GLOB] --out FOLDER"""

import argparse
from dataclasses import replace
from pathlib import Path

from judge.base.console import print_notices, tell
from judge.base.errors import ExitStatus, MissingToolchainError
from judge.base.text import one_line
from judge.cli import options
from judge.contest import lookup
from judge.contest.adjustments import apply_adjustments
from judge.contest.gradebook import make_gradebook
from judge.contest.graded_tests import with_graded_tests
from judge.contest.saving import load_snapshot, problem_folders
from judge.jobs.store import read_store
from judge.languages.python_env import open_python_env
from judge.model import Report, Verdict
from judge.model.selection import select_cases
from judge.report import evidence
from judge.report.evidence_summary import Appeal, differences, summary
from judge.sandbox import open_sandbox


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="`judge grade`'s --out")
    add("student", metavar="STUDENT", help="as in the gradebook, or an id or name on the roster")
    add("problem", metavar="PROBLEM", help="a problem's id or title")
    add("--case", action="append", default=[], metavar="GLOB", help="give only these tests; may be repeated")
    add("--out", type=Path, required=True, metavar="FOLDER", help="a new or empty folder for the evidence")
    add("--tests", metavar="PATH", help="the problem's folder or zip, if it has moved since grading")
    options.add_jobs_option(parser)
    options.add_python_env_option(parser)
    options.add_encoding_option(parser)
    options.add_sandbox_option(parser)


def run(args: argparse.Namespace) -> int:
    if args.python_env:
        open_python_env(Path(args.python_env))
    with read_store(args.folder) as store:
        book = make_gradebook(load_snapshot(store), store)
        apply_adjustments(book)
        row, problem = lookup.find_row(book, args.student), lookup.find_problem(book, args.problem)
        print_notices(lookup.namesake_notices(book, row, args.student))
        chosen = select_cases(problem, args.case, samples=False)
        appeal, status = Appeal(book, row, problem, {}), ExitStatus.OK
        with evidence.new_folder(args.out) as draft:
            if appeal.cell.attempt:
                appeal = _gather(appeal, chosen, args, draft)
                if appeal.again is None or appeal.again.verdict is Verdict.JE:
                    status = ExitStatus.JUDGE_ERROR
            else:
                tell(f"no program was graded, so there is only a summary: {appeal.cell.note}")
            (draft / evidence.SUMMARY).write_text(summary(appeal), "utf-8")
    for difference in differences(appeal):
        tell(f"THE NEW RUN DIFFERS, and the score stays as it is: {difference}")
    print(one_line(f"{lookup.describe_student(row)}, {problem.id}: see {args.out / evidence.SUMMARY}"))
    return status


def _gather(appeal: Appeal, chosen: set[str], args: argparse.Namespace, draft: Path) -> Appeal:
    store, attempt = appeal.book.store, appeal.cell.attempt
    assert attempt is not None
    roots = problem_folders(store)
    problem = with_graded_tests(
        appeal.problem, chosen, root=roots.get(appeal.problem.id), moved=args.tests, encoding=args.encoding
    )
    folders = evidence.case_folders(problem, chosen)
    evidence.write_sources(appeal.cell, store, draft)
    evidence.write_tests(problem, folders, draft)
    appeal = replace(appeal, folders=folders, graded=store.report(attempt.result) if attempt.result else None)
    with open_sandbox(no_sandbox=args.no_sandbox) as sandbox:
        sandbox.hide(args.folder, args.out, *roots.values(), *[Path(args.tests)] if args.tests else ())
        try:
            again = evidence.run_again(
                problem, store.program(attempt.program), folders, draft, sandbox, args.jobs
            )
        except MissingToolchainError as error:
            tell(f"there is no output, as the program cannot be run here: {error}")
            return appeal
    _tell_failures(again)
    return replace(appeal, again=again)


def _tell_failures(report: Report) -> None:
    causes = (f"{case.name}: {case.message}" for case in report.cases if case.verdict is Verdict.JE)
    for cause in filter(None, (report.message, *causes)):
        tell(f"JUDGE ERROR in the new run: {cause}")
