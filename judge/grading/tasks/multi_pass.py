"""Runs and checks in turn, for as long as the checker gives a further input."""

from collections.abc import Callable
from dataclasses import replace

from judge.base.blob import Blob
from judge.checkers.conventions import FEEDBACK, NEXT_PASS
from judge.checkers.programs import command_for, read_judgement, undisturbed
from judge.grading.failures import judge_run
from judge.grading.running import run_solution
from judge.grading.tasks import Attempt
from judge.languages import Executable
from judge.model import Case, Judgement, Problem, Verdict
from judge.sandbox import RunResult, Sandbox

Files = dict[str, Blob]
Pass = Callable[[Case, Files], tuple[Judgement, RunResult, Files]]
"""Is given what the problem's program kept from the earlier passes, and returns all that it has written."""


def attempt(problem: Problem, case: Case, executable: Executable, sandbox: Sandbox) -> Attempt:
    def run_then_check(case: Case, kept: Files) -> tuple[Judgement, RunResult, Files]:
        run = run_solution(problem, case, executable, sandbox)
        if failure := judge_run(run, case.limits, executable):
            return failure, run, kept
        check = undisturbed(sandbox.run(command_for(case.checker, problem, case, run.stdout, sandbox, kept)))
        files = {**kept, **check.files}
        return read_judgement(case.checker, case, replace(check, files=files)), run, files

    return in_passes(run_then_check, case, problem.passes)


def in_passes(one_pass: Pass, case: Case, passes: int) -> Attempt:
    """The judgement of the last pass, with the most time and memory that any pass used."""
    kept: Files = {}
    runs: list[RunResult] = []
    for number in range(1, passes + 1):
        judgement, run, written = one_pass(case, kept)
        runs.append(run)
        kept = {name: content for name, content in written.items() if name.startswith(FEEDBACK)}
        if judgement.verdict is not Verdict.AC and passes > 1:
            judgement = replace(judgement, message=f"pass {number}: {judgement.message}")
        if judgement.verdict is not Verdict.AC or NEXT_PASS not in kept:
            break
        case = replace(case, input=kept.pop(NEXT_PASS))
    else:
        judgement = Judgement(Verdict.JE, f"the checker asked for more passes than the {passes} allowed")
    most = replace(
        run,
        cpu_ms=max(run.cpu_ms for run in runs),
        wall_ms=max(run.wall_ms for run in runs),
        memory_kib=max(run.memory_kib for run in runs),
        paused_ms=max(run.paused_ms for run in runs),
    )
    return Attempt(most, lambda: judgement)
