"""An export is either refused, or scores every pattern of failures as the original does."""

import tempfile
from fractions import Fraction
from itertools import count, product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.base.blob import Blob
from judge.formats import read_problem
from judge.formats.writing.refusal import NotExportableError
from judge.model import Aggregation, Case, CaseResult, Group, Judgement, LegacyGrader, Problem, Verdict
from judge.model.scoring import combine, prerequisites, score_case, summarise
from testgen.export import FORMATS, export_problem


def score(problem, failing):
    """The score of a program that fails on exactly these inputs."""
    needed, results = prerequisites(problem), {}
    for case in problem.cases:
        verdict = Verdict.WA if input_of(case) in failing else Verdict.AC
        if any(results[name].verdict is not Verdict.AC for name in needed.get(case.name, ())):
            verdict = Verdict.SKIP
        results[case.name] = CaseResult(case.name, verdict, score_case(case, Judgement(verdict)))
    return float(summarise(problem, list(results.values()))[1])


def input_of(case):
    return case.input.read()


def assert_scores_alike(problem, format_name):
    with tempfile.TemporaryDirectory() as folder:
        export_problem(problem, format_name, Path(folder, "out"))
        back = read_problem(Path(folder, "out"))
    inputs = list(map(input_of, problem.cases))
    for pattern in product([False, True], repeat=len(inputs)):
        failing = {data for data, fails in zip(inputs, pattern, strict=True) if fails}
        assert score(back, failing) == pytest.approx(score(problem, failing), abs=1e-4), failing


def case(number, points):
    return Case(f"t{number}", Blob(b"%d\n" % number), Blob(b"ok\n"), Fraction(points))


@st.composite
def problems(draw):
    numbers, names = count(1), ["sample"]
    is_legacy = draw(st.booleans())
    graders = st.builds(LegacyGrader, st.booleans(), accept_any=st.booleans()) if is_legacy else st.none()
    kinds = [kind for kind in Aggregation if not is_legacy or kind is not Aggregation.PASS_FAIL]

    def group(name, depth):
        requires = tuple(draw(st.sets(st.sampled_from(names), max_size=0 if is_legacy else 1)))
        if depth == 0 or (depth == 1 and draw(st.integers(0, 4)) == 4):
            size = draw(st.integers(1, 3 - 2 * depth))
            children = tuple(group(f"{name}/{index}", depth + 1) for index in range(size))
        else:
            points = draw(st.lists(st.sampled_from([10, 10, 30, 0]), min_size=1, max_size=2))
            children = tuple(case(next(numbers), each) for each in points)
        kind = draw(st.sampled_from([Aggregation.SUM] * (1 if depth else 8) + kinds))
        maxima = [child.max_score for child in children]
        maximum = Fraction(20) if kind is Aggregation.PASS_FAIL else combine(kind, maxima)
        names.append(name)
        return Group(name, children, maximum, kind, requires, draw(graders))

    return Problem("p", "P", group("secret", 0), samples=(case(0, 0),))


@pytest.mark.parametrize("format_name", FORMATS)
@settings(max_examples=40)
@given(problem=problems())
def test_any_grouping(problem, format_name):
    try:
        assert_scores_alike(problem, format_name)
    except NotExportableError as error:
        assert str(error).startswith(f"p: an export as {format_name} cannot hold ")


def subtask(name, numbers, points, requires=()):
    return Group(name, tuple(case(n, 0) for n in numbers), Fraction(points), Aggregation.PASS_FAIL, requires)


USUAL = {
    "thirds": Problem("p", "P", Group("secret", tuple(case(n, "100/3") for n in (1, 2, 3)), Fraction(100))),
    "unequal": Problem("p", "P", Group("secret", (case(1, 10), case(2, 10), case(3, 30)), Fraction(50))),
    "pass-fail": Problem("p", "P", subtask("secret", (1, 2), 100), (case(0, 0),), pass_fail=True),
    "chain": Problem(
        "p",
        "P",
        Group(
            "secret",
            (subtask("a", (1, 2), 20), subtask("b", (3,), 30, ("a",)), subtask("c", (4, 5), 50, ("b",))),
            Fraction(100),
            requires=("sample",),
        ),
        (case(0, 0),),
    ),
}


@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.parametrize("kind", USUAL)
def test_usual_groupings_are_never_refused(kind, format_name):
    assert_scores_alike(USUAL[kind], format_name)
