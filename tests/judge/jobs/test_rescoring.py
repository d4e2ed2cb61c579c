"""After any change of points, grading again gives what a fresh run gives."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.base.blob import Blob
from judge.base.errors import JudgeError
from judge.checkers import compare
from judge.jobs.keys import key_problem
from judge.model import Case, CaseResult, Checker, Group, Judgement, Problem, Report, Verdict
from judge.model.scoring import score_case
from tests.judge.contest.contests import Contest
from tests.support import write_tree

ANSWER, HALF_RIGHT, WRONG, TOO_SLOW = b"a\nb\n", b"a\nx\n", b"x\nx\n", None
LINES, LINEMATCHES = Checker("lines"), Checker("dmoj:linematches", ("filled", "1", "1"))
CHECKERS = [LINES, LINEMATCHES, Checker("dmoj:linecount"), Checker("dmoj:linematches", ("filled", "1", "0"))]


@pytest.mark.parametrize("checker", ["{name: linematches, args: {point_distribution: [1, 1]}}", "linecount"])
def test_a_half_right_answer_gets_half_of_the_new_points(tmp_path, checker):
    def package(points):
        config = f"checker: {checker}\ntest_cases:\n- {{in: 1.in, out: 1.out, points: {points}}}\n"
        return {"init.yml": config, "1.in": "", "1.out": ANSWER}

    contest = Contest(tmp_path, {"an.py": "print('a\\nx')\n"}, {"pair": package(10)})
    contest.grade()
    assert contest.totals() == {"an": "5"}
    write_tree(contest.problems[0], package(20))
    contest.grade()
    assert contest.totals() == {"an": "10"}


def fresh(case, output):
    """As `judge_case`, for a program that prints `output`."""
    judgement = compare(case.checker, case.answer, Blob(output)) if output else Judgement(Verdict.TLE)
    try:
        score = score_case(case, judgement)
    except JudgeError as error:
        return CaseResult(case.name, Verdict.JE, max_score=case.max_score, message=str(error))
    return CaseResult(case.name, judgement.verdict, score, case.max_score, message=judgement.message)


def reused(result, before, now):
    """What stands of `result` once the case `before` has become `now`."""
    old, new = (key_problem(Problem("p", "", Group("secret", (case,), None))) for case in (before, now))
    report = Report("p", "python3", "", result.verdict, result.score, None, (result,))
    return new.still_valid(report, old.case_keys).get(now.name)


some_points = st.sampled_from([Fraction(0), Fraction(1, 3), Fraction(5), Fraction(10), Fraction(20)])


@settings(max_examples=600)
@given(
    st.sampled_from(CHECKERS),
    st.sampled_from([ANSWER, HALF_RIGHT, WRONG, TOO_SLOW]),
    st.lists(st.none() | some_points, min_size=2, max_size=5),
    st.just(Fraction(0)) | some_points,
    st.booleans(),
)
def test_regrading_equals_a_fresh_run(checker, output, history, reject_score, pass_fail):
    base = Case("1", Blob(), Blob(ANSWER), checker=checker, reject_score=reject_score, pass_fail=pass_fail)
    stored = []
    for points in history:
        case = replace(base, max_score=points)
        right = fresh(case, output)
        assert {reused(result, before, case) for result, before in stored} <= {None, right}
        stored.append((right, case))


@pytest.mark.parametrize("checker", [LINES, LINEMATCHES], ids=lambda checker: checker.name)
@pytest.mark.parametrize("output", [ANSWER, WRONG, TOO_SLOW])
def test_all_or_nothing_is_not_run_again(checker, output):
    before = Case("1", Blob(), Blob(ANSWER), Fraction(10), checker=checker)
    now = replace(before, max_score=Fraction(20))
    assert reused(fresh(before, output), before, now) == fresh(now, output)
