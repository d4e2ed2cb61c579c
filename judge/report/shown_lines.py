"""A report's tests and groups as their author may see them, in the contest's points.

Without `show_secret`, a secret test has only its message, which quotes neither data nor output.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from judge.base.errors import JudgeError
from judge.base.text import format_score, printable
from judge.model import Aggregation, Case, CaseResult, Group, Problem, Report, Verdict
from judge.report.labels import status_beside
from judge.report.outline import Part, group_scores, outline

_INPUT_BYTES, _INPUT_LINES = 1000, 20
_MOST_INPUTS = 3
"""Of an attempt's failed tests, apart from the samples, which always show theirs."""
_NOT_FAILED = (Verdict.AC, Verdict.SKIP, Verdict.JE)


class ShownLine(NamedTuple):
    """A test, or the heading of a group."""

    part: Part
    status: str
    points: str
    contribution: str = ""
    """What it gives its group, where it earns nothing itself and the verdict does not tell."""
    result: CaseResult | None = None
    is_open: bool = False
    """The student may see its data."""
    input: str | None = None


class ShownLines:
    def __init__(self, problem: Problem, scale: Fraction, *, show_secret: bool) -> None:
        self._problem, self._scale, self._show_secret = problem, scale, show_secret
        self._parts = _worth_a_line(problem)
        cases = {case.name: case for case in problem.cases}
        self._input = cache(lambda name: _start_of_input(cases[name]))

    def of(self, report: Report) -> Iterator[ShownLine]:
        problem = self._problem
        results = {result.name: result for result in report.cases}
        verdicts = {group.name: group.verdict for group in report.groups}
        scores = group_scores(problem, report)
        has_points = report.verdict is not Verdict.JE and not problem.pass_fail
        scale = self._scale if has_points else None
        inputs_left = _MOST_INPUTS
        for part in self._parts:
            node = part.node
            if isinstance(node, Group):
                if node.name in verdicts:
                    score = scores[node.name]
                    status = status_beside(verdicts[node.name], score, node.max_score)
                    yield ShownLine(part, status, *_points(part, score, scale))
            elif result := results.get(node.name):
                is_open, text = node.public or self._show_secret, None
                # A dialogue's input is for the jury's program, and may hold more than it ever told.
                has_input = self._show_secret or (is_open and not problem.task.is_dialogue)
                if has_input and result.verdict not in _NOT_FAILED:
                    inputs_left -= not part.is_sample
                    text = self._input(node.name) if inputs_left >= 0 else None
                yield ShownLine(
                    part, result.verdict, *_points(part, result.score, scale), result, is_open, text
                )


def _worth_a_line(problem: Problem) -> list[Part]:
    """Not the whole, which has the problem's heading, nor a group that only repeats its one test."""
    required = {name for group in problem.secret.groups() for name in group.requires}
    return [
        part
        for part in outline(problem)
        if isinstance(part.node, Case)
        or (part.depth and (part.rule or part.node.name in required or len(part.node.children) > 1))
    ]


def _points(part: Part, score: Fraction, scale: Fraction | None) -> tuple[str, str]:
    """Its own points, and its contribution to a group's. Without a scale, neither is shown."""
    most = part.node.max_score
    if scale is None or most == 0:
        return "", ""
    if part.within is None:
        return format_score(score * scale) + ("" if most is None else f" / {format_score(most * scale)}"), ""
    is_plain = part.within.aggregation is Aggregation.PASS_FAIL or score in (0, part.within.max_score)
    return "", "" if is_plain else format_score(score * scale)


def _start_of_input(case: Case) -> str | None:
    """None if the file is gone, or is no longer the one that was graded."""
    try:
        case.input.stamp()
        start = case.input.read(_INPUT_BYTES + 1)
    except (OSError, JudgeError):
        return None
    lines = printable(start[:_INPUT_BYTES]).removesuffix("\n").split("\n")
    is_cut = len(start) > _INPUT_BYTES or len(lines) > _INPUT_LINES
    return "\n".join([*lines[:_INPUT_LINES], *["... (only the start is shown)"] * is_cut])
