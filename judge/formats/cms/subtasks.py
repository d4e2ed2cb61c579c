"""CMS's score types, as groups."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from judge.base.text import count_of
from judge.formats.cms import CASES_GEN, GEN
from judge.formats.cms.gen import read_gen
from judge.formats.cms.settings import MAX_TESTS
from judge.formats.tree import Tree, exact
from judge.model import Aggregation, Case, Group

_EXPLICIT = ("score_type", "score_type_parameters", "n_input")
_GROUP_TYPES = ("GroupMin", "GroupMul", "GroupThreshold")
_TOTAL = 100


class CmsScoring(NamedTuple):
    source: Path | str
    """The file that says so."""
    test_count: int
    kind: str
    parameters: Any
    """As CMS has them: the points of one test for Sum, else one entry for each subtask."""


def read_scoring(tree: Tree, config: Path, settings: Mapping[str, Any]) -> CmsScoring:
    missing = [key for key in _EXPLICIT if key not in settings]
    if not missing:
        return CmsScoring(config, int(settings["n_input"]), settings["score_type"], settings[_EXPLICIT[1]])
    if "score_type" in settings or "score_type_parameters" in settings:
        tree.notice(f"{config.name} has no `{missing[0]}`, so its score type is not used, as in CMS")
    total = exact(settings.get("total_value", _TOTAL))
    if not tree.find(GEN):
        if tree.find(CASES_GEN):
            raise tree.error(CASES_GEN, f"CMS does not read this; run task-maker first, to make {GEN} of it")
        if "n_input" in missing:
            raise tree.error(config, f"`n_input` is missing, and there is no {GEN} to count the tests")
        count = int(settings["n_input"])
        return CmsScoring(config, count, "Sum", total / (count or 1))
    tests, points = read_gen(tree, for_scores=True)
    if settings.get("n_input", len(tests)) != len(tests):
        raise tree.error(
            config, f"n_input is {settings['n_input']:g}, but {GEN} has {count_of(len(tests), 'test')}"
        )
    if not points:
        return CmsScoring(GEN, len(tests), "Sum", total / (len(tests) or 1))
    if sum(points) != _TOTAL:
        raise tree.error(GEN, f"the points of the #ST lines add up to {sum(points)}, and CMS needs {_TOTAL}")
    if total != _TOTAL:
        tree.notice(f"{config.name}: `total_value` is not used where {GEN} has subtasks")
    sizes = Counter(test.subtask for test in tests)
    return CmsScoring(GEN, len(tests), "GroupMin", [[each, sizes[n]] for n, each in enumerate(points, 1)])


def grouped(tree: Tree, scoring: CmsScoring, tests: Sequence[Case], *, gives_shares: bool) -> Group:
    """`tests` have CMS's names, 000 and so on. `gives_shares` is for a task with a checker or a manager."""
    source, _, kind, parameters = scoring
    if kind != "Sum" and kind not in _GROUP_TYPES:
        raise tree.unsupported(source, f"the score type `{kind[:60]}`")
    if isinstance(parameters, list) == (kind == "Sum"):
        wanted = "the points of one test" if kind == "Sum" else "a list of subtasks"
        raise tree.error(source, f"for {kind}, score_type_parameters must be {wanted}")
    if kind == "Sum":
        return Group("secret", _worth(exact(parameters), "secret", tests), exact(parameters) * len(tests))
    # Where every outcome is 0 or 1, a product and a threshold are the minimum.
    if kind != "GroupMin" and gives_shares:
        raise tree.unsupported(source, f"the score type {kind} in a task with a checker or a manager")
    rows: list[list[Any]] = [
        [row["max_score"], row["testcases"], row.get("threshold")] if isinstance(row, dict) else row
        for row in parameters
    ]
    if kind == "GroupThreshold" and not all(
        row[2:] and type(row[2]) in (int, float) and row[2] >= 1 for row in rows
    ):
        raise tree.error(source, "without a checker, each subtask needs a threshold of at least 1")
    by_name = {test.name: test for test in tests}
    members = _members(tree, source, [row[1] for row in rows], sorted(by_name))
    groups = []
    for number, (row, names) in enumerate(zip(rows, members, strict=True), 1):
        name, points = f"secret/subtask{number}", exact(row[0])
        told = {"*": (str(number),)} if source == GEN else {}
        cases = [replace(by_name[each], validator_args=told) for each in names]
        groups.append(Group(name, _worth(points, name, cases), points, Aggregation.MIN))
    return Group("secret", tuple(groups), sum((exact(row[0]) for row in rows), Fraction(0)))


def note_rounding(tree: Tree, secret: Group, decimals: int, *, gives_shares: bool) -> None:
    """CMS rounds a task's total, and we do not. Past the two decimals that we show, nobody can tell."""
    if decimals >= 2:
        return
    if any((case.max_score or 0) * 10**decimals % 1 for case in secret.cases()):
        subject = "the total"
    elif gives_shares:
        subject = "a total with partial scores"
    else:
        return
    target = "one decimal" if decimals else "a whole number"
    tree.notice(f"CMS rounds {subject} to {target} (`score_precision`), and judgebox does not")


def _worth(points: Fraction, group: str, tests: Sequence[Case]) -> tuple[Case, ...]:
    return tuple(replace(test, name=f"{group}/{test.name}", max_score=points) for test in tests)


def _members(tree: Tree, source: Path | str, choices: Sequence[Any], names: list[str]) -> list[list[str]]:
    """Each subtask's tests: the next so many, those that a pattern matches, or those that it lists."""
    if len(set(map(type, choices))) > 1:
        raise tree.error(source, "the subtasks must all give their tests as counts, as patterns or as lists")
    found, taken, known = [], 0, set(names)
    for number, choice in enumerate(choices, 1):
        if isinstance(choice, str):
            try:
                chosen = list(filter(re.compile(choice).match, names))
            except (re.error, OverflowError, RecursionError) as error:
                raise tree.error(source, f"subtask {number}: not a regular expression: {error}") from None
        elif isinstance(choice, list):
            chosen = list(dict.fromkeys(choice))
            if unknown := [name for name in chosen if name not in known]:
                raise tree.error(
                    source, f"subtask {number}: there is no test `{unknown[0][:60]}`; the first is 000"
                )
        else:
            chosen = names[taken : taken + int(choice)]
            if len(chosen) < choice:
                raise tree.error(source, f"the subtasks count more tests than the {len(names)} of n_input")
        if not chosen:
            raise tree.error(source, f"subtask {number} has no tests")
        if (taken := taken + len(chosen)) > MAX_TESTS:
            raise tree.error(source, f"the subtasks have more than {MAX_TESTS} tests")
        found.append(chosen)
    if left := sorted(known.difference(*found)):
        more = f", like {count_of(len(left) - 1, 'other test')}" if left[1:] else ""
        tree.notice(f"test {left[0]} is in no subtask and is not run{more}")
    return found
