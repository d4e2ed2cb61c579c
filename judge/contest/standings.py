"""A scoreboard: from contestants' attempts to their places, by points or by ICPC rules. It runs nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from typing import NamedTuple, TypeVar

from judge.contest.cells import Cell, counted_cell
from judge.contest.definition import Contest
from judge.contest.site_rules import Scoring
from judge.jobs.adjustments import Adjustment
from judge.model import Problem, Verdict

Who = TypeVar("Who")


class TimedAttempt(NamedTuple):
    received_at: datetime
    cell: Cell | None
    """After any penalty for lateness. None until it has been judged."""
    is_provisional: bool = False
    """It counts for now, and shows as pending too."""


@dataclass(frozen=True, slots=True)
class ProblemStanding:
    score: Fraction | None = None
    """None if nothing has been judged."""
    is_solved: bool = False
    tries: int = 0
    """Under ICPC rules, those that compiled, up to the one that solved it."""
    pending: int = 0
    """Attempts that are not finally judged yet, met a fault of the judge, or are hidden by the freeze."""
    minute: int = 0
    """Under ICPC rules, when it was solved."""


@dataclass(frozen=True, slots=True)
class Standing:
    problems: tuple[ProblemStanding, ...]
    total: Fraction
    """Points or, under ICPC rules, problems solved."""
    penalty: int = 0
    last_minute: int = 0


def problem_standing(
    contest: Contest,
    problem: Problem,
    attempts: Sequence[TimedAttempt],
    adjustment: Adjustment | None = None,
    freeze: datetime | None = None,
) -> ProblemStanding:
    """`attempts` are those that count, in order. Of those from `freeze` on, only the number shows."""
    attempts = [
        each if _is_known(each, freeze) else TimedAttempt(each.received_at, None) for each in attempts
    ]
    most = contest.policy.max_score(problem)
    if adjustment and most is not None and adjustment.score > most:  # As in the gradebook.
        adjustment = None
    if contest.site.scoring is Scoring.ICPC:
        return _by_icpc_rules(contest, problem, attempts, adjustment)
    cells = [each.cell for each in attempts if each.cell]
    counted = counted_cell(cells, problem, contest.policy) if cells else None
    score = adjustment.score if adjustment else counted.score if counted else None
    is_solved = score == most if most else counted is not None and counted.status == Verdict.AC
    return ProblemStanding(score, is_solved, len(cells), _pending(attempts))


def standing_of(contest: Contest, problems: Iterable[ProblemStanding]) -> Standing:
    problems = tuple(problems)
    if contest.site.scoring is Scoring.POINTS:
        return Standing(problems, sum((each.score for each in problems if each.score), Fraction(0)))
    solved = [each for each in problems if each.is_solved]
    penalty = sum(each.minute + contest.site.penalty_minutes * (each.tries - 1) for each in solved)
    return Standing(
        problems, Fraction(len(solved)), penalty, max((each.minute for each in solved), default=0)
    )


def in_order(standings: Iterable[tuple[Who, Standing]]) -> list[tuple[int, Who, Standing]]:
    """Best first. Equals share a rank (1, 1, 3), and keep their order."""
    # The float comes first only because it is quicker to compare.
    keyed = [
        ((-float(each.total), -each.total, each.penalty, each.last_minute), who, each)
        for who, each in standings
    ]
    ranked: list[tuple[int, Who, Standing]] = []
    last = None
    for place, (key, who, standing) in enumerate(sorted(keyed, key=lambda entry: entry[0]), 1):
        ranked.append((ranked[-1][0] if key == last else place, who, standing))
        last = key
    return ranked


def _is_known(attempt: TimedAttempt, freeze: datetime | None) -> bool:
    is_frozen = freeze is not None and attempt.received_at >= freeze
    return not is_frozen and attempt.cell is not None and attempt.cell.score is not None


def _pending(attempts: Iterable[TimedAttempt]) -> int:
    return sum(each.cell is None or each.is_provisional for each in attempts)


def _rejections(attempts: Iterable[TimedAttempt]) -> int:
    return sum(each.cell is not None and each.cell.status != Verdict.CE for each in attempts)


def _by_icpc_rules(
    contest: Contest, problem: Problem, attempts: Sequence[TimedAttempt], adjustment: Adjustment | None
) -> ProblemStanding:
    most = contest.policy.max_score(problem)
    accepted = (
        number
        for number, (_, cell, _) in enumerate(attempts, 1)
        if cell and cell.status == Verdict.AC and most in (None, cell.score)
    )
    solving, made_at = next(accepted, None), None
    if adjustment:
        # Full points from the jury accept the last attempt before then, unless an earlier one was accepted.
        made_at = datetime.fromisoformat(adjustment.made_at)
        before = sum(each.received_at.replace(microsecond=0) <= made_at for each in attempts)
        solving = min(solving or before, before) if most in (None, adjustment.score) else None
    counted = attempts[:solving]
    if solving is None:
        return ProblemStanding(tries=_rejections(counted), pending=_pending(counted))
    solved_at = counted[-1].received_at if counted else min(filter(None, (made_at, contest.end)))
    assert contest.start
    minute = max(0, (solved_at - contest.start) // timedelta(minutes=1))
    return ProblemStanding(most, True, _rejections(counted[:-1]) + 1, _pending(counted), minute)
