"""From config.yml to a Problem."""

import math
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from judge.base.documents import FLAG, SCORE, map_of, record
from judge.checkers.conventions import TESTLIB
from judge.formats.luogu import CONFIG
from judge.formats.plain.reader import read_plain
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


def read_luogu(root: Path, problem_id: str, encoding: str | None = None) -> Problem:
    tree = Tree(root, encoding)
    if tree.find("interactive_lib.cpp"):
        raise tree.unsupported("interactive_lib.cpp", "Luogu's interactive libraries")
    plain = read_plain(root, problem_id, encoding)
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

    secret = _grouped(subtasks, Aggregation.SUM)
    if set(subtasks) != {0}:
        # The site holds each subtask's way of scoring. The one that makes 100 is what the setter meant.
        bundled = _grouped(subtasks, Aggregation.MIN)
        secret = bundled if bundled.max_score == 100 != secret.max_score else secret
        way = "as its worst test does" if secret is bundled else "the sum of its tests"
        tree.notice(f"{CONFIG} cannot say how subtasks are scored: here each scores {way}")
    return replace(
        plain,
        secret=secret,
        limits=max((case.limits for case in secret.cases()), key=lambda limits: limits.cpu_seconds),
        format="luogu",
        notices=(*plain.notices, *tree.notices()),
    )


def _grouped(subtasks: dict[int, list[Case]], aggregation: Aggregation) -> Group:
    """Subtask 0 holds the tests that belong to no other, and always sums."""
    groups = []
    for number, cases in sorted(subtasks.items()):
        way = aggregation if number else Aggregation.SUM
        maximum = combine(way, [case.max_score or Fraction(0) for case in cases])
        groups.append(Group(f"subtask{number}", tuple(cases), maximum, way))
    return Group("secret", tuple(groups), Fraction(sum(group.max_score or 0 for group in groups)))
