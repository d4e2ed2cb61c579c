"""judge run [PROBLEM] SOLUTION"""

import argparse
import json
import shlex
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from judge.base.console import print_notices, show_progress
from judge.base.errors import ExitStatus, InputError
from judge.base.streams import stdout_is_lost
from judge.cli import options
from judge.formats import naming_stray_tests
from judge.formats.catalog import short_form
from judge.formats.outputs import load_submission
from judge.grading import grade
from judge.grading.examiners import examiner_for
from judge.grading.last_lines import with_recording
from judge.grading.opening import open_problem
from judge.grading.run_request import (
    RunOutcome,
    RunRequest,
    check_unanswered,
    judge_request,
    keeping_streams,
    showing_stderr,
)
from judge.model import Case, CaseResult, Verdict
from judge.model.selection import select_cases
from judge.report.as_json import error_as_json, run_as_json
from judge.report.case_streams import CaseStreams
from judge.report.one_run import describe_run
from judge.report.terminal import label_of
from judge.report.transcripts import Transcripts, check_can_write
from judge.sandbox import RunResult, Sandbox, open_sandbox

_REPEATED_OPTIONS = (
    "language",
    "time_limit",
    "time_scale",
    "memory_limit",
    "checker",
    "file_io",
    "encoding",
    "rules",
)
_REPEATED_SWITCHES = ("debug", "show_stderr", "show_io", "unanswered", "no_sandbox")


class _Judged(NamedTuple):
    request: RunRequest
    outcome: RunOutcome
    streams: CaseStreams


def add_arguments(parser: argparse.ArgumentParser) -> None:
    problem = options.add_problem_argument(parser)
    add = parser.add_argument
    parser.usage = "%(prog)s [options] [PROBLEM] SOLUTION"
    solution = add(
        "solution",
        type=Path,
        metavar="SOLUTION",
        help="a source file or a folder of them; or a folder or zip of outputs. "
        "Given alone, it is judged on the problem of the current folder, or of its own",
    )
    # With nargs="?", no option could stand between PROBLEM and SOLUTION.
    problem.required = solution.required = False
    add("--json", action="store_true", help="print one JSON object in place of the table")
    add("--samples", action="store_true", help="run only the samples")
    add("--case", action="append", default=[], metavar="GLOB", help="run only these tests; may be repeated")
    add("--stop-early", action="store_true", help="stop at the first test that fails")
    options.add_solution_options(parser)
    add("--show-stderr", action="store_true", help="show what the solution writes to stderr, on every test")
    add("--show-io", action="store_true", help="show the whole input, output, answer and stderr of each test")
    add("--unanswered", action="store_true", help="also run the inputs that have no answer; they never score")
    add("--transcript", type=Path, metavar="FILE", help="write the whole dialogue of each test to FILE")
    add("--watch", action="store_true", help="run again whenever the solution or the problem changes")
    options.add_jobs_option(parser)
    options.add_judging_options(parser, with_rules=True, own_defaults=True)


def run(args: argparse.Namespace) -> int:
    if args.problem is None:
        raise InputError("give a solution: judge run [PROBLEM] SOLUTION")
    if args.solution is None:
        args.problem, args.solution = short_form(args.problem, args.encoding)
    if not args.solution.exists():  # Opening the problem may take long.
        raise InputError(f"{args.solution}: no such file")
    with open_sandbox(no_sandbox=args.no_sandbox) as sandbox:
        if args.watch:
            return _watch(args, sandbox)
        return _show(args, _judge(args, sandbox, _read(args, sandbox)))


def _read(args: argparse.Namespace, sandbox: Sandbox) -> RunRequest:
    overrides = options.overrides_from(args)
    problem = open_problem(args.problem, sandbox, overrides, unanswered=args.unanswered)
    program = load_submission(problem, args.solution, args.language, encoding=args.encoding)
    problem = naming_stray_tests(problem, unanswered=args.unanswered)
    if args.unanswered:
        check_unanswered(problem)
    if args.show_stderr:
        problem = showing_stderr(problem)
    if args.show_io:
        problem = keeping_streams(problem)
    if args.transcript:
        check_can_write(args.transcript, problem)
        problem = with_recording(problem)
    return RunRequest(problem, program, overrides, select_cases(problem, args.case, samples=args.samples))


def _watch(args: argparse.Namespace, sandbox: Sandbox) -> ExitStatus:
    from judge.cli.app import report_error
    from judge.grading.following import Follower

    follower = Follower(args.problem, args.solution, args.language, partial(_read, args, sandbox))
    for outcome in follower.outcomes(partial(_judge, args, sandbox)):
        if isinstance(outcome, _Judged):
            _show(args, outcome)
        else:
            report_error("judge", outcome)
            if args.json:  # Or its reader would go on believing the last verdict.
                print(json.dumps(error_as_json(args.problem, sandbox.tier, outcome)), flush=True)
        if stdout_is_lost():
            break
        print("\nwaiting for the next save; Ctrl-C stops\n", file=sys.stderr)
    return ExitStatus.INTERRUPTED


def _judge(
    args: argparse.Namespace,
    sandbox: Sandbox,
    request: RunRequest,
    between_cases: Callable[[], None] = lambda: None,
) -> _Judged:
    print_notices((*request.problem.notices, *request.program.notices))
    transcripts, streams = Transcripts(), CaseStreams(request.problem, of_all=args.show_io)

    def keep(case: Case, run: RunResult) -> None:
        transcripts.keep(case, run)
        streams.keep(case, run)

    graded = partial(grade, sandbox=sandbox, jobs=args.jobs, stop_early=args.stop_early, debug=args.debug)
    with show_progress("", len(request.selected), bar=False) as advance:

        def on_case(case: CaseResult) -> None:
            between_cases()
            advance(case.name, label_of(case, sys.stderr))

        outcome = judge_request(request, graded, on_case, keep, of_all=bool(args.transcript or args.show_io))
    if args.transcript:
        transcripts.save(args.transcript, outcome.report)
    return _Judged(request, outcome, streams)


def _show(args: argparse.Namespace, judged: _Judged) -> ExitStatus:
    request, (report, unanswered), streams = judged
    problem, program = request.problem, request.program
    print_notices(report.notices)
    if args.json:
        notices = (*problem.notices, *program.notices)
        print(json.dumps(run_as_json(judged.outcome, notices, streams)), flush=True)
    else:
        print(file=sys.stderr)
        for case in (*report.cases, *unanswered):
            sys.stdout.writelines(f"{part}\n" for part in streams.as_text(case))
        as_judged = examiner_for(problem, program, debug=args.debug).problem
        command_for = partial(_command_for, args)
        print(
            describe_run(
                as_judged,
                report,
                command_for,
                all_details=args.show_stderr,
                warnings=args.debug,
                unanswered=unanswered,
            ),
            flush=True,
        )
    return _exit_status(judged.outcome, is_whole=len(report.cases) == len(problem.cases))


def _command_for(args: argparse.Namespace, case: str) -> str:
    solution = f"./{args.solution}" if str(args.solution).startswith("-") else str(args.solution)
    words = ["judge", "run", args.problem, solution]
    words += [f"--case={case}"] if case.startswith("-") else ["--case", case]
    for name in _REPEATED_OPTIONS:
        value = getattr(args, name)
        if value is not None and (name, value) != ("time_scale", 1):
            words += [f"--{name.replace('_', '-')}", f"{value:g}" if isinstance(value, float) else str(value)]
    words += [f"--{name.replace('_', '-')}" for name in _REPEATED_SWITCHES if getattr(args, name)]
    return shlex.join([*words, *options.build_option_words(args)])


def _exit_status(outcome: RunOutcome, *, is_whole: bool) -> ExitStatus:
    report = outcome.report
    verdicts = {report.verdict, *(case.verdict for case in outcome.unanswered)}
    if Verdict.JE in verdicts:
        return ExitStatus.JUDGE_ERROR
    results = (report,) if is_whole and report.cases else report.cases
    is_full = all(result.max_score is None or result.score >= result.max_score for result in results)
    return ExitStatus.OK if verdicts <= {Verdict.AC, Verdict.SKIP} and is_full else ExitStatus.FALLS_SHORT
