"""judge run PROBLEM SOLUTION"""

import argparse
import json
import shlex
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.base.console import print_notices, show_progress, tell
from judge.base.errors import ExitStatus, InputError
from judge.base.streams import stdout_is_lost
from judge.cli import options
from judge.formats.outputs import load_submission
from judge.grading import grade
from judge.grading.examiners import examiner_for
from judge.grading.last_lines import with_recording
from judge.grading.opening import open_problem
from judge.languages.loading import files_of
from judge.model import OUTPUTS, Problem, Program, Report, Verdict
from judge.model.selection import select_cases
from judge.report.as_json import report_as_json
from judge.report.one_run import describe_run
from judge.report.terminal import paint
from judge.report.transcripts import Transcripts, check_can_write
from judge.sandbox import Sandbox, open_sandbox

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
_REPEATED_SWITCHES = ("debug", "show_stderr", "no_sandbox")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_problem_argument(parser)
    add = parser.add_argument
    add(
        "solution",
        type=Path,
        metavar="SOLUTION",
        help="a source file or a folder of them; or a folder or zip of outputs",
    )
    add("--json", action="store_true", help="print one JSON object in place of the table")
    add("--samples", action="store_true", help="run only the samples")
    add("--case", action="append", default=[], metavar="GLOB", help="run only these tests; may be repeated")
    add("--stop-early", action="store_true", help="stop at the first test that fails")
    add("--language", metavar="L", help="a language id, if the extension does not tell (see `judge doctor`)")
    add(
        "--debug",
        action="store_true",
        help="show warnings; build C and C++ with sanitizers, under wider limits",
    )
    add("--show-stderr", action="store_true", help="show what the solution writes to stderr, on every test")
    add("--transcript", type=Path, metavar="FILE", help="write the whole dialogue of each test to FILE")
    add("--watch", action="store_true", help="run again whenever the solution is saved")
    options.add_jobs_option(parser)
    options.add_judging_options(parser, with_rules=True, own_defaults=True)


def run(args: argparse.Namespace) -> int:
    if not args.solution.exists():  # Opening the problem may take long.
        raise InputError(f"{args.solution}: no such file")
    with open_sandbox(no_sandbox=args.no_sandbox) as sandbox:
        problem = open_problem(args.problem, sandbox, options.overrides_from(args))
        read_solution = partial(
            load_submission, problem, args.solution, args.language, encoding=args.encoding
        )
        program = read_solution()
        if args.show_stderr:
            problem = _showing_stderr(problem)
        if args.transcript:
            check_can_write(args.transcript, problem)
            problem = with_recording(problem)
        print_notices(problem.notices)
        selected = select_cases(problem, args.case, samples=args.samples)
        if args.watch:
            from judge.base.watching import each_save

            for _ in each_save(partial(_watched_files, args, program)):
                try:
                    _judge(args, problem, read_solution(), selected, sandbox)
                except InputError as error:
                    tell(f"judge: {error}")
                if stdout_is_lost():
                    return ExitStatus.INTERRUPTED
                print("\nwaiting for the next save; Ctrl-C stops\n", file=sys.stderr)
        report = _judge(args, problem, program, selected, sandbox)
    return _exit_status(report, is_whole=len(selected) == len(problem.cases))


def _watched_files(args: argparse.Namespace, program: Program) -> list[Path]:
    if program.language == OUTPUTS:
        return [args.solution, *args.solution.rglob("*")]
    return files_of(args.solution, args.language, args.encoding)


def _showing_stderr(problem: Problem) -> Problem:
    if not problem.task.takes_outputs:
        return replace(problem, task=replace(problem.task, shows_stderr=True))
    notice = f"--show-stderr is not used: {problem.id} is {problem.task.description}"
    return replace(problem, notices=(*problem.notices, notice))


def _judge(
    args: argparse.Namespace, problem: Problem, program: Program, selected: set[str], sandbox: Sandbox
) -> Report:
    print_notices(program.notices)
    transcripts = Transcripts()
    with show_progress("", len(selected), bar=False) as advance:
        report = grade(
            problem,
            program,
            sandbox,
            jobs=args.jobs,
            only=selected,
            stop_early=args.stop_early,
            debug=args.debug,
            on_case=lambda case: advance(case.name, paint(f"{case.verdict:<3}", case.verdict, sys.stderr)),
            on_run=transcripts.keep if args.transcript else None,
        )
    if args.transcript:
        transcripts.save(args.transcript, report)
    report = replace(report, cases=tuple(case for case in report.cases if case.name in selected))
    print_notices(report.notices)
    if args.json:
        print(json.dumps(report_as_json(report, (*problem.notices, *program.notices))), flush=True)
    else:
        print(file=sys.stderr)
        as_judged = examiner_for(problem, program, debug=args.debug).problem
        print(
            describe_run(
                as_judged,
                report,
                partial(_command_for, args),
                all_details=args.show_stderr,
                warnings=args.debug,
            ),
            flush=True,
        )
    return report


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


def _exit_status(report: Report, *, is_whole: bool) -> ExitStatus:
    if report.verdict is Verdict.JE:
        return ExitStatus.JUDGE_ERROR
    results = (report,) if is_whole else report.cases
    is_full = all(result.max_score is None or result.score >= result.max_score for result in results)
    return ExitStatus.OK if report.verdict is Verdict.AC and is_full else ExitStatus.FALLS_SHORT
