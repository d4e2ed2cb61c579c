"""Running a package's own checkers and input validators. They are strangers' code too: all are sandboxed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from judge.base.blob import EMPTY, Blob
from judge.base.errors import CompileError, InputError, JudgeError
from judge.base.text import one_line, printable
from judge.checkers import compare
from judge.checkers.external_rules import (
    ANSWER,
    CONVENTIONS,
    FEEDBACK,
    INPUT,
    OUTPUT,
    TESTLIB,
    TESTLIB_INTERACTOR,
    Ending,
    as_text,
)
from judge.checkers.streams import is_blank
from judge.languages import Executable, build
from judge.model import TOOL_LIMITS, Case, Checker, Judgement, Problem, Program, Verdict
from judge.sandbox import Command, Limit, Profile, RunResult, Sandbox

if TYPE_CHECKING:
    from judge.formats.icpc import InputValidator

_SHOWN_LINES, _SHOWN_CHARACTERS = 30, 400
_OVER = {
    Limit.CPU: "ran out of time",
    Limit.WALL: "hung",
    Limit.MEMORY: "ran out of memory",
    Limit.OUTPUT: "printed too much",
    Limit.FILES: "wrote too much",
    Limit.TASKS: "started too many processes",
}
# These runtimes end a crashed program with exit status 1 or 2, which most conventions take for a rejection.
_CRASH_REPORTS = {
    "python3": rb"^(Traceback \(most recent call last\)|SyntaxError|IndentationError):",
    "pypy3": rb"^(Traceback \(most recent call last\)|SyntaxError|IndentationError):",
    "java": rb'^Exception in thread "main"',
    "javascript": rb"^Node\.js v[0-9]",
    "go": rb"^goroutine [0-9]+ \[",
    "rust": rb"^thread 'main'.* panicked at",
}


def load_checker(path: Path) -> Checker:
    """A checker or an interactor in testlib's convention, with the headers beside it."""
    from judge.formats.programs import read_helper
    from judge.formats.tree import Tree

    if not path.is_file():
        raise InputError(
            f"{path}: {'a checker is a single source file' if path.exists() else 'no such file'}"
        )
    path = path.resolve()
    try:
        program = read_helper(Tree(path.parent), path)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
    talks = re.search(
        rb"^[^/\n]*\bregisterInteraction\s*\(", program.files[program.entry or ""], re.MULTILINE
    )
    return Checker(TESTLIB_INTERACTOR if talks else TESTLIB, program=program)


def is_interactor(checker: Checker) -> bool:
    return checker.name == TESTLIB_INTERACTOR


def check_with_program(problem: Problem, case: Case, output: Blob, sandbox: Sandbox) -> Judgement:
    """What the case's checker says; JE if it misbehaves. Raises JudgeError if it does not compile."""
    return read_judgement(case, sandbox.run(checker_command(problem, case, output, sandbox)))


def checker_command(
    problem: Problem, case: Case, output: Blob, sandbox: Sandbox, kept: Mapping[str, Blob] | None = None
) -> Command:
    """`kept` is what the checker wrote in earlier passes."""
    checker = case.checker
    if checker.program is None:
        raise JudgeError(f"an interactive or multi-pass problem cannot use the checker {checker.name}")
    convention = CONVENTIONS[checker.name]
    data = {FEEDBACK: EMPTY, **(kept or {}), INPUT: case.input, ANSWER: case.answer, OUTPUT: output}
    return _build(checker.program, sandbox).command(
        problem.checker_limits,
        args=(*convention.argv, *checker.args),
        profile=Profile.TOOL,
        stdin=output,
        env={"PYTHONUNBUFFERED": "1"} if convention.unbuffered else {},
        files={**_own_files(checker.program), **data},
        collect=True,
    )


def read_judgement(case: Case, run: RunResult, role: str = "checker") -> Judgement:
    """The meaning of a checker's run. Its own words may quote test data, so they go in the details."""
    convention = CONVENTIONS[case.checker.name]
    stdout, stderr = as_text(run.stdout), run.stderr.decode("utf-8", "surrogateescape")
    ending = Ending(run.exit_code or 0, stdout, stderr, run.files, case.max_score or Fraction(0))
    details = _excerpt([*map(ending.text, convention.message_files), stdout, stderr])
    try:
        if fault := _fault(run, case.checker.program):
            raise JudgeError(fault)
        judgement = convention.rule(ending)
    except JudgeError as error:
        return Judgement(Verdict.JE, f"the {role} {error}", details)
    if judgement.verdict is Verdict.AC:
        return _check_transcript(case, run) or replace(judgement, details=details)
    verb = "gave partial credit" if judgement.share or judgement.points else "rejected the output"
    return replace(judgement, message=f"the {role} {verb}", details=details)


def _check_transcript(case: Case, run: RunResult) -> Judgement | None:
    """Polygon's interactors may accept anything, and leave in `tout` what a checker is to judge."""
    transcript = run.files.get(OUTPUT, EMPTY)
    if not is_interactor(case.checker) or is_blank(transcript) or is_blank(case.answer):
        return None
    judgement = compare(Checker("tokens", ("case_sensitive",)), case.answer, transcript)
    if judgement.verdict is Verdict.AC:
        return None
    return replace(judgement, message=f"in what the interactor wrote to tout: {judgement.message}")


def validate_input(validators: Iterable[InputValidator], case: Case, sandbox: Sandbox) -> str | None:
    """The first complaint about the case's input; None if every validator accepts it."""
    for validator in validators:
        own = case.validator_args.get(validator.name, case.validator_args.get("*", ()))
        command = _build(validator.program, sandbox).command(
            TOOL_LIMITS,
            args=(*own, *case.args) if validator.takes_arguments else (),
            profile=Profile.TOOL,
            stdin=case.input,
            files={**_own_files(validator.program), **case.files},
        )
        run = sandbox.run(command)
        if run.exit_code != 42 or run.limit:
            said = printable(run.stderr).strip() or printable(as_text(run.stdout)).strip()
            lines = said.splitlines()[-1:] if said.startswith("Traceback") else said.splitlines()[:3]
            ended = _fault(run) or f"ended with exit status {run.exit_code}, not 42"
            cause = "; ".join(lines) if lines and run.exit_code and not run.limit else ended
            return f"{validator.name}: {one_line(cause)[:_SHOWN_CHARACTERS]}"
    return None


def _build(program: Program, sandbox: Sandbox) -> Executable:
    try:
        return build(program, sandbox)
    except CompileError as error:
        raise JudgeError(f"the problem's own {error}") from error


def _own_files(program: Program) -> dict[str, Blob]:
    """A program may read the files that came with it, such as a table or a schema."""
    return {name: Blob(content) for name, content in program.files.items()}


def _fault(run: RunResult, program: Program | None = None) -> str | None:
    if run.limit is not None:
        return _OVER[run.limit]
    if run.signal is not None:
        return f"crashed (signal {run.signal})"
    report = _CRASH_REPORTS.get(program.language) if program else None
    if report and run.exit_code in (1, 2, 101) and re.search(report, run.stderr, re.MULTILINE):
        return "crashed"
    return None


def _excerpt(texts: Iterable[str]) -> tuple[str, ...]:
    lines = [line for text in texts for line in text.splitlines() if line.strip()]
    shown = [printable(line[:_SHOWN_CHARACTERS]) for line in lines[:_SHOWN_LINES]]
    return (*shown, "...") if len(lines) > _SHOWN_LINES else tuple(shown)
