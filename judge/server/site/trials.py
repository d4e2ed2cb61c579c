"""Trying a solution on the samples, or on one's own input. It counts for nothing, and is not stored."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from judge.base.blob import EMPTY, Blob
from judge.jobs.execution import Job, Outcome
from judge.model import Batch, Case, Group, Problem, Program, Report
from judge.server.site.refusal import RefusedRequestError
from judge.server.site.served import ServedProblem
from judge.server.site.turns import Ticket, TurnQueue


@dataclass(eq=False)
class TrialRun:
    problem: str
    language: str
    pasted: str
    """Empty if it was a file, which may have been mended since."""
    own_input: str | None
    """None for the samples."""
    is_done: bool = False
    report: Report | None = None


def takes_samples(problem: Problem) -> bool:
    return bool(problem.samples) and not problem.task.takes_outputs


def takes_own_input(problem: Problem) -> bool:
    """An interactor is the jury's program, and was not written for any input but the jury's."""
    return isinstance(problem.task, Batch)


class Trials:
    """Each account has only its last one."""

    def __init__(self, queue: TurnQueue, on_change: Callable[[int], None]) -> None:
        self._queue, self._on_change = queue, on_change
        self._last: dict[int, TrialRun] = {}

    def last(self, account: int, problem: str) -> TrialRun | None:
        trial = self._last.get(account)
        return trial if trial and trial.problem == problem else None

    def start(
        self, account: int, served: ServedProblem, program: Program, pasted: str, own_input: str | None
    ) -> None:
        problem = served.keyed.problem
        if not (takes_samples(problem) if own_input is None else takes_own_input(problem)):
            raise RefusedRequestError("cannot_try")
        tried = _with_only(problem, problem.samples if own_input is None else (_case_of(problem, own_input),))
        trial = self._last[account] = TrialRun(served.id, program.language, pasted, own_input)
        self._queue.withdraw(lambda ticket: ticket.account == account and ticket.submission is None)
        ticket = Ticket(
            account, served.id, None, lambda id: Job(id, tried, program), partial(self._record, trial)
        )
        self._queue.add(ticket, account)
        self._on_change(account)

    def forget(self, account: int) -> None:
        self._last.pop(account, None)

    def _record(self, trial: TrialRun, ticket: Ticket, outcome: Outcome | str) -> None:
        trial.report, trial.is_done = None if isinstance(outcome, str) else outcome.report, True
        self._on_change(ticket.account)


def _with_only(problem: Problem, cases: tuple[Case, ...]) -> Problem:
    """It holds no secret test, so no mistake further on can show one."""
    cases = tuple(replace(case, quotes_streams=not problem.task.is_dialogue) for case in cases)
    return replace(problem, samples=cases, secret=Group("secret", (), Fraction(0)))


def _case_of(problem: Problem, text: str) -> Case:
    """There is no answer, so any run that ends well is WA or AC, and neither is shown."""
    content = text.replace("\r\n", "\n")
    content += "\n" * (not content.endswith("\n") and bool(content))
    case = Case("input", Blob(content.encode()), EMPTY, limits=problem.limits, public=True)
    for sample in problem.samples[:1]:
        case = replace(case, limits=sample.limits, args=sample.args, files=sample.files)
    return case
