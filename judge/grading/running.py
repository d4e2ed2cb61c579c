"""One run of a solution on one case's input, by stdin or by files."""

import re
from collections.abc import Iterator
from dataclasses import replace

from judge.base.blob import EMPTY, Blob
from judge.languages import Executable
from judge.model import Case, FileIo, Interactive, Problem, Rules
from judge.sandbox import Command, RunResult, Sandbox

_MAX_SPELLINGS = 8


def run_solution(problem: Problem, case: Case, executable: Executable, sandbox: Sandbox) -> RunResult:
    """Run without checking. The result's `stdout` is the output, wherever the problem has it written."""
    if isinstance(problem.task, Interactive):
        from judge.grading.tasks.interactive import run_for_answer

        return run_for_answer(problem, case, executable, sandbox)
    return with_output(problem, run_on_input(problem, case, executable, sandbox))


def run_on_input(problem: Problem, case: Case, executable: Executable, sandbox: Sandbox) -> RunResult:
    """The run as the sandbox saw it."""
    command = command_on_input(problem, case, executable)
    if case.keeps_stderr:
        from judge.grading.relay import run_keeping_stderr

        return run_keeping_stderr(command, sandbox)
    return sandbox.run(command)


def command_on_input(problem: Problem, case: Case, executable: Executable) -> Command:
    file_io, files = problem.file_io, working_files(case, executable)
    if file_io is None:
        return executable.command(case.limits, args=case.args, stdin=case.input, files=files)
    files |= dict.fromkeys(file_io.inputs[:1], case.input)
    names = file_io.inputs if problem.rules is Rules.STRICT else _input_names(file_io, executable)
    spellings = (name for name in names if name not in files and "/" not in name)
    aliases = {name: file_io.inputs[0] for name in spellings if name != file_io.output}
    stdin = case.input if file_io.optional or not file_io.inputs else EMPTY
    return executable.command(
        case.limits, args=case.args, stdin=stdin, files=files, aliases=aliases, collect=True
    )


def with_output(problem: Problem, run: RunResult) -> RunResult:
    """The run with the problem's output file, if it has one, in place of stdout."""
    file_io = problem.file_io
    if file_io is None or file_io.output is None or run.limit is not None:
        return run
    otherwise = run.stdout if file_io.optional else EMPTY
    is_strict = problem.rules is Rules.STRICT
    written = run.files.get(file_io.output) if is_strict else written_file(run, file_io.output)
    return replace(run, stdout=written or otherwise)


def written_file(run: RunResult, name: str) -> Blob | None:
    """In any letter case."""
    alike = (content for other, content in run.files.items() if other.lower() == name.lower())
    return run.files.get(name) or next(alike, None)


def working_files(case: Case, executable: Executable) -> dict[str, Blob]:
    """A program of several files may open the others by a relative path."""
    files, language = executable.program.files, executable.toolchain.language
    others = files if len(files) > 1 else ()
    data = (name for name in others if not language.is_code(name))
    return {**{name: Blob(files[name]) for name in data}, **case.files}


def _input_names(file_io: FileIo, executable: Executable) -> Iterator[str]:
    """Linux minds letter case and Windows does not, so the file is there under each likely spelling."""
    source = b"\n".join(executable.program.files.values()).decode(errors="replace")
    for name in file_io.inputs:
        stem, dot, suffix = name.rpartition(".")
        stems = {stem.capitalize(), *_spellings(stem, source, before="[\"'/]", after="[.\"']")}
        suffixes = _spellings(suffix, source, before="[.\"']", after="[\"']")
        yield from (first + dot + last for first in stems for last in suffixes)


def _spellings(word: str, source: str, *, before: str, after: str) -> set[str]:
    in_source = dict.fromkeys(re.findall(f"{before}({re.escape(word)}){after}", source, re.IGNORECASE))
    return {word, word.lower(), word.upper(), *list(in_source)[:_MAX_SPELLINGS]}
