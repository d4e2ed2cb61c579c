"""Opening a problem in order to write it out."""

from pathlib import Path

from judge.formats.catalog import load_problem
from judge.grading.opening import open_problem
from judge.grading.overrides import NO_OVERRIDES, Overrides, apply_overrides
from judge.model import Problem
from judge.sandbox import open_sandbox


def load_with_time_limit(
    spec: str | Path, overrides: Overrides = NO_OVERRIDES, *, no_sandbox: bool = False
) -> Problem:
    """The problem. A sandbox is needed only if its time limit has to be found by running its examples."""
    problem = load_problem(spec)
    if not problem.infer_time_limit or overrides.time_limit:
        return apply_overrides(problem, overrides)
    with open_sandbox(no_sandbox=no_sandbox) as sandbox:
        return open_problem(spec, sandbox, overrides)
