"""Making a problem ready for judging."""

from dataclasses import replace
from pathlib import Path

from judge.base.errors import JudgeError, MissingToolchainError
from judge.formats import read_problem
from judge.formats.catalog import load_problem, locate_problem
from judge.grading.overrides import NO_OVERRIDES, Overrides, apply_overrides
from judge.model import Problem
from judge.model.problem import empty_answer_notices
from judge.sandbox import Sandbox, open_sandbox


def open_problem(
    spec: str | Path, sandbox: Sandbox, overrides: Overrides = NO_OVERRIDES, *, unanswered: bool = False
) -> Problem:
    """Read a problem, hide it from what runs in the sandbox, and settle its limits."""
    path = locate_problem(spec)
    problem = read_problem(path, overrides.encoding, unanswered=unanswered)
    sandbox.hide(path, problem.root or path)
    return made_ready(problem, sandbox, overrides)


def made_ready(problem: Problem, sandbox: Sandbox, overrides: Overrides) -> Problem:
    """A problem that has been read, with its overrides and its limits."""
    if problem.infer_time_limit and overrides.time_limit is None:
        from judge.grading.time_limit import measure_time_limit

        limit = measure_time_limit(problem, sandbox)
        overrides = replace(overrides, time_limit=limit.seconds)
        problem = replace(problem, notices=(*problem.notices, *limit.notices))
    problem = apply_overrides(problem, overrides)
    return replace(problem, notices=(*problem.notices, *empty_answer_notices(problem)))


def load_with_time_limit(
    spec: str | Path, overrides: Overrides = NO_OVERRIDES, *, no_sandbox: bool = False
) -> Problem:
    """The problem, to be written out. A sandbox is needed only if its examples must give its time limit."""
    problem = load_problem(spec, overrides.encoding)
    if not problem.infer_time_limit or overrides.time_limit:
        problem = apply_overrides(problem, overrides)
    else:
        with open_sandbox(no_sandbox=no_sandbox) as sandbox:
            problem = open_problem(spec, sandbox, overrides)
    _refuse_foreign_checker(problem, no_sandbox)
    return problem


def _refuse_foreign_checker(problem: Problem, no_sandbox: bool) -> None:
    """Another judge would believe it too. One that cannot be run here is passed on as it is."""
    from judge.checkers.probe import RefusedCheckerError, probe_checker, wants_probe

    for case in [case for case in problem.cases if wants_probe(problem, case.checker)][:1]:
        try:
            with open_sandbox(no_sandbox=no_sandbox) as sandbox:
                probe_checker(problem, case, sandbox)
        except RefusedCheckerError:
            raise
        except (JudgeError, MissingToolchainError):
            return
