"""Inferring a package's time limit by the rule of `judge.grading.time_limit`, but on workers."""

from collections.abc import Iterable, Iterator

from judge.base.errors import JudgeError
from judge.grading.time_limit import limit_from_times, trial_seconds, trials
from judge.jobs.execution import Job, Outcome
from judge.model import Problem, Verdict


def trial_jobs(problem: Problem) -> Iterator[Job]:
    """Each example that bounds the limit from below, with just the cases on which it does."""
    return (Job(*trial) for trial in trials(problem))


def limit_from(problem: Problem, outcomes: Iterable[Outcome]) -> float:
    """Examples that do not build are left out."""
    times = []
    for outcome in outcomes:
        times += [trial_seconds(problem, outcome.job, case) for case in outcome.report.cases]
        if outcome.report.verdict is Verdict.JE:
            # It may be the slowest, and a limit without it would fail right programs.
            cause = f"cannot infer a time limit, as {outcome.job} was not graded"
            raise JudgeError(f"{problem.root}: {cause} ({outcome.report.message}); pass --time-limit")
    return limit_from_times(problem, times)
