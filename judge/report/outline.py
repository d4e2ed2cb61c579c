"""Where a problem's points are earned, and the rule of each group in words.

A test earns points of its own only if every group above it is a plain sum. Otherwise the topmost group that
is no sum earns them. So the parts that earn always add up to the problem's score.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from judge.model import Aggregation, Case, Group, Problem, Report
from judge.model.scoring import SAMPLE, is_sum

_RULES = {
    Aggregation.SUM: "The {part}s' points are added",
    Aggregation.MIN: "The worst {part} gives the score",
    Aggregation.MAX: "The best {part} gives the score",
    Aggregation.AVERAGE: "The average of the {part}s gives the score",
    Aggregation.PASS_FAIL: "All or nothing: every test must pass",
}


class Part(NamedTuple):
    """A test or a group."""

    node: Case | Group
    depth: int
    """0 for the group of all secret tests."""
    earns: bool = False
    within: Group | None = None
    """The group above it that earns in its place."""
    rule: str = ""

    @property
    def is_sample(self) -> bool:
        return isinstance(self.node, Case) and not self.earns and self.within is None


def outline(problem: Problem) -> list[Part]:
    """The samples, then each group before what it holds."""

    def parts(node: Case | Group, depth: int, within: Group | None) -> Iterator[Part]:
        if isinstance(node, Case):
            yield Part(node, depth, within is None, within)
            return
        is_pass_fail = problem.pass_fail and depth == 0
        earns = within is None and (is_pass_fail or not is_sum(node))
        if is_pass_fail:
            rule = f"{_RULES[Aggregation.PASS_FAIL]}{', the samples too' * bool(problem.samples)}."
        else:
            rule = f"{_scoring_rule(node)} {_dependencies(node)}".strip()
        yield Part(node, depth, earns, within, rule)
        for child in node.children:
            yield from parts(child, depth + 1, node if earns else within)

    return [*(Part(case, 1) for case in problem.samples), *parts(problem.secret, 0, None)]


def group_scores(problem: Problem, report: Report) -> dict[str, Fraction]:
    """By name. That of all secret tests is the problem's, which a failed sample can take away."""
    return {group.name: group.score for group in report.groups} | {problem.secret.name: report.score}


def _scoring_rule(group: Group) -> str:
    if is_sum(group) or group.max_score == 0:
        return ""
    tests = [child for child in group.children if isinstance(child, Case)]
    part = "test" if len(tests) == len(group.children) else "group"
    rule, grader = _RULES[group.aggregation].format(part=part), group.grader
    if grader is None:
        failure_scores = part == "group" or any(test.reject_score for test in tests)
        if group.aggregation is Aggregation.MIN and not failure_scores:
            return f"{rule}, so one failure gives 0."
        return f"{rule}."
    if group.aggregation is Aggregation.PASS_FAIL:
        rule = "Full points"
    if grader.needs_all:
        return f"{rule}, but only if every {part} passes."
    condition = "" if grader.accept_always else f", but only if some {part} passes"
    return f"{rule}{condition}.{' Nothing after the first failure counts.' * grader.stop_at_rejection}"


def _dependencies(group: Group) -> str:
    names = ["the samples" if name == SAMPLE else name for name in group.requires]
    return f"Run only after passing {', '.join(names)}." if names else ""
