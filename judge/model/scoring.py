"""From judgements to scores, and from cases to groups. Nothing here runs a program or reads a file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction

from judge.base.errors import JudgeError
from judge.model import (
    Aggregation,
    Case,
    CaseResult,
    Group,
    GroupResult,
    Judgement,
    LegacyGrader,
    Problem,
    Report,
    Verdict,
)

SAMPLE = "sample"
ZERO = Fraction(0)

# A checker that means 100/3 can only print a rounding of it.
_ROUNDING = Fraction(1, 10**6)
_HIGHEST = Fraction(10**100)
"""Bounds even an unbounded score, which has to become a float to be shown."""
_GRAVEST_FIRST = (Verdict.JE, Verdict.RE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA)
_COMBINE: Mapping[Aggregation, Callable[[Sequence[Fraction]], Fraction]] = {
    Aggregation.SUM: lambda scores: sum(scores, ZERO),
    Aggregation.MIN: min,
    Aggregation.MAX: max,
    Aggregation.AVERAGE: lambda scores: sum(scores, ZERO) / len(scores),
}


def score_case(case: Case, judgement: Judgement) -> Fraction:
    """What the case gives its group. Raises JudgeError if the checker's score is impossible."""
    share, points, maximum = judgement.share, judgement.points, case.max_score
    if share is None and points is None:
        if judgement.verdict is not Verdict.AC:
            return ZERO if judgement.verdict in (Verdict.JE, Verdict.SKIP) else case.reject_score
        if maximum is None:
            raise JudgeError("the checker gave no score for a case without a maximum")
        return maximum
    if case.pass_fail:
        raise JudgeError("the checker gave a score for a case that can only pass or fail")
    if maximum == 0:
        return ZERO
    if points is not None:
        return _within(points, maximum, "the checker's score")
    if share is None or maximum is None:
        raise JudgeError("the checker gave a multiplier for a case without a maximum")
    return _within(share, Fraction(1), "the checker's multiplier") * maximum


def combine(aggregation: Aggregation, scores: Sequence[Fraction]) -> Fraction:
    """The score of a group that is not pass-fail."""
    return _COMBINE[aggregation](scores) if scores else ZERO


def prerequisites(problem: Problem) -> Mapping[str, frozenset[str]]:
    """For each case that has any, the earlier cases that must be AC before it is run."""
    groups = {group.name: group for group in (_sample_group(problem), *problem.secret.groups())}
    found = {case.name: frozenset(case.requires) for case in problem.cases if case.requires}
    for group in groups.values():
        needed = frozenset(case.name for name in group.requires for case in groups[name].cases())
        gated: set[str] = set()
        for case in group.cases() if needed else ():
            # A case that waits for another of its group needs no copy of what that one waits for.
            if gated.isdisjoint(case.requires):
                found[case.name] = found[case.name] | needed if case.name in found else needed
            gated.add(case.name)
    return found


def summarise(
    problem: Problem, results: Sequence[CaseResult]
) -> tuple[Verdict, Fraction, tuple[GroupResult, ...]]:
    """The verdict, the score, and the groups: `sample` if there is one, then each before its children.

    Raises JudgeError if a group scores more than its maximum.
    """
    by_name = {result.name: result for result in results}
    verdict = _first_failure(by_name[case.name].verdict for case in problem.cases) or Verdict.AC
    samples = _summarise_group(_sample_group(problem), by_name) if problem.samples else []
    groups = _summarise_group(problem.secret, by_name)
    score = ZERO if problem.pass_fail and verdict is not Verdict.AC else groups[0].score
    return verdict, score, (*samples, *groups)


def is_sum(group: Group) -> bool:
    """Whether its score is always the sum of its children's."""
    is_alone = len(group.children) == 1
    if group.aggregation is Aggregation.PASS_FAIL or not (is_alone or group.aggregation is Aggregation.SUM):
        return False
    grader = group.grader
    if grader is None:
        return True
    # A failed group with a grader scores 0, whereas a failed test may have points.
    failures_score_nothing = all(isinstance(child, Group) and child.grader for child in group.children)
    forgives = grader.accept_always or (grader.accept_any and failures_score_nothing)
    return forgives and not grader.stop_at_rejection


def subtask_scores(problem: Problem, report: Report) -> dict[str, Fraction]:
    """By name, the parts of the score that may each come from another attempt. They add up to the score.

    They are the groups of the topmost sum. Tests that lie directly in it are one part together, or else
    attempts that each know one answer would add up; but each test is a part if it is answered by a file.
    """
    top = problem.secret
    while is_sum(top) and len(top.children) == 1 and isinstance(top.children[0], Group):
        top = top.children[0]
    if problem.pass_fail or not is_sum(top):
        return {top.name: report.score}
    of_groups = {group.name: group.score for group in report.groups}
    of_cases = {case.name: case.score for case in report.cases}
    scores: dict[str, Fraction] = {}
    for child in top.children:
        if isinstance(child, Group):
            scores[child.name] = of_groups.get(child.name, ZERO)
        else:
            name = child.name if problem.task.takes_outputs else top.name
            scores[name] = scores.get(name, ZERO) + of_cases.get(child.name, ZERO)
    return scores


def _sample_group(problem: Problem) -> Group:
    return Group(SAMPLE, problem.samples, ZERO, Aggregation.PASS_FAIL)


def _summarise_group(group: Group, results: Mapping[str, CaseResult]) -> list[GroupResult]:
    below: list[GroupResult] = []
    parts: list[CaseResult | GroupResult] = []
    for child in group.children:
        if isinstance(child, Group):
            subtree = _summarise_group(child, results)
            below += subtree
            parts.append(subtree[0])
        else:
            parts.append(results[child.name])

    verdicts = [part.verdict for part in parts]
    verdict = _first_failure(verdicts) or (Verdict.SKIP if Verdict.SKIP in verdicts else Verdict.AC)
    if group.grader and verdict is not Verdict.JE:
        parts = _counted(group.grader, parts)
        verdict = _legacy_verdict(group.grader, [part.verdict for part in parts])

    if verdict is not Verdict.AC and (group.grader or group.aggregation is Aggregation.PASS_FAIL):
        score = ZERO
    elif group.aggregation is Aggregation.PASS_FAIL:
        score = group.max_score or ZERO
    else:
        total = combine(group.aggregation, [part.score for part in parts])
        score = _within(total, group.max_score, f"the score of {group.name}")
    cases = tuple(child.name for child in group.children if isinstance(child, Case))
    return [GroupResult(group.name, verdict, score, group.max_score, cases), *below]


def _first_failure(verdicts: Iterable[Verdict]) -> Verdict | None:
    failures = [verdict for verdict in verdicts if verdict not in (Verdict.AC, Verdict.SKIP)]
    return next((grave for grave in (Verdict.JE, Verdict.CE, *failures[:1]) if grave in failures), None)


def _counted(grader: LegacyGrader, parts: list[CaseResult | GroupResult]) -> list[CaseResult | GroupResult]:
    for index, part in enumerate(parts):
        if grader.stop_at_rejection and part.verdict not in (Verdict.AC, Verdict.SKIP):
            return parts[: index + 1]
    return parts


def _legacy_verdict(grader: LegacyGrader, verdicts: Sequence[Verdict]) -> Verdict:
    if set(verdicts) == {Verdict.SKIP}:
        return Verdict.SKIP
    if grader.accept_always or (grader.accept_any and Verdict.AC in verdicts):
        return Verdict.AC
    if grader.worst_error:
        verdicts = [*(grave for grave in _GRAVEST_FIRST if grave in verdicts), *verdicts]
    return _first_failure(verdicts) or (Verdict.SKIP if Verdict.SKIP in verdicts else Verdict.AC)


def _within(value: Fraction, maximum: Fraction | None, what: str) -> Fraction:
    if value < 0:
        raise JudgeError(f"{what} is negative")
    if maximum is None:
        maximum = _HIGHEST
    if value > maximum * (1 + _ROUNDING):
        raise JudgeError(f"{what} is over the maximum of {float(maximum):g}")
    return min(value, maximum)
