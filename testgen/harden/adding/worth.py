"""What new tests do to a problem's points. Nothing here runs a program or reads a file."""

from collections import Counter
from collections.abc import Collection, Iterator
from fractions import Fraction

from judge import CaseResult, Problem, Verdict
from judge.authoring import Aggregation, Case, Group, prerequisites, summarise
from judge.base.errors import JudgeError
from judge.base.text import format_score

_TRIFLE = Fraction(1, 10**30)
"""Stands for the score of a test that has no maximum."""


def own_cases(group: Group) -> list[Case]:
    return [child for child in group.children if isinstance(child, Case)]


def total_fault(before: Problem, after: Problem) -> str | None:
    """Why a solution that passes everything would not score as it did, in the problem or in a group."""
    try:
        old, new = _group_scores(before), _group_scores(after)
    except JudgeError as error:
        return f"{error} for a solution that passes every test"
    for name in reversed(old):
        if old[name] != new.get(name):
            return f"{name} would give {format_score(new.get(name))} points, not {format_score(old[name])}"
    return None


def costs_points(problem: Problem, failed: Collection[str]) -> bool:
    """Whether a solution that fails only these tests scores less than one that fails none."""

    def score(names: Collection[str]) -> Fraction:
        return summarise(problem, _results(problem, names, _TRIFLE))[1]

    return score(failed) < score(())


def reweighed_groups(before: Problem, after: Problem) -> dict[str, str]:
    """A sentence for each group in which a solution's score may change though it passes the new tests."""
    groups = {group.name: group for group in before.secret.groups()}
    sentences = {}
    for group in after.secret.groups():
        old, new = own_cases(groups[group.name]), own_cases(group)
        if len(old) == len(new) or group.aggregation not in (Aggregation.SUM, Aggregation.AVERAGE):
            continue
        was, now = _worths(group, old), _worths(group, new)
        if None in now.values():
            sentences[group.name] = (
                f"{group.name}: scores have no maximum, and would come from {len(new)} tests, not {len(old)}"
            )
        elif any(now[name] != worth for name, worth in was.items()):
            sentences[group.name] = f"{group.name}: {_change(Counter(was.values()), Counter(now.values()))}"
    return sentences


def _worths(group: Group, cases: list[Case]) -> dict[str, Fraction | None]:
    divisor = len(cases) if group.aggregation is Aggregation.AVERAGE else 1
    return {case.name: case.max_score and case.max_score / divisor for case in cases}


def _change(was: Counter[Fraction | None], now: Counter[Fraction | None]) -> str:
    """Such as `4 tests of 5 points become 5 of 4`."""

    def counts(worths: Counter[Fraction | None], *, with_nouns: bool) -> Iterator[str]:
        for worth, count in worths.items():
            tests, points = " test" + "s" * (count != 1), " point" + "s" * (worth != 1)
            yield f"{count}{tests * with_nouns} of {format_score(worth)}{points * with_nouns}"

    verb = "becomes" if was.total() == 1 else "become"
    return (
        f"{' and '.join(counts(was, with_nouns=True))} {verb} {' and '.join(counts(now, with_nouns=False))}"
    )


def _group_scores(problem: Problem) -> dict[str, Fraction]:
    return {group.name: group.score for group in summarise(problem, _results(problem, (), Fraction(0)))[2]}


def _results(problem: Problem, failed: Collection[str], unbounded: Fraction) -> list[CaseResult]:
    needs, results = prerequisites(problem), dict[str, CaseResult]()
    for case in problem.cases:
        if any(results[name].verdict is not Verdict.AC for name in needs.get(case.name, ())):
            results[case.name] = CaseResult(case.name, Verdict.SKIP)
        elif case.name in failed:
            results[case.name] = CaseResult(case.name, Verdict.WA, case.reject_score)
        else:
            score = unbounded if case.max_score is None else case.max_score
            results[case.name] = CaseResult(case.name, Verdict.AC, score)
    return list(results.values())
