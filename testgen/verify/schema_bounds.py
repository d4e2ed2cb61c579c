"""The bounds of a JSON Schema that no test reaches."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from testgen.verify.schema_reach import EXEMPT, MEASURED, OCCURS, Reach, SchemaRule, hashable, merge_reach

_VALUES_SHOWN = 5
_Peers = list[tuple[str, dict[str, Any]]]
"""The keywords that hold wherever one rule does, itself among them, each with its part of the schema."""


def unreached_in_schema(reaches: Iterable[Reach]) -> list[str]:
    """A line for each."""
    reach: Reach = {}
    for each in reaches:
        merge_reach(reach, each)
    stated: dict[object, _Peers] = defaultdict(list)
    for rule, sightings in reach.items():
        stated[rule.place, rule.branches].append((rule.keyword, sightings.part))

    lines = []
    for rule, sightings in sorted(reach.items(), key=lambda entry: entry[0].place):
        depths = range(len(rule.branches) + 1)
        peers = [peer for depth in depths for peer in stated[rule.place, rule.branches[:depth]]]
        marks = [part.get(EXEMPT) for _, part in peers]
        if any(mark is True or (isinstance(mark, list) and rule.keyword in mark) for mark in marks):
            continue
        if miss := _miss(rule.keyword, sightings.part, sightings.values, peers):
            lines.append(f"{_name(rule)}: {miss}")
    return list(dict.fromkeys(lines))


def _name(rule: SchemaRule) -> str:
    branches = ", ".join(name for name, _ in rule.branches)
    return (rule.place.removeprefix(".").strip() or "the input") + (f" ({branches})" if branches else "")


def _miss(keyword: str, part: dict[str, Any], seen: set[Any], peers: _Peers) -> str | None:
    if keyword == OCCURS:
        return None if seen else "never occurs"
    if keyword == "enum":
        return _missed_values(part["enum"], seen, peers)
    return _missed_bound(keyword, part, seen, peers) if keyword in MEASURED else None


def _missed_values(listed: list[Any], seen: set[Any], peers: _Peers) -> str | None:
    lists = [part[key] if key == "enum" else [part[key]] for key, part in peers if key in ("enum", "const")]
    unseen = set.intersection(*(set(map(hashable, each)) for each in lists)) - seen
    missed = [json.dumps(value, ensure_ascii=False) for value in listed if hashable(value) in unseen]
    more = f" and {len(missed) - _VALUES_SHOWN} more" if len(missed) > _VALUES_SHOWN else ""
    return f"enum {', '.join(missed[:_VALUES_SHOWN])}{more}" if missed else None


def _missed_bound(keyword: str, part: dict[str, Any], seen: set[Any], peers: _Peers) -> str | None:
    types, is_upper = MEASURED[keyword]
    sign = 1 if is_upper else -1
    step = _step(peers) if int in types else 1

    def last(keyword: str, part: dict[str, Any]) -> float:
        """The furthest value that the bound allows, negated for a lower bound."""
        bound: float = sign * part[keyword]
        if step is None or abs(bound) == math.inf:
            return bound
        steps = Fraction(bound) / step
        return step * (math.ceil(steps) - 1 if _is_exclusive(keyword, part) else math.floor(steps))

    def tightness(keyword: str, part: dict[str, Any]) -> tuple[float, bool]:
        return last(keyword, part), bool(step) or not _is_exclusive(keyword, part)

    furthest, can_be_reached = tightness(keyword, part)
    rivals = (tightness(*peer) for peer in peers if MEASURED.get(peer[0]) == (types, is_upper))
    is_listed = any(key in ("enum", "const") for key, _ in peers)
    if is_listed or not can_be_reached or min(rivals) < (furthest, True) or sign * furthest in seen:
        return None
    nearest = f"the nearest is {next(iter(seen))}" if seen else "no value is of that type"
    return f"{keyword} {part[keyword]}; {nearest}"


def _step(peers: _Peers) -> int | None:
    """The distance between the numbers that are allowed, if they are whole."""
    steps = [part[key] for key, part in peers if key == "multipleOf" and isinstance(part[key], int)]
    for key, part in peers:
        if key == "type":
            names = part[key] if isinstance(part[key], list) else [part[key]]
            steps += [1] if "integer" in names and "number" not in names else []
    return math.lcm(*steps) if steps else None


def _is_exclusive(keyword: str, part: dict[str, Any]) -> bool:
    """Draft 4 says so with a flag beside `minimum` or `maximum`."""
    return keyword.startswith("exclusive") or part.get(f"exclusive{keyword.title()}") is True
