"""From config.yml to a Problem."""

import math
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from judge.base.documents import FLAG, SCORE, map_of, record
from judge.base.text import count_of, format_score
from judge.checkers.conventions import TESTLIB
from judge.formats.luogu import CONFIG
from judge.formats.plain.reader import TOTAL, read_tests
from judge.formats.programs import read_tool
from judge.formats.tree import Tree, exact
from judge.model import Aggregation, Case, Checker, Group, Limits, Problem
from judge.model.scoring import combine

_TIME_MS, _MEMORY_KIB = 1000, 128 << 10
_TEST = record(
    {
        "timeLimit": {"type": "number", "minimum": 1, "maximum": 86_400_000},
        "memoryLimit": {"type": "number", "minimum": 1, "maximum": 1 << 30},
        "score": SCORE,
        "subtaskId": {"type": "integer", "minimum": 0},
        "isPretest": FLAG,
    }
)
_SCHEMA = map_of({**_TEST, "type": ["object", "null"]})
_SUMS = "each scores the sum of its tests"
# For subtask 0, which by default holds the tests that belong to no other, and for the others.
_WAYS = {
    _SUMS: (Aggregation.SUM, Aggregation.SUM),
    "each but subtask 0 scores as its worst test does": (Aggregation.SUM, Aggregation.MIN),
    "each scores as its worst test does": (Aggregation.MIN, Aggregation.MIN),
}


def read_luogu(root: Path, problem_id: str, encoding: str | None = None) -> Problem:
    tree = Tree(root, encoding)
    if tree.find("interactive_lib.cpp"):
        raise tree.unsupported("interactive_lib.cpp", "Luogu's interactive libraries")
    plain, found = read_tests(root, problem_id, encoding, read=[CONFIG])
    source = tree.find("checker.cpp")
    checker = Checker(TESTLIB, program=read_tool(tree, source)) if source else Checker("lines")

    settings: dict[str, dict[str, float]] = {case.name: {} for case in plain.cases}
    for name, given in tree.yaml(CONFIG, _SCHEMA).items():
        if name.rpartition(".")[0] not in settings or not tree.find(name):
            raise tree.error(CONFIG, f"{name} is not a file of any test")
        settings[name.rpartition(".")[0]].update(given or {})

    subtasks: dict[int, list[Case]] = defaultdict(list)
    for case in plain.cases:
        own = settings[case.name]
        limits = Limits(
            own.get("timeLimit", _TIME_MS) / 1000, math.ceil(own.get("memoryLimit", _MEMORY_KIB) / 1024)
        )
        score = exact(own["score"]) if "score" in own else case.max_score
        subtasks[int(own.get("subtaskId", 0))].append(
            replace(case, max_score=score, limits=limits, checker=checker)
        )

    if 0 < (unscored := sum("score" not in own for own in settings.values())) < len(settings):
        tree.notice(f"{CONFIG} has no score for {count_of(unscored, 'test')}: each gets 100/{len(settings)}")
    secret = _scored(tree, subtasks)
    problem = replace(
        plain,
        secret=secret,
        samples=(),
        limits=max((case.limits for case in secret.cases()), key=lambda limits: limits.cpu_seconds),
        format="luogu",
        notices=(*plain.notices, *tree.notices()),
    )
    return found._replace(has_checker=bool(source)).with_notices(problem)


def _scored(tree: Tree, subtasks: dict[int, list[Case]]) -> Group:
    """The site holds each subtask's way of scoring. The one that makes 100 is what the setter meant."""
    readings = {way: _grouped(subtasks, *aggregations) for way, aggregations in _WAYS.items()}
    way = next((way for way, group in readings.items() if group.max_score == TOTAL), _SUMS)
    if set(subtasks) != {0} or way != _SUMS:
        total = format_score(readings[way].max_score)
        tree.notice(f"{CONFIG} cannot say how subtasks are scored: here {way}, which makes {total} points")
    return readings[way]


def _grouped(subtasks: dict[int, list[Case]], first: Aggregation, others: Aggregation) -> Group:
    groups = []
    for number, cases in sorted(subtasks.items()):
        way = others if number else first
        maximum = combine(way, [case.max_score or Fraction(0) for case in cases])
        groups.append(Group(f"subtask{number}", tuple(cases), maximum, way))
    return Group("secret", tuple(groups), Fraction(sum(group.max_score or 0 for group in groups)))
