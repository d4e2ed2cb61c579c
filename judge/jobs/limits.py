"""Gives a problem the limits that a contest is graded under, the same in every run."""

from dataclasses import replace

from judge.base.blob import digest_of
from judge.grading.overrides import Overrides, apply_overrides
from judge.grading.time_limit import Measured
from judge.jobs.execution import Executor
from judge.jobs.keys import key_problem, key_program
from judge.jobs.store import Store
from judge.model import Problem


def with_final_limits(
    problem: Problem, overrides: Overrides, executor: Executor, store: Store, *, is_live: bool = False
) -> Problem:
    """An inferred time limit is stored: measured afresh, it could differ and void every result.

    One from a busy machine is measured again next time, unless contestants have seen it: `is_live`.
    """
    if not problem.infer_time_limit or overrides.time_limit is not None:
        return apply_overrides(problem, overrides)
    key = _inference_key(problem)
    if (stored := store.time_limit(key)) is not None:
        limit = Measured(stored)
    elif not (limit := executor.infer_time_limit(problem)).doubt or is_live:
        store.add_time_limit(key, problem.id, limit.seconds)
    notice = f"the package gives no time limit; {limit.seconds:g} s follows from its example submissions"
    problem = replace(problem, notices=(*problem.notices, notice, *limit.notices))
    return apply_overrides(problem, replace(overrides, time_limit=limit.seconds))


def _inference_key(problem: Problem) -> str:
    examples = (key_program(example.program) + example.name for example in problem.materials.examples)
    below, above, resolution = problem.materials.time_limit_rule
    rule = f"{(below, above)} {resolution}"
    return digest_of(key_problem(problem).key, rule, *examples)
