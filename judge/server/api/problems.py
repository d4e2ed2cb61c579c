"""The served problems, and what a client may learn from being graded on one."""

from dataclasses import replace

from judge.base.console import print_notices, tell
from judge.base.errors import InputError
from judge.contest.definition import Contest, problem_notices
from judge.grading.opening import made_ready
from judge.languages.include_dirs import check_apart
from judge.model import CaseResult, Problem, Report, Verdict
from judge.sandbox import Sandbox

_JUDGE_FAILED = "the judge failed; the server's log has the cause"


def problems_to_serve(contest: Contest, sandbox: Sandbox, time_scale: float | None) -> dict[str, Problem]:
    if shared := [id for id in contest.ids if contest.ids.count(id) > 1]:
        raise InputError(f"two problems have the id {shared[0]}")
    sandbox.hide(*contest.own_paths)
    problems = []
    for problem in contest.problems:
        overrides = contest.overrides_of(problem.id)
        check_apart(overrides.include_dirs, contest.own_paths)
        overrides = replace(overrides, time_scale=time_scale or overrides.time_scale)
        problems.append(made_ready(problem, sandbox, overrides))
    print_notices([*contest.notices, *problem_notices(problems)])
    if contest.start or contest.end:
        print_notices(["the contest's start and end are not used: its problems are open from now on"])
    return {problem.id: problem for problem in problems}


def log_judge_errors(report: Report) -> None:
    causes = (case.message for case in report.cases if case.verdict is Verdict.JE)
    for cause in dict.fromkeys(filter(None, (report.message, *causes))):
        tell(f"{report.problem}: JE: {cause}")


def without_secrets(report: Report, problem: Problem) -> Report:
    """As on a student's page: details may quote a test, and the cause of a JE may quote a checker."""
    public = {case.name for case in problem.cases if case.public}

    def shown(case: CaseResult) -> CaseResult:
        if case.verdict is Verdict.JE:
            return replace(case, message=_JUDGE_FAILED, details=())
        return case if case.name in public else replace(case, details=())

    return replace(report, cases=tuple(map(shown, report.cases)), message=report.message and _JUDGE_FAILED)
