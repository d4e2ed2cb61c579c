from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.blob import EMPTY
from judge.base.errors import JudgeError
from judge.model import Aggregation, Case, Group, Judgement, Problem, Verdict
from judge.model.scoring import combine, score_case
from tests.judge.formats.packages import outcome, score

AC, WA = Verdict.AC, Verdict.WA


def case(name="a", maximum=10, **fields):
    return Case(name, EMPTY, EMPTY, None if maximum is None else Fraction(maximum), **fields)


def problem_of(*children, maximum=100):
    return Problem("p", "p", Group("secret", children, Fraction(maximum)))


@pytest.mark.parametrize(
    ("judged", "judgement", "expected"),
    [
        (case(), Judgement(AC), 10),
        (case(), Judgement(WA), 0),
        (case(), Judgement(AC, share=Fraction(1, 4)), 2.5),
        (case(), Judgement(WA, points=Fraction(3)), 3),
        (case(), Judgement(AC, points=Fraction("10.0000001")), 10),
        (case(maximum=None), Judgement(AC, points=Fraction(1234)), 1234),
        (case(maximum=0), Judgement(AC, points=Fraction(5)), 0),
        (case(reject_score=Fraction(2)), Judgement(Verdict.TLE), 2),
    ],
)
def test_the_score_of_a_case(judged, judgement, expected):
    assert score_case(judged, judgement) == expected


@pytest.mark.parametrize(
    ("judged", "judgement"),
    [
        (case(), Judgement(AC, points=Fraction(11))),
        (case(), Judgement(AC, points=Fraction(-1))),
        (case(), Judgement(AC, points=Fraction(10**400))),
        (case(), Judgement(AC, share=Fraction(2))),
        (case(maximum=None), Judgement(AC)),
        (case(maximum=None), Judgement(AC, share=Fraction(1))),
        (case(maximum=0, pass_fail=True), Judgement(AC, share=Fraction(1))),
    ],
)
def test_an_impossible_score_is_a_judge_error(judged, judgement):
    with pytest.raises(JudgeError):
        score_case(judged, judgement)


def test_the_verdict_is_the_first_failure_unless_the_judge_failed():
    problem = problem_of(case("a"), case("b"), case("c"))
    assert outcome(problem, {"b": Verdict.TLE, "c": WA})[0] is Verdict.TLE
    assert outcome(problem, {"a": WA, "c": Verdict.JE})[0] is Verdict.JE
    assert outcome(problem, {"a": Verdict.SKIP})[:2] == (AC, 20)


def test_a_group_over_its_maximum_is_a_judge_error():
    with pytest.raises(JudgeError, match="score of secret"):
        outcome(problem_of(case("a"), case("b"), maximum=15))


@given(
    st.data(), st.lists(st.tuples(st.sampled_from(Aggregation), st.integers(1, 3)), min_size=1, max_size=4)
)
def test_a_further_failure_never_raises_the_score(data, shapes):
    groups = []
    for number, (aggregation, size) in enumerate(shapes):
        cases = tuple(case(f"{number}/{index}", index + 1) for index in range(size))
        scores = [one.max_score for one in cases]
        maximum = Fraction(7) if aggregation is Aggregation.PASS_FAIL else combine(aggregation, scores)
        requires = tuple(group.name for group in groups if data.draw(st.booleans()))
        groups.append(Group(str(number), cases, maximum, aggregation, requires))
    total = sum(group.max_score for group in groups)
    problem = problem_of(*groups, maximum=total)
    order = data.draw(st.permutations([one.name for one in problem.cases]))
    scores = [score(problem, *order[:count]) for count in range(len(order) + 1)]
    assert scores == sorted(scores, reverse=True)
    assert (scores[0], scores[-1]) == (total, 0)
