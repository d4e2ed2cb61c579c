"""Which cases the user asked for."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from judge.base.errors import InputError
from judge.model import Problem


def select_cases(problem: Problem, patterns: Sequence[str], *, samples: bool) -> set[str]:
    """A pattern is a case's whole name, or a glob for its name, its last part, or a group above it."""
    cases = (*problem.cases, *problem.unanswered)
    if samples:
        cases = problem.samples or tuple(case for case in problem.cases if case.public)
        cases += tuple(case for case in problem.unanswered if case.public)
        if not cases:
            raise InputError(f"{problem.id} has no samples")
    names = {case.name for case in cases}
    if not patterns:
        return names
    selected = set()
    for pattern in patterns:
        globs = (pattern, f"*/{pattern}", f"{pattern.rstrip('/')}/*", f"*/{pattern.rstrip('/')}/*")
        if pattern in names:
            selected.add(pattern)
        elif found := {name for name in names if any(fnmatchcase(name, glob) for glob in globs)}:
            selected |= found
        else:
            raise InputError(f"no test of {problem.id} matches {pattern!r}; `judge show` lists them")
    return selected
