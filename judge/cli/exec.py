"""judge exec SOLUTION"""

import argparse
import os
import sys
from pathlib import Path

from judge.base.console import print_notices, tell
from judge.base.errors import CompileError, ExitStatus, JudgeError, PackageError
from judge.cli import options
from judge.formats.catalog import problem_around
from judge.grading.examiners import ProgramExaminer
from judge.grading.executing import cause_of_silence, execute, failure_of, opened_input, problem_for_exec
from judge.grading.failures import explain_compile_log
from judge.grading.unbuffering import may_unbuffer
from judge.languages import load_program
from judge.model import Problem, Verdict
from judge.report.live_output import LiveOutput, closing_lines
from judge.report.terminal import paint
from judge.sandbox import Limit, Sandbox, open_sandbox


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("solution", type=Path, metavar="SOLUTION", help="a source file or a folder of them")
    add("--input", type=Path, metavar="FILE", help="the program's input (default: stdin)")
    problem = parser.add_mutually_exclusive_group()
    problem.add_argument(
        "--problem",
        metavar="PROBLEM",
        help="take this problem's limits, file I/O and included files (default: the one that you are in)",
    )
    problem.add_argument(
        "--no-problem", action="store_true", help="take none, even inside a problem's folder"
    )
    add("--buffered", action="store_true", help="at a terminal too, show only what the program flushes")
    options.add_solution_options(parser)
    options.add_judging_options(parser, own_defaults=True, with_checker=False)


def run(args: argparse.Namespace) -> int:
    program = load_program(args.solution, args.language, encoding=args.encoding)
    with opened_input(args.input) as source, open_sandbox(no_sandbox=args.no_sandbox) as sandbox:
        examiner = ProgramExaminer(_problem(args, sandbox), program, debug=args.debug)
        print_notices(program.notices)
        try:
            examiner.prepare(sandbox)
        except CompileError as error:
            print(f"{explain_compile_log(error.log)}\n", file=sys.stderr)
            print(f"{paint(Verdict.CE, Verdict.CE, sys.stderr)}: it does not compile", file=sys.stderr)
            return ExitStatus.FALLS_SHORT
        print_notices(examiner.notices)
        if args.debug and examiner.log.strip():
            print(examiner.log.rstrip(), file=sys.stderr)
        return _execute(args, examiner, source, sandbox)


def _problem(args: argparse.Namespace, sandbox: Sandbox) -> Problem:
    found = None if args.problem or args.no_problem else problem_around(args.solution, args.encoding)
    try:
        return problem_for_exec(args.problem or found, sandbox, options.overrides_from(args))
    except (PackageError, JudgeError) as error:
        if found is None:
            raise
        raise type(error)(f"{error}; --no-problem runs without it") from None


def _execute(
    args: argparse.Namespace, examiner: ProgramExaminer, source: int, sandbox: Sandbox
) -> ExitStatus:
    problem, executable = examiner.problem, examiner.executable
    output = LiveOutput(executable)
    unbuffered = (os.isatty(source) or sys.stdout.isatty()) and may_unbuffer(problem) and not args.buffered
    stderr = None if output.is_one_stream else output.stderr
    run = execute(
        problem,
        executable,
        sandbox,
        source,
        output.stdout,
        stderr,
        encoding=args.encoding,
        unbuffered=unbuffered,
    )
    output.finish(problem, run)
    is_interrupted = run.was_told_to_kill and run.limit is None
    if is_interrupted:
        tell("interrupted")
    failure = None if is_interrupted else failure_of(problem, run, executable, sandbox.tier)
    print_notices(filter(None, [cause_of_silence(problem, run, executable)]))
    if unbuffered and run.limit is Limit.CPU and run.stdout.size:
        print_notices(["at a terminal, output is not buffered, which takes time; --buffered times it fairly"])
    for line in closing_lines(problem, run, failure, executable.program.language, sandbox.tier):
        print(line, file=sys.stderr)
    return ExitStatus.INTERRUPTED if is_interrupted else ExitStatus.FALLS_SHORT if failure else ExitStatus.OK
