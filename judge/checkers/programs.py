"""Running a package's checker or interactor. They are strangers' code too, so they are sandboxed."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from judge.base.blob import EMPTY, Blob
from judge.base.errors import CompileError, JudgeError, RunDisturbedError
from judge.base.text import printable
from judge.checkers.conventions import (
    ANSWER,
    CONVENTIONS,
    FEEDBACK,
    INPUT,
    NEXT_PASS,
    OUTPUT,
    Ending,
    as_text,
)
from judge.languages import Executable, build, get_language
from judge.model import Case, Checker, Interactor, Judgement, Problem, Program, Verdict
from judge.sandbox import Command, Limit, Profile, RunResult, Sandbox

_SHOWN_LINES, SHOWN_CHARACTERS = 30, 400
_OVER = {
    Limit.CPU: "ran out of time",
    Limit.WALL: "hung",
    Limit.MEMORY: "ran out of memory",
    Limit.OUTPUT: "printed too much",
    Limit.FILES: "wrote too much",
    Limit.TASKS: "started too many processes",
}


def check_with_program(problem: Problem, case: Case, output: Blob, sandbox: Sandbox) -> Judgement:
    """What the case's checker program says; JE if it misbehaves. Raises JudgeError if it does not compile."""
    run = undisturbed(sandbox.run(command_for(case.checker, problem, case, output, sandbox)))
    judgement = read_judgement(case.checker, case, run)
    if judgement.verdict is Verdict.AC and NEXT_PASS in run.files:
        return Judgement(Verdict.JE, "the checker asked for another pass, but the problem is not multi-pass")
    return judgement


def undisturbed(run: RunResult) -> RunResult:
    """The run of a checker or an interactor. Raises RunDisturbedError if it is worth another try."""
    if run.was_disturbed:
        raise RunDisturbedError("the problem's own program was killed or stopped from outside")
    return run


def command_for(
    tool: Checker | Interactor,
    problem: Problem,
    case: Case,
    output: Blob,
    sandbox: Sandbox,
    kept: Mapping[str, Blob] | None = None,
) -> Command:
    """`kept` is what it wrote in earlier passes."""
    if tool.program is None:
        raise JudgeError(f"{problem.task.description} cannot use the checker {tool.name}")
    convention = CONVENTIONS[tool.name]
    data = {FEEDBACK: EMPTY, **(kept or {}), INPUT: case.input, ANSWER: case.answer, OUTPUT: output}
    return build_tool(tool.program, sandbox).command(
        problem.checker_limits,
        args=(*convention.argv, *convention.args_for(tool.args, case.max_score)),
        profile=Profile.TOOL,
        stdin=output,
        unbuffered=convention.unbuffered,
        files={**own_files(tool.program), **data},
        collect=True,
    )


def read_judgement(tool: Checker | Interactor, case: Case, run: RunResult) -> Judgement:
    """The meaning of its run. Its own words may quote test data, so they go in the details."""
    convention, role = CONVENTIONS[tool.name], tool.role if isinstance(tool, Interactor) else "checker"
    stdout, stderr = as_text(run.stdout), run.stderr.decode("utf-8", "surrogateescape")
    args = convention.args_for(tool.args, case.max_score)
    ending = Ending(run.exit_code or 0, stdout, stderr, run.files, case.max_score or Fraction(0), args)
    details = _excerpt([*map(ending.text, convention.message_files), stdout, stderr])
    try:
        if fault := fault_of(run, tool.program):
            raise JudgeError(fault)
        judgement = convention.rule(ending)
    except JudgeError as error:
        return Judgement(Verdict.JE, f"the {role} {error}", details)
    if tool.name == "cms":  # Its stdout is the score, and these words only repeat the verdict.
        details = _excerpt([re.sub(r"\Atranslate:\w+", "", stderr)])
    if judgement.verdict is Verdict.AC:
        return replace(judgement, details=details)
    verb = "gave partial credit" if judgement.share or judgement.points else "rejected the output"
    return replace(judgement, message=f"the {role} {verb}", details=details)


def build_tool(program: Program, sandbox: Sandbox, *, static: bool = False) -> Executable:
    """A problem's own program that does not compile is nobody's CE."""
    try:
        return _built(_SameProgram(program), sandbox, static).intact(sandbox)
    except CompileError as error:
        raise JudgeError(f"the problem's own {error}") from error


class _SameProgram:
    """A key that equals only one for the very same object. A Program itself has no hash."""

    def __init__(self, program: Program) -> None:
        self.program = program

    def __hash__(self) -> int:
        return id(self.program)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SameProgram) and other.program is self.program


@lru_cache(maxsize=32)  # Each test asks, and finding a build in the cache takes longer than running it.
def _built(key: _SameProgram, sandbox: Sandbox, static: bool) -> Executable:
    return build(key.program, sandbox, static=static)


def own_files(program: Program) -> dict[str, Blob]:
    """A program may read the files that came with it, such as a table or a schema."""
    return {name: Blob(content) for name, content in program.files.items()}


def fault_of(run: RunResult, program: Program | None = None) -> str | None:
    """How the run failed, other than by its exit status."""
    if run.limit is not None:
        return _OVER[run.limit]
    if run.signal is not None:
        return f"crashed (signal {run.signal})"
    # Some runtimes end a crashed program with a status that most conventions take for a rejection.
    report = get_language(program.language).crash_report if program else ""
    if report and run.exit_code in (1, 2, 101) and re.search(report.encode(), run.stderr):
        return "crashed"
    return None


def _excerpt(texts: Iterable[str]) -> tuple[str, ...]:
    lines = [line for text in texts for line in text.splitlines() if line.strip()]
    shown = [printable(line[:SHOWN_CHARACTERS]) for line in lines[:_SHOWN_LINES]]
    return (*shown, "...") if len(lines) > _SHOWN_LINES else tuple(shown)
