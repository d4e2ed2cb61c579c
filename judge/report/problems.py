"""What `judge list` and `judge show` print."""

import shlex
from collections.abc import Iterable, Iterator

from judge.base.blob import Blob
from judge.base.errors import InputError
from judge.base.text import count_of, format_score, one_line, printable, table
from judge.formats.writing.statements import Statement, public_files, without_sample_marks
from judge.model import Batch, Case, Communication, Interactive, OutputOnly, Problem

_MAX_STATEMENT_BYTES = 1 << 18
_MAX_SAMPLE_BYTES = 2000
_MAX_LISTED_CASES = 100


def list_problems(problems: Iterable[Problem]) -> str:
    rows = [
        (
            problem.id,
            problem.title,
            len(problem.cases) - len(problem.samples),
            _limits(problem),
            _checkers(problem),
        )
        for problem in problems
    ]
    return table(rows, ("problem", "title", "tests", "limits", "checker"), right=(2,))


def describe_problem(problem: Problem, language: str | None) -> str:
    parts = ["\n".join(map(one_line, _facts(problem))), statement_text(problem, language)]
    parts += (_sample(problem, sample) for sample in problem.samples[:_MAX_LISTED_CASES])
    parts += (f"dialogue:\n{_excerpt(each)}" for each in problem.materials.lone_dialogues[:_MAX_LISTED_CASES])
    parts.append(_tests(list(problem.secret.cases())))
    return "\n\n".join(filter(None, parts))


def _sample(problem: Problem, sample: Case) -> str:
    """As contestants see it."""
    name = one_line(sample.name)
    if dialogue := problem.materials.shown_dialogue(sample):
        return f"{name} dialogue:\n{_excerpt(dialogue)}"
    public = public_files(problem, sample)
    if public is None:
        return f"{name} is not shown to contestants"
    return f"{name} input:\n{_excerpt(public.input)}\n{name} answer:\n{_excerpt(public.answer)}"


def _facts(problem: Problem) -> Iterator[str]:
    yield problem.id if problem.title == problem.id else f"{problem.id}: {problem.title}"
    yield f"limits: {_limits(problem)}, {problem.limits.output_mib} MiB of output"
    yield f"checker: {_checkers(problem)}" + (f" ({kind})" if (kind := _kind(problem)) else "")
    yield f"points: {format_score(problem.secret.max_score)}"
    if problem.included:
        added = sorted({name for files in problem.included.values() for name in files})
        yield f"added to submissions: {', '.join(added)}"
    for language, flags in problem.build_settings.flags.items():
        yield f"flags for {language}: {shlex.join(flags)}"
    if count := sum(map(len, problem.build_settings.include_dirs)):
        yield f"include folders: {count_of(count, 'header')}"
    if problem.file_io:
        reads, writes = " or ".join(problem.file_io.inputs), problem.file_io.output
        yield f"files: reads {reads or 'stdin'}, writes {writes or 'stdout'}"
    if len(problem.statements) > 1:
        yield f"statements: {', '.join(problem.statements)} (choose with --statement)"
    yield f"folder: {problem.root} ({problem.format})"


def _kind(problem: Problem) -> str:
    task = problem.task
    remarks = [] if isinstance(task, Batch) else [task.description]
    if isinstance(task, OutputOnly):
        remarks.append(f"hand in a folder or zip of {task.file_name}")
    if isinstance(task, Communication) and task.processes > 1:
        remarks.append(f"{task.processes} processes share the time limit")
    if problem.passes > 1:
        remarks.append(f"up to {problem.passes} passes")
    return "; ".join(remarks)


def _limits(problem: Problem) -> str:
    if isinstance(problem.task, OutputOnly):
        return "output-only"
    time = "time inferred when run" if problem.infer_time_limit else f"{problem.limits.cpu_seconds:g} s"
    return f"{time}, {problem.limits.memory_mib} MiB"


def _checkers(problem: Problem) -> str:
    task, checkers = problem.task, [case.checker for case in problem.cases]
    names = ", ".join(dict.fromkeys(" ".join((checker.name, *checker.args)) for checker in checkers))
    if isinstance(task, Interactive):
        is_followed = task.is_checked and any(checker.program for checker in checkers)
        return task.interactor.name + (f", then {names}" if is_followed else "")
    return f"{task.manager.name} manager" if isinstance(task, Communication) else names


def statement_text(problem: Problem, language: str | None) -> str:
    statements = problem.statements
    if language is not None and language not in statements:
        raise InputError(
            f"{problem.id} has no statement in {language!r}; it has: {', '.join(statements) or 'none'}"
        )
    path = statements.get(language or "en") or next(iter(statements.values()), None)
    if path is None:
        return ""
    if path.suffix.lower() == ".pdf":
        return f"statement: {one_line(str(path))}"
    content = problem.materials.statement(path).read(_MAX_STATEMENT_BYTES).replace(b"\r\n", b"\n")
    return printable(without_sample_marks(Statement("", "", path.suffix, content)).content).strip()


def _excerpt(content: Blob) -> str:
    text = printable(content.read(_MAX_SAMPLE_BYTES)).removesuffix("\n")
    return text + (f"... ({content.size} bytes in all)" if content.size > _MAX_SAMPLE_BYTES else "")


def _tests(cases: list[Case]) -> str:
    rows = [
        (one_line(case.name), f"{case.input.size:,}", format_score(case.max_score))
        for case in cases[:_MAX_LISTED_CASES]
    ]
    rest = f"\n... and {count_of(len(cases) - len(rows), 'more test')}" if len(cases) > len(rows) else ""
    return table(rows, ("test", "input bytes", "points"), right=(1, 2)) + rest
