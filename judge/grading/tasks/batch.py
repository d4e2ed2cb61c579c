"""One run on the input, and one check of the output."""

from dataclasses import replace
from functools import partial

from judge.base.blob import Blob
from judge.checkers import compare
from judge.grading.running import run_solution
from judge.grading.tasks import Attempt
from judge.languages import Executable
from judge.model import Case, Judgement, Problem, Verdict
from judge.sandbox import RunResult, Sandbox


def attempt(problem: Problem, case: Case, executable: Executable, sandbox: Sandbox) -> Attempt:
    run = run_solution(problem, case, executable, sandbox)
    return Attempt(run, partial(_judge_output, problem, case, run, executable, sandbox))


def check_output(problem: Problem, case: Case, output: Blob, sandbox: Sandbox) -> Judgement:
    if case.checker.program is None:
        return compare(case.checker, case.answer, output)
    from judge.checkers.programs import check_with_program

    return check_with_program(problem, case, output, sandbox)


def _judge_output(
    problem: Problem, case: Case, run: RunResult, executable: Executable, sandbox: Sandbox
) -> Judgement:
    judgement = check_output(problem, case, run.stdout, sandbox) if run.ok else None
    if judgement is not None and judgement.verdict is Verdict.AC:
        return judgement
    from judge.grading.failures import hint_for_no_output, judge_run

    judgement = judgement or judge_run(run, case.limits, executable)
    assert judgement is not None
    is_silent = judgement.verdict in (Verdict.WA, Verdict.RE) and not run.stdout.read(100).strip()
    if is_silent and (hint := hint_for_no_output(executable.program, run, problem)):
        return replace(judgement, message=f"{judgement.message}; {hint}")
    return judgement
