"""`testgen kit`. A kit is a plain folder, so it is written beside that format's reader. Here it is tried."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from judge import Problem, Verdict, grade, load_program, open_sandbox
from judge.authoring import Example, Sandbox, counts_as, detect_language, read_problem, write_kit
from judge.base.errors import InputError, JudgeError, MissingToolchainError, PackageError
from judge.base.text import one_line

__all__ = ["try_kit", "write_kit"]


def try_kit(problem: Problem, out: Path, *, no_sandbox: bool = False) -> Iterator[str]:
    """Judge with the kit as a contestant would. Yields a notice for each thing that would mislead them."""
    try:
        kit = read_problem(out)
    except PackageError:
        raise
    except InputError:  # It says itself that it cannot judge.
        return
    examples = [each for each in problem.materials.examples if _is_accepted(each) and _serves(kit, each)]
    starters = list(_starters_with_graders(kit))
    if not (examples or starters):
        return
    try:
        with open_sandbox(no_sandbox=no_sandbox) as sandbox:
            for example in examples:
                yield from map(one_line, _try_example(kit, example, sandbox))
            for path in starters:
                yield from map(one_line, _try_starter(kit, path, sandbox))
    except JudgeError as error:
        yield one_line(f"the kit was not tried: {error}")


def _try_example(kit: Problem, example: Example, sandbox: Sandbox) -> Iterator[str]:
    with suppress(MissingToolchainError):
        report = grade(kit, example.program, sandbox, stop_early=True)
        if report.verdict is not Verdict.AC:
            failed = (
                f"sample {each.name}: {each.message}"
                for each in report.cases
                if each.verdict is report.verdict
            )
            cause = next(failed, report.message or _first_error(report.compile_log))
            yield f"the kit gives {report.verdict} to {example.name}, which should pass: {cause}"


def _try_starter(kit: Problem, path: Path, sandbox: Sandbox) -> Iterator[str]:
    with suppress(MissingToolchainError):
        report = grade(kit, load_program(path), sandbox, only=())
        if report.verdict is Verdict.CE:
            yield f"{path.name} does not compile with the grader: {_first_error(report.compile_log)}"


def _first_error(log: str) -> str:
    lines = log.splitlines() or [""]
    return next((line for line in lines if re.search("(?i)error|undefined", line)), lines[0])


def _is_accepted(example: Example) -> bool:
    return any(each.cases is None and each.permitted == {"AC"} for each in example.verdict_rules)


def _serves(kit: Problem, example: Example) -> bool:
    language = counts_as(example.program.language)
    has_grader = kit.grader is None or language in kit.included
    return has_grader and (kit.languages is None or language in kit.languages)


def _starters_with_graders(kit: Problem) -> Iterator[Path]:
    for path in sorted(kit.root.iterdir()) if kit.root else ():
        files = kit.included.get(counts_as(detect_language(path.name) or ""))
        if files and path.name not in (*files, "tester.py"):
            yield path
