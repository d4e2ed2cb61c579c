"""Validates a JSON input, and notes how near it comes to each bound of its schema.

jsonschema does the walking. Its keywords are wrapped, so that they know where in the input they are.
"""

import json
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.validators import extend
from referencing.exceptions import Unresolvable

from judge.base.blob import Blob
from testgen.input_schema import InputSchema, parse_json

EXEMPT = "x-exempt"
OCCURS = "occurs"
"""Not a keyword: it stands for a property, an item or a branch that the schema describes."""
_NUMBER = (int, float)
MEASURED: dict[str, tuple[tuple[type, ...], bool]] = {
    "minimum": (_NUMBER, False),
    "exclusiveMinimum": (_NUMBER, False),
    "maximum": (_NUMBER, True),
    "exclusiveMaximum": (_NUMBER, True),
    "minLength": ((str,), False),
    "maxLength": ((str,), True),
    "minItems": ((list,), False),
    "maxItems": ((list,), True),
    "minProperties": ((dict,), False),
    "maxProperties": ((dict,), True),
}
"""The types that each bound applies to, and whether it is an upper one."""

_Keyword = Callable[[Any, Any, Any, Any], Iterable[ValidationError] | None]
_Branches = tuple[tuple[str, int], ...]
_ALL_OF: _Keyword = Draft202012Validator.VALIDATORS["allOf"]


class SchemaRule(NamedTuple):
    """One keyword of one part of the schema, as it applies at one place in the input."""

    place: str
    branches: _Branches
    """The alternatives and conditions that lead to it, each with its name and identity."""
    keyword: str
    part: int
    """Its identity, which lasts as long as the InputSchema."""


@dataclass
class Sightings:
    part: dict[str, Any]
    values: set[Any] = field(default_factory=set)
    """Of a measured bound, only the nearest."""


Reach = dict[SchemaRule, Sightings]


def measure_reach(schema: InputSchema, content: Blob) -> Reach | None:
    """None if the input is invalid, or cannot be measured. `schema.complaint` tells which."""
    recorder = _Recorder()
    kind = extend(schema.kind, recorder.keywords(schema.kind.VALIDATORS))  # type: ignore[no-untyped-call]
    validator = kind(schema.document, registry=schema.registry)
    try:
        is_valid = validator.is_valid(parse_json(content.read().decode()))
    except (ValueError, RecursionError, Unresolvable):
        return None
    return recorder.reach if is_valid else None


def merge_reach(reach: Reach, other: Reach) -> None:
    for rule, sightings in other.items():
        _add(reach, rule, sightings.part, sightings.values)


def hashable(value: Any) -> Hashable:
    """Equal for values that are equal in JSON, where 1 is 1.0 but not true."""
    if isinstance(value, dict):
        return frozenset((key, hashable(item)) for key, item in value.items())
    if isinstance(value, list):
        return ("list", *map(hashable, value))
    return ("bool", value) if isinstance(value, bool) else value


def _add(reach: Reach, rule: SchemaRule, part: dict[str, Any], values: Iterable[Any]) -> None:
    sightings = reach.get(rule) or reach.setdefault(rule, Sightings(part))
    sightings.values.update(values)
    if len(sightings.values) > 1 and rule.keyword in MEASURED:
        sightings.values = {(max if MEASURED[rule.keyword][1] else min)(sightings.values)}


def _first(errors: Iterable[ValidationError] | None) -> list[ValidationError]:
    """Runs a keyword now, while the recorder is still at its place."""
    for error in errors or ():
        return [error]
    return []


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    return f".{name}" if re.fullmatch(r"[\w-]+", name) else f"[{json.dumps(name, ensure_ascii=False)}]"


class _Recorder:
    """For one input. Each keyword's method takes the plain keyword, and then that keyword's arguments."""

    def __init__(self) -> None:
        self.reach: Reach = {}
        self._place = ""
        self._branches: _Branches = ()
        self._entered: dict[str, tuple[str, _Branches]] = {"#": ("", ())}

    def keywords(self, plain: dict[str, _Keyword]) -> dict[str, _Keyword]:
        wrappers: dict[str, Callable[..., Iterable[ValidationError] | None]] = {
            **{name: partial(self._measured, name) for name in MEASURED},
            **{name: partial(self._listed, name) for name in ("enum", "const")},
            **{name: partial(self._stated, name) for name in ("type", "multipleOf")},
            **{name: partial(self._alternatives, name) for name in ("anyOf", "oneOf")},
            **dict.fromkeys(("$ref", "$dynamicRef", "$recursiveRef"), self._reference),
            **dict.fromkeys(("items", "prefixItems"), self._items),
            **dict.fromkeys(("dependentSchemas", "dependencies"), self._dependent),
            **dict.fromkeys(("not", "contains", "unevaluatedItems", "unevaluatedProperties"), self._unnoted),
            "properties": self._properties,
            "patternProperties": self._patterns,
            "additionalProperties": partial(self._below, ".*"),
            "additionalItems": partial(self._below, "[]"),
            "propertyNames": partial(self._below, " (keys)"),
            "if": self._condition,
        }
        wrapped = {name: partial(wrapper, plain[name]) for name, wrapper in wrappers.items() if name in plain}
        return {**wrapped, EXEMPT: partial(self._stated, EXEMPT, lambda *_: None)}

    def _note(self, keyword: str, part: dict[str, Any], *values: Any) -> None:
        _add(self.reach, SchemaRule(self._place, self._branches, keyword, id(part)), part, values)

    def _expect(self, part: Any, occurs: bool, step: str = "", branches: _Branches = ()) -> None:
        if isinstance(part, dict):
            rule = SchemaRule(self._place + step, self._branches + branches, OCCURS, id(part))
            _add(self.reach, rule, part, (True,) if occurs else ())

    def _at(self, place: str, branches: _Branches, plain: _Keyword, *args: Any) -> list[ValidationError]:
        before = self._place, self._branches
        self._place, self._branches = place, branches
        errors = _first(plain(*args))
        self._place, self._branches = before
        return errors

    def _below(self, step: str, plain: _Keyword, *args: Any) -> list[ValidationError]:
        return self._at(self._place + step, self._branches, plain, *args)

    def _unnoted(self, plain: _Keyword, *args: Any) -> list[ValidationError]:
        """For a part that asks a question, and sets no bounds."""
        reach, self.reach = self.reach, {}
        errors = _first(plain(*args))
        self.reach = reach
        return errors

    def _fits(self, name: str, validator: Any, branch: Any, instance: Any) -> bool:
        """What is seen in a branch is kept only if the value fits all of it."""
        step = ((name, id(branch)),)
        reach, self.reach = self.reach, {}
        errors = self._at(self._place, self._branches + step, _ALL_OF, validator, [branch], instance, {})
        seen, self.reach = self.reach, reach
        if not errors:
            merge_reach(reach, seen)
        self._expect(branch, not errors, branches=step)
        return not errors

    def _measured(
        self, keyword: str, plain: _Keyword, validator: Any, bound: Any, instance: Any, part: Any
    ) -> Iterable[ValidationError] | None:
        if type(instance) in MEASURED[keyword][0]:
            self._note(keyword, part, instance if isinstance(instance, _NUMBER) else len(instance))
        else:
            self._note(keyword, part)
        return plain(validator, bound, instance, part)

    def _listed(
        self, keyword: str, plain: _Keyword, validator: Any, allowed: Any, instance: Any, part: Any
    ) -> list[ValidationError]:
        errors = _first(plain(validator, allowed, instance, part))
        if not errors:
            self._note(keyword, part, hashable(instance))
        return errors

    def _stated(
        self, keyword: str, plain: _Keyword, validator: Any, value: Any, instance: Any, part: Any
    ) -> Iterable[ValidationError] | None:
        self._note(keyword, part)
        return plain(validator, value, instance, part)

    def _alternatives(
        self, keyword: str, _: _Keyword, validator: Any, branches: Any, instance: Any, part: Any
    ) -> Iterator[ValidationError]:
        """The plain `anyOf` stops at the first that fits, but a value may reach a bound of each."""
        fitting = sum(
            self._fits(f"{keyword} {number}", validator, branch, instance)
            for number, branch in enumerate(branches, 1)
        )
        if fitting == 0 or (fitting > 1 and keyword == "oneOf"):
            yield ValidationError(keyword)

    def _condition(
        self, _: _Keyword, validator: Any, condition: Any, instance: Any, part: Any
    ) -> Iterator[ValidationError]:
        fails = self._unnoted(_ALL_OF, validator, [condition], instance, {})
        taken, other = ("else", "then") if fails else ("then", "else")
        self._expect(part.get(other), False, branches=((other, id(part.get(other))),))
        if not self._fits(taken, validator, part.get(taken, True), instance):
            yield ValidationError(taken)

    def _dependent(
        self, plain: _Keyword, validator: Any, parts: Any, instance: Any, part: Any
    ) -> Iterator[ValidationError]:
        for name, each in parts.items():
            branches = (*self._branches, (f"with {name}", id(each)))
            yield from self._at(self._place, branches, plain, validator, {name: each}, instance, part)

    def _reference(self, plain: _Keyword, validator: Any, target: str, *args: Any) -> list[ValidationError]:
        """All levels of a recursive part, such as the nodes of a tree, are one place."""
        if target in self._entered:
            return self._at(*self._entered[target], plain, validator, target, *args)
        self._entered[target] = self._place, self._branches
        errors = _first(plain(validator, target, *args))
        del self._entered[target]
        return errors

    def _properties(
        self, plain: _Keyword, validator: Any, parts: Any, instance: Any, part: Any
    ) -> Iterator[ValidationError]:
        for name, each in parts.items() if isinstance(instance, dict) else ():
            step = _key(name)
            self._expect(each, name in instance, step)
            yield from self._below(step, plain, validator, {name: each}, instance, part)

    def _patterns(
        self, plain: _Keyword, validator: Any, parts: Any, instance: Any, part: Any
    ) -> Iterator[ValidationError]:
        for pattern, each in parts.items():
            yield from self._below(f"./{pattern}/", plain, validator, {pattern: each}, instance, part)

    def _items(
        self, plain: _Keyword, validator: Any, parts: Any, instance: Any, part: Any
    ) -> Iterator[ValidationError]:
        if not isinstance(instance, list):
            return
        if not isinstance(parts, list):
            self._expect(parts, len(instance) > len(part.get("prefixItems", ())), "[]")
            yield from self._below("[]", plain, validator, parts, instance, part)
            return
        for index, each in enumerate(parts):
            self._expect(each, index < len(instance), f"[{index}]")
            yield from self._below(f"[{index}]", plain, validator, [each], instance[index : index + 1], part)
