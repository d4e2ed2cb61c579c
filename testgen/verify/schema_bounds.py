"""The bounds of a JSON Schema that no test reaches."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from referencing.exceptions import Unresolvable

from judge.base.blob import Blob
from testgen.input_schema import InputSchema
from testgen.verify.schema_reach import EXEMPT, SchemaPlace, SchemaReach, Sightings, hashable

_BOUNDS: dict[str, tuple[type, int]] = {
    "minimum": (float, -1),
    "exclusiveMinimum": (float, -1),
    "maximum": (float, 1),
    "exclusiveMaximum": (float, 1),
    "minLength": (str, -1),
    "maxLength": (str, 1),
    "minItems": (list, -1),
    "maxItems": (list, 1),
    "minProperties": (dict, -1),
    "maxProperties": (dict, 1),
}
"""The type that each applies to, and its direction."""
_VALUES_SHOWN = 5
_Peers = list[dict[str, Any]]
"""The parts of the schema that hold wherever one does, itself among them."""


def unreached_in_schema(schema: InputSchema, valid_inputs: Iterable[Blob]) -> list[str]:
    """A line for each."""
    reach = SchemaReach(schema)
    try:
        for content in valid_inputs:
            reach.add(json.loads(content.read()))
    except (RecursionError, Unresolvable):  # in a branch that validation had no need to try
        return []
    parts: dict[SchemaPlace, _Peers] = defaultdict(list)
    for (place, _), seen in reach.sightings.items():
        parts[place].append(seen.part)
    lines = []
    for (place, _), seen in sorted(reach.sightings.items(), key=lambda entry: entry[0][0].path):
        depths = range(len(place.branches) + 1)
        peers = [peer for depth in depths for peer in parts[SchemaPlace(place.path, place.branches[:depth])]]
        marks = [peer.get(EXEMPT) for peer in peers]
        if not any(mark is True for mark in marks):
            exempt = [keyword for mark in marks if isinstance(mark, list) for keyword in mark]
            lines += [f"{_name(place)}: {miss}" for miss in _misses(seen, peers, exempt) if miss]
    return list(dict.fromkeys(lines))


def _name(place: SchemaPlace) -> str:
    branches = ", ".join(name for name, _ in place.branches)
    return (place.path.removeprefix(".").strip() or "the input") + (f" ({branches})" if branches else "")


def _misses(seen: Sightings, peers: _Peers, exempt: list[Any]) -> Iterator[str | None]:
    if not seen.occurs:
        yield "never occurs"
        return
    lists = [peer["enum"] for peer in peers if "enum" in peer] + [
        [peer["const"]] for peer in peers if "const" in peer
    ]
    for keyword in seen.part:
        if keyword == "enum" and keyword not in exempt:
            yield _missed_values(seen, lists)
        elif _is_bound(keyword, seen.part) and keyword not in exempt and not lists:
            yield _missed_bound(keyword, seen, peers)


def _missed_values(seen: Sightings, lists: list[list[Any]]) -> str | None:
    unseen = set.intersection(*(set(map(hashable, each)) for each in lists)) - seen.listed
    missed = [
        json.dumps(value, ensure_ascii=False) for value in seen.part["enum"] if hashable(value) in unseen
    ]
    more = f" and {len(missed) - _VALUES_SHOWN} more" if len(missed) > _VALUES_SHOWN else ""
    return f"enum {', '.join(missed[:_VALUES_SHOWN])}{more}" if missed else None


def _missed_bound(keyword: str, seen: Sightings, peers: _Peers) -> str | None:
    kind, sign = _BOUNDS[keyword]
    step = _step(peers) if kind is float else 1

    def last(keyword: str, part: dict[str, Any]) -> tuple[float, bool]:
        """How far the bound lets a value go, negated for a lower one, and whether a value can get there."""
        bound: float = sign * part[keyword]
        is_exclusive = keyword.startswith("exclusive") or part.get(f"exclusive{keyword.title()}") is True
        if step is None or abs(bound) == math.inf:
            return bound, not is_exclusive
        steps = Fraction(bound) / step
        return step * (math.ceil(steps) - 1 if is_exclusive else math.floor(steps)), True

    furthest, can_be_reached = last(keyword, seen.part)
    alike = [key for key, value in _BOUNDS.items() if value == (kind, sign)]
    tightest = min(last(key, peer) for peer in peers for key in alike if _is_bound(key, peer))
    nearest = seen.ranges[kind][sign > 0] if kind in seen.ranges else None
    if not can_be_reached or tightest < (furthest, True) or nearest == sign * furthest:
        return None
    remark = "no value is of that type" if nearest is None else f"the nearest is {nearest}"
    return f"{keyword} {seen.part[keyword]}; {remark}"


def _is_bound(keyword: str, part: dict[str, Any]) -> bool:
    """In draft 4, `exclusiveMaximum` is only a flag beside `maximum`."""
    return keyword in _BOUNDS and type(part.get(keyword)) in (int, float)


def _step(peers: _Peers) -> int | None:
    """The distance between the numbers that are allowed, if they are whole."""
    steps = [peer["multipleOf"] for peer in peers if isinstance(peer.get("multipleOf"), int)]
    for peer in peers:
        names = peer["type"] if isinstance(peer.get("type"), list) else [peer.get("type")]
        steps += [1] if "integer" in names and "number" not in names else []
    return math.lcm(*steps) if steps else None
