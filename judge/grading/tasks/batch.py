"""One run on the input, and one check of the output."""

from dataclasses import replace
from functools import partial

from judge.base.blob import Blob
from judge.checkers import compare
from judge.grading.running import run_on_input, with_output
from judge.grading.tasks import Attempt
from judge.languages import Executable
from judge.model import Case, Judgement, Problem, Verdict
from judge.sandbox import RunResult, Sandbox


def attempt(problem: Problem, case: Case, executable: Executable, sandbox: Sandbox) -> Attempt:
    if case.checker.program is not None:
        from judge.checkers.probe import probe_checker

        probe_checker(problem, case, sandbox)  # No run is worth making for a checker that is refused.
    run = run_on_input(problem, case, executable, sandbox)
    return Attempt(with_output(problem, run), partial(_judge_output, problem, case, run, executable, sandbox))


def check_output(problem: Problem, case: Case, output: Blob, sandbox: Sandbox) -> Judgement:
    if case.checker.program is None:
        return compare(case.checker, case.answer, output)
    from judge.checkers.probe import probe_checker
    from judge.checkers.programs import check_with_program

    doubt = probe_checker(problem, case, sandbox)
    judgement = check_with_program(problem, case, output, sandbox)
    if doubt and doubt.verdict is judgement.verdict:
        return replace(judgement, notices=(*judgement.notices, doubt.notice))
    return judgement


def _judge_output(
    problem: Problem, case: Case, run: RunResult, executable: Executable, sandbox: Sandbox
) -> Judgement:
    output = with_output(problem, run).stdout
    judgement = check_output(problem, case, output, sandbox) if run.ok else None
    if judgement is not None and judgement.verdict is Verdict.AC and not run.stderr:
        return judgement
    from judge.grading.failures import explained, judge_run

    judgement = judgement or judge_run(run, case.limits, executable)
    assert judgement is not None
    return explained(judgement, problem, run, executable)
