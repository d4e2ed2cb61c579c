"""The time limit of a package that gives none: a multiple of what its good submissions take here."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from judge.base.blob import digest_of
from judge.base.cache import ValueCache
from judge.base.errors import CompileError, JudgeError, MissingToolchainError, PackageError
from judge.grading.case import judge_case
from judge.languages import build, find_toolchain
from judge.languages.preparing import prepare_program
from judge.model import Case, CaseResult, Group, Problem, Program, Verdict
from judge.model.expectations import Example
from judge.sandbox import Sandbox

TRIAL_SECONDS = 60.0
"""How long a run may take while there is no limit yet."""

_TIMES = ValueCache[float]("times")


def infer_time_limit(problem: Problem, sandbox: Sandbox) -> float:
    """The least limit that the format allows. Submissions that cannot be built here are left out."""
    inputs = {case.name: _input_key(case) for case in problem.cases}
    found = (_slowest(problem, example, inputs, sandbox) for example in problem.materials.examples)
    return limit_from_times(problem, [seconds for seconds in found if seconds is not None])


def trials(problem: Problem) -> Iterator[tuple[str, Problem, Program]]:
    """For each example that bounds the limit from below: its path, a problem of those cases, its program."""
    for example in problem.materials.examples:
        if cases := _trial_cases(problem, example):
            trial = replace(problem.stripped(), samples=(), secret=Group("secret", cases, None))
            yield f"submissions/{example.name}", trial, example.program


def _trial_cases(problem: Problem, example: Example) -> tuple[Case, ...]:
    """The cases on which the example bounds the limit from below, with ample time."""
    bounding = [expected for expected in example.expectations if expected.bound == "lower"]
    return tuple(
        replace(case, limits=replace(case.limits, cpu_seconds=TRIAL_SECONDS), requires=())
        for case in problem.cases
        if any(expected.covers(case.name) for expected in bounding)
    )


def trial_seconds(problem: Problem, example_path: str, result: CaseResult) -> float:
    cause = f"cannot infer a time limit, as {example_path} gets {result.verdict} on {result.name}"
    if result.verdict is Verdict.JE:
        raise JudgeError(f"{problem.root}: {cause}: {result.message}")
    if result.verdict is Verdict.TLE:
        raise PackageError(f"{problem.root}: {cause} with {TRIAL_SECONDS:g} s; pass --time-limit")
    return result.cpu_ms / 1000


def limit_from_times(problem: Problem, times: Sequence[float]) -> float:
    if not times:
        raise PackageError(
            f"{problem.root}: there is no time limit, nor an accepted submission that can be run to infer "
            "one from; pass --time-limit"
        )
    return problem.materials.time_limit_rule.limit_for(max(times))


def _input_key(case: Case) -> str:
    files = {name: content.digest() for name, content in case.files.items()}
    return digest_of(
        case.input.digest(),
        case.answer.digest(),
        repr((case.args, files, case.checker, case.interactor_args)),
    )


def _slowest(problem: Problem, example: Example, inputs: Mapping[str, str], sandbox: Sandbox) -> float | None:
    """Measured once and cached: a limit that changed from run to run would change verdicts."""
    cases = _trial_cases(problem, example)
    if not cases:
        return None
    try:
        program = prepare_program(problem, example.program)
        machine = repr(
            (os.uname(), find_toolchain(program.language).fingerprint, problem.limits, problem.task)
        )
        key = digest_of(machine, repr(program), *(inputs[case.name] for case in cases))
        if (seconds := _TIMES.get(key)) is not None:
            return seconds
        executable = build(program, sandbox, limits=problem.compile_limits)
    except (CompileError, MissingToolchainError):
        return None
    results = (judge_case(problem, case, executable, sandbox)[0] for case in cases)
    seconds = max(trial_seconds(problem, f"submissions/{example.name}", result) for result in results)
    _TIMES.put(key, seconds)
    return seconds
