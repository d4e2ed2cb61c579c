"""Walks valid JSON inputs beside their schema, and notes the values that each part of it meets."""

import json
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from referencing import Registry
from referencing.jsonschema import specification_with

from testgen.input_schema import InputSchema

EXEMPT = "x-exempt"
_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")


class SchemaPlace(NamedTuple):
    path: str = ""
    """In the input, such as `.words[].weight`."""
    branches: tuple[tuple[str, int], ...] = ()
    """The alternatives and conditions of the schema that lead here, each with its name and identity."""

    def below(self, step: str) -> "SchemaPlace":
        return SchemaPlace(self.path + step, self.branches)

    def within(self, name: str, branch: object) -> "SchemaPlace":
        return SchemaPlace(self.path, (*self.branches, (name, id(branch))))


_Children = Iterator[tuple[Any, list[Any], SchemaPlace]]
"""Parts of the schema, each with the values that it applies to, and their place."""


@dataclass
class Sightings:
    """Of one part of the schema, at one place."""

    part: dict[str, Any]
    """The keywords that apply."""
    occurs: bool = False
    ranges: dict[type, tuple[float, float]] = field(default_factory=dict)
    """The least and the greatest number (under `float`), and size of a `str`, `list` or `dict`."""
    listed: set[Hashable] = field(default_factory=set)
    """The values of its `enum` that were met."""

    def add(self, value: Any) -> None:
        self.occurs = True
        if "enum" in self.part:
            self.listed.add(hashable(value))
        if value is not None and not isinstance(value, bool):
            kind, size = (float, value) if isinstance(value, int | float) else (type(value), len(value))
            low, high = self.ranges.get(kind, (size, size))
            self.ranges[kind] = min(low, size), max(high, size)


def hashable(value: Any) -> Hashable:
    """Equal for values that are equal in JSON, where 1 is 1.0 but not true."""
    if isinstance(value, dict):
        return frozenset((key, hashable(item)) for key, item in value.items())
    if isinstance(value, list):
        return ("list", *map(hashable, value))
    return ("bool", value) if isinstance(value, bool) else value


class SchemaReach:
    def __init__(self, schema: InputSchema) -> None:
        self._validator: Any = schema.validator
        self._dialect = specification_with(self._validator.META_SCHEMA["$schema"])
        self.sightings: dict[tuple[SchemaPlace, int], Sightings] = {}
        """By the place, and the identity of the part."""

    def add(self, value: Any) -> None:
        """Raises RecursionError or Unresolvable for a `$ref` that cannot be followed."""
        root = self._validator.schema
        resolver = Registry().resolver_with_root(self._dialect.create_resource(root))
        self._visit(root, [value], SchemaPlace(), resolver, {id(root): SchemaPlace()})

    def _visit(
        self, part: Any, values: list[Any], place: SchemaPlace, resolver: Any, entered: dict[int, SchemaPlace]
    ) -> None:
        """All the `values` fit the part. `entered` has the places of the `$ref`s that led here."""
        if not isinstance(part, dict):
            return
        seen = self.sightings.setdefault((place, id(part)), Sightings(self._keywords(part)))
        if not values:
            return
        for value in values:
            seen.add(value)
        for reference in (seen.part[key] for key in _REFERENCES if key in seen.part):
            target = resolver.lookup(reference)
            # All levels of a recursive part, such as the nodes of a tree, are one place.
            places = {id(target.contents): place} | entered
            self._visit(target.contents, values, places[id(target.contents)], target.resolver, places)
        for child, fitting, where in (
            *self._branches(seen.part, values, place, resolver),
            *_items(seen.part, [each for each in values if isinstance(each, list)], place),
            *_properties(seen.part, [each for each in values if isinstance(each, dict)], place),
        ):
            self._visit(child, fitting, where, self._resolver_in(child, resolver), entered)

    def _keywords(self, part: dict[str, Any]) -> dict[str, Any]:
        """Those of its draft. Before 2019, which brought `dependentSchemas`, a `$ref` hid all others."""
        known = {*self._validator.VALIDATORS, "then", "else", "exclusiveMinimum", "exclusiveMaximum"}
        if "$ref" in part and "dependentSchemas" not in known:
            known = {"$ref"}
        return {key: value for key, value in part.items() if key in known or key == EXEMPT}

    def _resolver_in(self, part: Any, resolver: Any) -> Any:
        return (
            resolver.in_subresource(self._dialect.create_resource(part))
            if isinstance(part, dict)
            else resolver
        )

    def _branches(
        self, part: dict[str, Any], values: list[Any], place: SchemaPlace, resolver: Any
    ) -> _Children:
        def fits(value: Any, branch: Any) -> bool:
            return not any(
                self._validator.descend(value, branch, resolver=self._resolver_in(branch, resolver))
            )

        for branch in part.get("allOf", ()):
            yield branch, values, place
        for keyword in ("anyOf", "oneOf"):
            for number, branch in enumerate(part.get(keyword, ()), 1):
                fitting = [value for value in values if fits(value, branch)]
                yield branch, fitting, place.within(f"{keyword} {number}", branch)
        for keyword, holds in (("then", True), ("else", False)):
            if "if" in part and keyword in part:
                fitting = [value for value in values if fits(value, part["if"]) == holds]
                yield part[keyword], fitting, place.within(keyword, part[keyword])
        for name, branch in part.get("dependentSchemas", part.get("dependencies", {})).items():
            if fitting := [value for value in values if isinstance(value, dict) and name in value]:
                yield branch, fitting, place.within(f"with {name}", branch)


def _items(part: dict[str, Any], lists: list[list[Any]], place: SchemaPlace) -> _Children:
    first, rest = part.get("prefixItems", ()), part.get("items")
    if isinstance(rest, list):  # as it was written before the draft of 2020
        first, rest = rest, part.get("additionalItems")
    if lists:
        for index, child in enumerate(first):
            yield child, [each[index] for each in lists if index < len(each)], place.below(f"[{index}]")
        yield rest, [item for each in lists for item in each[len(first) :]], place.below("[]")


def _properties(part: dict[str, Any], objects: list[dict[str, Any]], place: SchemaPlace) -> _Children:
    named, patterns = part.get("properties", {}), part.get("patternProperties", {})
    for name, child in named.items() if objects else ():
        step = f".{name}" if re.fullmatch(r"[\w-]+", name) else f"[{json.dumps(name, ensure_ascii=False)}]"
        yield child, [each[name] for each in objects if name in each], place.below(step)
    pairs = [pair for each in objects for pair in each.items()]
    others = [(key, item) for key, item in pairs if key not in named]
    for pattern, child in patterns.items():
        others = [(key, item) for key, item in others if not re.search(pattern, key)]
        if items := [item for key, item in pairs if re.search(pattern, key)]:
            yield child, items, place.below(f"./{pattern}/")
    if others:
        yield part.get("additionalProperties"), [item for _, item in others], place.below(".*")
    if pairs:
        yield part.get("propertyNames"), [key for key, _ in pairs], place.below(" (keys)")
