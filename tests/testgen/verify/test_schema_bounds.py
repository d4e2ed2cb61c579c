"""The bounds of a JSON Schema that no input reaches."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.base.blob import Blob
from testgen import build_package, verify_package
from testgen.input_schema import InputSchema
from testgen.verify.schema_bounds import unreached_in_schema
from tests.support import ROOT
from tests.testgen.sum_package import write_package

DIGIT = {"type": "integer", "minimum": 0, "maximum": 9}
DRAFT_4, DRAFT_7 = (f"http://json-schema.org/draft-0{number}/schema#" for number in (4, 7))
DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("schema") / "schema.json"

    def load(document):
        path.write_text(json.dumps(document))
        return InputSchema(path)

    return load


def blob(value):
    return Blob(json.dumps(value).encode())


def of_x(part, **more):
    return {"properties": {"x": part}, **more}


def xs(*values):
    return [{"x": value} for value in values]


CASES = {
    "reached": (DIGIT, [0, 9], []),
    "numbers": (
        DIGIT,
        [3, 7, 5],
        ["the input: minimum 0; the nearest is 3", "the input: maximum 9; the nearest is 7"],
    ),
    "sizes": (
        of_x({"minLength": 1, "maxLength": 3, "minItems": 0, "maxItems": 2, "maxProperties": 2}),
        xs("中\U0001f600", "a", [1], [], {"a": 1}),
        [
            "x: maxLength 3; the nearest is 2",
            "x: maxItems 2; the nearest is 1",
            "x: maxProperties 2; the nearest is 1",
        ],
    ),
    "true is no number": (of_x({"maximum": 1}), xs(True), ["x: maximum 1; no value is of that type"]),
    "exclusive, whole": (
        of_x({"type": "integer", "exclusiveMinimum": 0, "exclusiveMaximum": 10}),
        xs(1, 8),
        ["x: exclusiveMaximum 10; the nearest is 8"],
    ),
    "exclusive, real": (of_x({"type": "number", "exclusiveMaximum": 10}), xs(8), []),
    "exclusive, draft 4": (of_x({**DIGIT, "exclusiveMaximum": True}) | {"$schema": DRAFT_4}, xs(0, 8), []),
    "multiples": (of_x({"multipleOf": 7, "minimum": -20, "maximum": 100.5}), xs(-14, 98), []),
    "past a double": (
        of_x({"type": "integer", "maximum": 10**18}),
        xs(10**18 - 1),
        [f"x: maximum {10**18}; the nearest is {10**18 - 1}"],
    ),
    "enum": (of_x({"enum": [1, True, [2], "é", None]}), xs(1.0, [2.0]), ['x: enum true, "é", null']),
    "long enum": (of_x({"enum": list(range(99))}), xs(0), ["x: enum 1, 2, 3, 4, 5 and 93 more"]),
    "narrowed enum": (of_x({"enum": [1, 2, 3], "allOf": [{"enum": [2, 3]}]}), xs(2), ["x: enum 3"]),
    "one definition in two places": (
        {
            "properties": {"words": {"items": of_x({"$ref": "#/$defs/d"})}, "a b": {"$ref": "#/$defs/d"}},
            "$defs": {"d": {"maximum": 9}},
        },
        [{"words": xs(1, 4), "a b": 9}, {"a b": 2}],
        ["words[].x: maximum 9; the nearest is 4"],
    ),
    "a looser bound": (
        of_x({"$ref": "#/$defs/d", "maximum": 5}) | {"$defs": {"d": DIGIT}},
        xs(0, 4),
        ["x: maximum 5; the nearest is 4"],
    ),
    "tuples": (
        {"prefixItems": [{"maximum": 1}, {"maximum": 2}], "items": {"maximum": 3}},
        [[1, 1, 2, 0]],
        ["[1]: maximum 2; the nearest is 1", "[]: maximum 3; the nearest is 2"],
    ),
    "tuples, draft 7": (
        {"$schema": DRAFT_7, "items": [{"maximum": 1}, {"maximum": 2}], "additionalItems": {"maximum": 3}},
        [[1, 1, 3]],
        ["[1]: maximum 2; the nearest is 1"],
    ),
    "maps": (
        of_x({"additionalProperties": {"maximum": 5}, "propertyNames": {"maxLength": 3}}),
        xs({"ab": 1}),
        ["x (keys): maxLength 3; the nearest is 2", "x.*: maximum 5; the nearest is 1"],
    ),
    "absent": (
        {"properties": {"x": DIGIT, "list": {"items": DIGIT}, "never": False}},
        [{"list": []}],
        ["list[]: never occurs", "x: never occurs"],
    ),
    "a branch that fails counts for nothing": (
        {"oneOf": [of_x({"maximum": 9}, required=["a"]), of_x({"maximum": 9}, required=["b"]), {"const": 0}]},
        [{"x": 9, "b": 0}, {"x": 2, "a": 0}],
        ["the input (oneOf 3): never occurs", "x (oneOf 1): maximum 9; the nearest is 2"],
    ),
    "every branch that fits counts": ({"anyOf": [{"maximum": 5}, {"minimum": 5}]}, [5], []),
    "conditions": (
        of_x({"type": "integer"})
        | {"if": of_x({"minimum": -50}), "then": of_x({"exclusiveMaximum": 9}), "else": {"minProperties": 1}},
        xs(3),
        ["the input (else): never occurs", "x (then): exclusiveMaximum 9; the nearest is 3"],
    ),
    "questions are no bounds": ({"not": {"maxItems": 0}, "contains": {"maximum": 9}}, [[1]], []),
    "a tree": (
        {"$schema": DRAFT_2020, "properties": {"x": DIGIT, "kids": {"items": {"$ref": "#"}}}},
        [{"x": 4, "kids": [{"x": 0, "kids": xs(8)}]}],
        ["x: maximum 9; the nearest is 8"],
    ),
    "beside a reference, draft 7": (
        of_x({"$ref": "#/definitions/d", "maximum": 5, "x-exempt": ["minimum"]})
        | {"$schema": DRAFT_7, "definitions": {"d": DIGIT}},
        xs(7),
        ["x: maximum 9; the nearest is 7"],
    ),
    "a part with its own id": (
        of_x({"$id": "urn:x", "anyOf": [{"$ref": "#/$defs/d"}], "$defs": {"d": DIGIT}}),
        xs(0, 7),
        ["x (anyOf 1): maximum 9; the nearest is 7"],
    ),
    "a branch without end": ({"anyOf": [DIGIT, {"$ref": "#"}]}, [5], []),
    "exempt": (
        {
            "properties": {
                "x": {"$ref": "#/$defs/d", "x-exempt": ["minimum"]},
                "y": {**DIGIT, "x-exempt": True},
                "z": {**DIGIT, "x-exempt": True},
            },
            "$defs": {"d": DIGIT},
        },
        [{"x": 4, "y": 4}],
        ["x: maximum 9; the nearest is 4"],
    ),
}


@pytest.mark.parametrize(("document", "inputs", "expected"), CASES.values(), ids=CASES)
def test_what_is_unreached(load, document, inputs, expected):
    assert unreached_in_schema(load(document), map(blob, inputs)) == expected


SMALL, KEYS = st.integers(0, 3), st.sampled_from("ab")
VALUES = st.recursive(
    SMALL | st.booleans() | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=5,
)


def around(inner):
    rules = [
        *({key: inner} for key in ("items", "not", "contains", "additionalProperties", "propertyNames")),
        *({key: inner} for key in ("unevaluatedItems", "unevaluatedProperties")),
        *(
            {key: st.lists(inner, min_size=1, max_size=3)}
            for key in ("allOf", "anyOf", "oneOf", "prefixItems")
        ),
        *(
            {key: st.dictionaries(KEYS, inner)}
            for key in ("properties", "patternProperties", "dependentSchemas")
        ),
        dict.fromkeys(("if", "then", "else"), inner),
    ]
    one = st.one_of(*map(st.fixed_dictionaries, rules))
    return st.builds(lambda first, second: first | second, one, one)


SCHEMAS = st.recursive(
    st.dictionaries(st.sampled_from(["minimum", "exclusiveMaximum", "maxItems", "const"]), SMALL, max_size=2)
    | st.booleans(),
    around,
    max_leaves=6,
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(around(SCHEMAS), st.lists(VALUES, min_size=5, max_size=5))
def test_order_and_repeats_of_the_inputs_change_nothing(load, document, values):
    schema = load(document)
    valid = [each for each in map(blob, values) if not schema.complaint(each)]
    assert sorted(unreached_in_schema(schema, valid)) == sorted(unreached_in_schema(schema, valid[::-1] * 2))


@pytest.mark.parametrize("name", ["bytebpe", "weightedbpe"])
def test_the_bundled_tests_reach_every_bound(name):
    schema = InputSchema(ROOT / f"problems/{name}/attachments/input.schema.json")
    paths = sorted(ROOT.glob(f"problems/{name}/data/secret/*/*.in"))
    assert unreached_in_schema(schema, map(Blob, paths)) == []
    assert "steps: maximum 2000; the nearest is 300" in unreached_in_schema(schema, map(Blob, paths[:16]))


def test_verify_warns_counts_no_sample_and_still_rejects(tmp_path, sandbox):
    plan = "version: 2\nsolution: submissions/accepted/fast.py\ninput_schema: generators/s.json\ntests:\n"
    plan += "  sample/1: {input: '9'}\n  secret/a: {input: '0'}\n  secret/b: {input: '7'}\n"
    files = {"generators/plan.yaml": plan, "generators/s.json": json.dumps(DIGIT)}
    package = build_package(write_package(tmp_path / "sum", files), sandbox).folder
    verification = verify_package(package, sandbox)
    (finding,) = verification.findings
    assert (verification.exit_status, finding.subject) == (0, "generators/s.json")
    assert finding.text.splitlines()[1:] == ["  the input: maximum 9; the nearest is 7"]

    (package / "data/secret/a.in").write_text("10\n")
    findings = verify_package(package, sandbox).findings
    assert "10 is greater than the maximum of 9" in findings[0].text
    assert "generators/s.json" not in [each.subject for each in findings]
