"""Loads and runs a package's own programs: generators, and solutions kept outside submissions/."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from judge import CaseResult, Problem, Program
from judge.authoring import (
    Aggregation,
    Case,
    Group,
    Judgement,
    calls,
    counts_as,
    load_trusted_program,
    prerequisites,
)
from testgen import toolkit
from testgen.modules import library_path, source_files

# The package's own __init__.py would import judge, which a generator cannot see.
_TOOLKIT = {"testgen/__init__.py": Path(os.devnull), "testgen/toolkit.py": Path(toolkit.__file__)}


def load_own_program(path: Path, libraries: Iterable[str] = (), encoding: str | None = None) -> Program:
    """The sandbox shows it only its language's library, so it brings the toolkit and `libraries` too."""
    installed = {
        file.relative_to(top.parent).as_posix(): file
        for top in map(library_path, libraries)
        for file in source_files(top)
    }
    above = Path(os.path.abspath(path)).parents
    package = next((folder for folder in above if os.path.isfile(folder / "problem.yaml")), None)
    return load_trusted_program(path, {**installed, **_TOOLKIT}, encoding, package)


def is_python(program: Program) -> bool:
    return counts_as(program.language) in ("python3", "pypy3")


def ignores_seed(generator: Program, args: Sequence[str]) -> bool:
    """testlib takes its seed from the arguments alone, so only `{seed}` among them varies the input."""
    reads_variable = any(toolkit.SEED_VARIABLE.encode() in text for text in generator.files.values())
    return calls(generator, "registerGen") and not reads_variable and not any("{seed}" in arg for arg in args)


def given_to_program(case: Case) -> tuple[object, ...]:
    """Equal for two cases that a program cannot tell apart."""
    return case.input.digest(), case.args, tuple((name, blob.digest()) for name, blob in case.files.items())


def tests_that_count(problem: Problem) -> Iterable[Case]:
    """Those that are worth points, or must pass for others to run. Without points, all tests count."""
    names = {case.name for case in _worth_points(problem.secret)}
    if problem.secret.aggregation is Aggregation.PASS_FAIL or not names:
        return problem.cases
    needs = prerequisites(problem)
    for case in reversed(problem.cases):
        if case.name in names:
            names |= needs.get(case.name, frozenset())
    return [case for case in problem.cases if case.name in names]


def _worth_points(group: Group) -> Iterator[Case]:
    if group.aggregation is Aggregation.PASS_FAIL or group.grader:
        yield from group.cases()
        return
    for child in group.children:
        if child.max_score != 0:
            yield from _worth_points(child) if isinstance(child, Group) else [child]


def describe(judgement: Judgement | CaseResult) -> str:
    return "\n  ".join([judgement.message or judgement.verdict, *judgement.details])
