"""Writes submissions/, with what each example must get, for a native package or an export."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import PurePosixPath
from typing import Any

from judge.base.text import as_number
from judge.formats.icpc import schemas
from judge.formats.icpc.examples import FOLDER_DEMANDS
from judge.formats.icpc.placing import add_program
from judge.formats.writing.bundle import Bundle, safe_name
from judge.model import Problem
from judge.model.expectations import ANY_VERDICT, Example, Expectation, matches, matches_within

_LONGEST_PATTERN = 300
_JUST_BELOW = Fraction(1, 1000)


@dataclass(frozen=True)
class Names:
    """What a written package calls each case and group, by its old name."""

    cases: dict[str, str]
    groups: dict[str, str]


def add_examples(bundle: Bundle, problem: Problem, names: Names) -> dict[str, str]:
    """Returns each one's path."""
    by_folder: defaultdict[str, list[Example]] = defaultdict(list)
    for example in problem.materials.examples:
        by_folder[safe_name(example.name.partition("/")[0]) or "other"].append(example)
    paths: dict[str, str] = {}
    config: dict[str, Any] = {}
    for folder, examples in by_folder.items():
        demands = [_demands(bundle, problem, example, names) for example in examples]
        default = FOLDER_DEMANDS.get(folder, {})
        usual = Expectation(
            permitted=frozenset(default.get("permitted", ANY_VERDICT)),
            required=frozenset(default.get("required", ANY_VERDICT)),
        )
        if not all(_implies(each[None], usual) for each in demands):
            usual, config[folder] = Expectation(), dict.fromkeys(default, sorted(ANY_VERDICT))
        for example, expected in zip(examples, demands, strict=True):
            stem = PurePosixPath(example.name).stem
            path, keys = add_program(bundle, f"submissions/{folder}", stem, example.program)
            keys |= {"model_solution": True} if example.model_solution else {}
            whole = expected.pop(None)
            keys |= _keys(whole) if whole != usual else {}
            keys |= {pattern: _keys(each) for pattern, each in expected.items() if pattern}
            paths[example.name] = path
            config |= {path.removeprefix("submissions/"): keys} if keys else {}
    if config := {pattern: keys for pattern, keys in config.items() if keys}:
        bundle.add_yaml("submissions/submissions.yaml", config, schemas.SUBMISSIONS, prune=False)
    return paths


def _implies(own: Expectation, usual: Expectation) -> bool:
    required = own.required & own.permitted
    return (
        own.permitted <= usual.permitted and required <= usual.required and usual.bound in (None, own.bound)
    )


def _demands(
    bundle: Bundle, problem: Problem, example: Example, names: Names
) -> dict[str | None, Expectation]:
    """One for each pattern. None is the whole problem."""
    found: defaultdict[str | None, list[Expectation]] = defaultdict(list, {None: []})
    for expected in example.expectations:
        pattern = expected.cases and _renamed(expected, names)
        if pattern == "":
            bundle.notices.append(f"what {example.name} must get in {expected.cases} could not be kept")
        else:
            found[pattern].append(_without_legacy_terms(problem, expected))
    merged = {pattern: _merged(each) for pattern, each in found.items()}
    for pattern, every in found.items():
        # A key holds one `required` and one `message`. Braces make another key for the same tests.
        alias = pattern or "*"
        for each in dict.fromkeys(every):
            kept = merged[pattern]
            if not kept.required & kept.permitted <= each.required or each.message not in ("", kept.message):
                while alias in merged:
                    alias = f"{{{alias}}}"
                merged[alias] = Expectation(
                    required=each.required, message=each.message, use_for_time_limit=False
                )
    return merged


def _renamed(expected: Expectation, names: Names) -> str:
    """A pattern for the same groups and cases. Empty if there is none."""
    assert expected.cases
    groups = [new for old, new in names.groups.items() if matches(expected.cases, old)]
    wanted = {new for old, new in names.cases.items() if expected.covers(old)}
    if expected.score:  # It is about each group or case that is named, not about what lies in them.
        parts = groups + [new for old, new in names.cases.items() if matches(expected.cases, old)]
    else:
        parts = _covering(wanted, names)
    pattern = parts[0] if len(parts) == 1 else f"{{{','.join(parts)}}}"
    covered = {
        new
        for new in names.cases.values()
        if len(pattern) <= _LONGEST_PATTERN and matches_within(pattern, new)
    }
    return pattern if wanted and covered == wanted else ""


def _covering(wanted: set[str], names: Names) -> list[str]:
    parts, left = [], set(wanted)
    for group in names.groups.values():
        members = {name for name in names.cases.values() if name.startswith(f"{group}/")}
        if members and members <= left:
            parts.append(group)
            left -= members
    return parts + sorted(left)


def _without_legacy_terms(problem: Problem, expected: Expectation) -> Expectation:
    if expected.partial:
        highest = problem.secret.max_score
        return Expectation(score=(Fraction(0), highest - _JUST_BELOW) if highest else None)
    return expected.without_outcome()


def _merged(every: Sequence[Expectation]) -> Expectation:
    """With the narrowest `required` and the last `message`."""
    merged = Expectation()
    for each in every:
        scores = [score for score in (merged.score, each.score) if score]
        merged = replace(
            merged,
            permitted=merged.permitted & each.permitted,
            required=min(merged.required, each.required, key=len),
            score=(max(low for low, _ in scores), min(high for _, high in scores)) if scores else None,
            message=each.message or merged.message,
        )
    bound = next(filter(None, (each.bound for each in every)), None)
    return merged if merged.bound == bound else replace(merged, use_for_time_limit=bound or False)


def _keys(expected: Expectation) -> Mapping[str, Any]:
    verdicts = {"permitted": expected.permitted, "required": expected.required}
    keys: dict[str, Any] = {key: sorted(each) for key, each in verdicts.items() if each != ANY_VERDICT}
    if expected.score:
        low, high = map(as_number, expected.score)
        keys["score"] = low if low == high else [low, high]
    if expected.message:
        keys["message"] = expected.message
    if expected.use_for_time_limit is not True:
        keys["use_for_time_limit"] = expected.use_for_time_limit
    return keys
