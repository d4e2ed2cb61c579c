"""The time limit of a package that gives none: a multiple of what its good submissions take here."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from judge.base.blob import digest_of
from judge.base.cache import ValueCache
from judge.base.errors import CompileError, JudgeError, MissingToolchainError, PackageError
from judge.grading.case import examine_case, score_examined
from judge.grading.timing import trouble_during
from judge.languages import Executable, build, find_toolchain
from judge.languages.preparing import prepare_program
from judge.model import Case, CaseResult, Group, Problem, Program, Verdict
from judge.model.expectations import Example
from judge.sandbox import Sandbox

TRIAL_SECONDS = 60.0
"""How long a run may take while there is no limit yet."""

_MOST_INFLATION = 2
"""By how much a busy or slow machine is taken to have multiplied a CPU time, at most."""

_TIMES = ValueCache[float]("times")


class Measured(NamedTuple):
    seconds: float
    doubt: str = ""
    """`busy` or `slow`, if a quiet machine might have led to another limit. Such a figure is never kept."""

    @property
    def notices(self) -> tuple[str, ...]:
        notice = f"the inferred time limit is not final, as the machine was {self.doubt}"
        return (f"{notice}: run the same command when it is quiet",) if self.doubt else ()


def measure_time_limit(problem: Problem, sandbox: Sandbox) -> Measured:
    """The least limit that the format allows. Submissions that cannot be built here are left out."""
    inputs = {case.name: _input_key(case) for case in problem.cases}
    found = [_slowest(problem, example, inputs, sandbox) for example in problem.materials.examples]
    times = [each for each in found if each is not None]
    return Measured(limit_from_times(problem, [each.seconds for each in times]), max(times).doubt)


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


def _slowest(
    problem: Problem, example: Example, inputs: Mapping[str, str], sandbox: Sandbox
) -> Measured | None:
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
            return Measured(seconds)
        executable = build(program, sandbox, limits=problem.compile_limits)
    except (CompileError, MissingToolchainError):
        return None
    slowest = max(_time_case(problem, example, executable, sandbox, case) for case in cases)
    if not slowest.doubt:
        _TIMES.put(key, slowest.seconds)
    return slowest


def _time_case(
    problem: Problem, example: Example, executable: Executable, sandbox: Sandbox, case: Case
) -> Measured:
    examined = examine_case(problem, executable, sandbox, case)
    seconds = trial_seconds(problem, f"submissions/{example.name}", score_examined(case, examined))
    limit_for = problem.materials.time_limit_rule.limit_for
    matters = limit_for(seconds) > limit_for(seconds / _MOST_INFLATION)
    return Measured(seconds, trouble_during(examined.run) if matters else "")
