"""Scoreboards, and counting by subtask."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.blob import EMPTY
from judge.contest.cells import Cell, counted_cell, late_cell
from judge.contest.definition import Contest
from judge.contest.policy import Counted, Policy
from judge.contest.site_rules import Scoring, SiteRules
from judge.contest.standings import TimedAttempt, in_order, problem_standing, standing_of
from judge.jobs.adjustments import Adjustment
from judge.model import Aggregation, Case, Group, OutputOnly, Problem, Report
from judge.model.scoring import subtask_scores
from tests.judge.formats.packages import outcome

START = datetime(2027, 3, 1, 8, tzinfo=UTC)
PROBLEM = Problem("sum", "", Group("secret", (), Fraction(100)))
SCORES = {"AC": Fraction(100), "WA": Fraction(30), "CE": Fraction(0), "JE": None}


def contest(scoring, attempts=Counted.BEST):
    return Contest(
        [PROBLEM], [], policy=Policy(attempts=attempts), start=START, end=at(50), site=SiteRules(scoring)
    )


def at(minute):
    return START + timedelta(minutes=minute)


def attempts(text):
    """As `WA@5 ?@7.5`."""
    pairs = (word.split("@") for word in text.split())
    return [
        TimedAttempt(at(float(when)), Cell(status, SCORES[status]) if status != "?" else None)
        for status, when in pairs
    ]


def icpc(*problems, adjustment=None):
    rules = contest(Scoring.ICPC)
    return standing_of(
        rules, (problem_standing(rules, PROBLEM, attempts(each), adjustment) for each in problems)
    )


@pytest.mark.parametrize(
    ("sent", "solved", "penalty", "pending"),
    [
        ("AC@0.99", 1, 0, 0),
        ("WA@5 CE@6 WA@7 AC@30.9 WA@31 AC@40 ?@50", 1, 70, 0),
        ("WA@5 WA@6", 0, 0, 0),
        ("JE@5 ?@6 AC@9", 1, 9, 2),
    ],
)
def test_icpc_rules(sent, solved, penalty, pending):
    standing = icpc(sent)
    assert (standing.total, standing.penalty, standing.problems[0].pending) == (solved, penalty, pending)


@pytest.mark.parametrize(
    ("sent", "score", "solved", "penalty"),
    [
        ("WA@5 WA@10 WA@70", 100, 1, 30),
        ("AC@5 WA@10", 100, 1, 5),
        ("AC@5", 0, 0, 0),
        ("", 100, 1, 50),
        ("WA@5 CE@10", 100, 1, 30),
        ("CE@10", 100, 1, 10),
        ("AC@5", 101, 1, 5),
    ],
)
def test_an_adjustment_under_icpc_rules(sent, score, solved, penalty):
    standing = icpc(sent, adjustment=Adjustment(Fraction(score), "", at(60).isoformat()))
    assert (standing.total, standing.penalty) == (solved, penalty)


@pytest.mark.parametrize("scoring", Scoring)
def test_a_provisional_verdict_shows_as_pending_too(scoring):
    sent = [each._replace(is_provisional=True) for each in attempts("WA@5")]
    standing = problem_standing(contest(scoring), PROBLEM, sent)
    assert (standing.tries, standing.pending) == (1, 1)


def test_ties_go_by_penalty_and_then_by_the_last_solution():
    teams = {
        "one": icpc("AC@1", ""),
        "slow": icpc("WA@1 AC@10", "AC@30"),
        "late": icpc("AC@10", "AC@30"),
        "even": icpc("AC@20", "AC@20"),
        "twin": icpc("AC@20.5", "AC@20.7"),
    }
    ranks = [(rank, who) for rank, who, _ in in_order(teams.items())]
    assert ranks == [(1, "even"), (1, "twin"), (3, "late"), (4, "slow"), (5, "one")]


VERDICTS = st.sampled_from([*SCORES, "?"])


@given(
    st.sampled_from(Scoring),
    st.sampled_from(Counted),
    st.lists(VERDICTS),
    st.lists(st.tuples(VERDICTS, VERDICTS)),
)
def test_a_frozen_standing_does_not_depend_on_later_verdicts(scoring, counted, before, after):
    def frozen(side):
        sent = [
            *(f"{each}@{index / 99}" for index, each in enumerate(before)),
            *(f"{pair[side]}@60" for pair in after),
        ]
        return problem_standing(contest(scoring, counted), PROBLEM, attempts(" ".join(sent)), None, at(60))

    assert frozen(0) == frozen(1)


def case(name, points):
    return Case(name, EMPTY, EMPTY, Fraction(points))


def parts(problem, *failing):
    verdict, score, groups, results = outcome(problem, failing)
    scores = subtask_scores(problem, Report("", "", "", verdict, score, None, results, groups))
    assert sum(scores.values()) == score
    return scores


def test_what_a_subtask_is():
    hard = Group("hard", (case("h1", 50), case("h2", 50)), Fraction(50), Aggregation.MIN)
    easy = Group("easy", (case("e1", 10), case("e2", 20)), Fraction(30))
    mixed = Group("secret", (case("1", 10), easy, hard, case("2", 10)), Fraction(100))
    problem = replace(PROBLEM, secret=mixed)
    assert parts(problem, "1", "e1", "h1") == {"secret": 10, "easy": 20, "hard": 0}
    assert parts(replace(problem, task=OutputOnly()), "1") == {"1": 0, "easy": 30, "hard": 50, "2": 10}
    assert parts(replace(problem, pass_fail=True), "1") == {"secret": 0}
    assert parts(replace(problem, secret=replace(mixed, aggregation=Aggregation.MAX)), "1") == {"secret": 50}
    assert parts(replace(problem, secret=Group("all", (mixed,), Fraction(100)))) == parts(problem)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 70), st.booleans()), min_size=1, max_size=6))
def test_each_subtask_takes_its_best_attempt_after_lateness(sent):
    policy, cells = Policy(attempts=Counted.SUBTASKS, late_penalty=Fraction(1, 4)), []
    for small, large, is_late in sent:
        score = Fraction(small + large)
        cell = Cell(
            "WA", score, raw_score=score, subtasks=(("small", Fraction(small)), ("large", Fraction(large)))
        )
        cells.append(late_cell(cell, policy) if is_late else cell)
    counted = counted_cell(cells, PROBLEM, policy)
    assert counted.score == sum(
        max(each[part] * Fraction(4 - each[2], 4) for each in sent) for part in (0, 1)
    )
    assert counted.raw_score - counted.penalty == counted.score
    assert counted_cell([*cells, Cell("JE", None)], PROBLEM, policy).score is None
