import json
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.blob import Blob
from judge.jobs import codec
from judge.model import Case, CaseResult, Checker, Group, Limits, Problem, Program, Report, Verdict

names = st.text(st.characters(exclude_categories=()), max_size=5).filter(
    lambda s: json.loads(json.dumps(s)) == s
)
blobs = st.binary(max_size=8).map(Blob)
scores = st.none() | st.fractions()
programs = st.builds(Program, names, names, st.dictionaries(names, st.binary(max_size=8)), st.none() | names)
cases = st.builds(
    Case,
    names,
    blobs,
    blobs,
    scores,
    st.builds(Limits, st.floats(0, 100), st.integers(1, 4096)),
    st.builds(Checker, names, st.tuples(names), st.none() | programs),
    files=st.dictionaries(names, blobs, max_size=2),
)


def groups_of(children):
    return st.builds(Group, names, st.lists(children, max_size=2).map(tuple), scores)


problems = st.builds(Problem, names, names, groups_of(cases | groups_of(cases)))
results = st.builds(CaseResult, names, st.sampled_from(Verdict), st.fractions(), scores, rerun=st.booleans())
reports = st.builds(
    Report, names, names, names, st.sampled_from(Verdict), st.fractions(), scores, st.tuples(results)
)


@given(problems | programs | reports)
def test_a_value_survives_json(value):
    contents = {}

    def put(blob):
        contents[blob.digest()] = blob
        return blob.digest()

    assert codec.loads(type(value), codec.dumps(value, put), contents.__getitem__) == value


def test_equal_values_have_equal_text(tmp_path):
    (tmp_path / "1.in").write_bytes(b"1")
    one = Case("1", Blob(b"1"), Blob(), Fraction(2, 4), Limits(2), files={"a": Blob(), "b": Blob()})
    other = replace(one, input=Blob(tmp_path / "1.in"), limits=Limits(2.0), files={"b": Blob(), "a": Blob()})
    assert codec.dumps(one) == codec.dumps(other)
    assert codec.dumps(one) != codec.dumps(replace(one, input=Blob(b"2")))


@pytest.mark.parametrize(
    "change",
    [
        {"verdict": "OK"},
        {"score": 5},
        {"score": "1/0"},
        {"score": "1e999999999"},
        {"memory_kib": True},
        {"cpu_ms": "1"},
        {"details": "text"},
        {"details": [1]},
        {"name": None},
        {"surprise": 1},
    ],
)
def test_json_that_does_not_fit_the_annotations_is_refused(change):
    assert codec.decode(CaseResult, {"name": "1", "verdict": "AC"}) == CaseResult("1", Verdict.AC)
    with pytest.raises(codec.DecodeError, match="not a valid CaseResult"):
        codec.decode(CaseResult, {"name": "1", "verdict": "AC", **change})


@pytest.mark.parametrize("text", ["", "{}", "[]", "[" * 100_000, b"\xff"], ids=range(5))
def test_broken_text_is_refused(text):
    with pytest.raises(codec.DecodeError):
        codec.loads(Report, text)


def test_only_a_digest_reaches_the_source_of_contents():
    asked = []
    with pytest.raises(codec.DecodeError):
        codec.decode(Program, {"name": "a", "language": "c", "files": {"a": "../secret"}}, asked.append)
    assert asked == []


def test_a_path_does_not_travel():
    problem = Problem("a", "A", Group("secret", (), None))
    with pytest.raises(TypeError, match="no JSON form"):
        codec.encode(replace(problem, root=Path("a")))
    with pytest.raises(codec.DecodeError):
        codec.decode(Problem, {**codec.encode(problem), "root": "a"})


class Shelf:
    """Neither a dataclass nor anything else that JSON could hold."""


NO_SHELF = Shelf()


@dataclass(frozen=True)
class Once:
    pass


@dataclass(frozen=True)
class Repeated:
    times: int = 2


@dataclass(frozen=True)
class Shapes:
    task: Once | Repeated = Once()
    fallback: Once | Repeated | None = None
    shelf: Shelf = NO_SHELF
    anything: object = None
    tags: frozenset[str] = frozenset()
    limits: Limits | None = None
    notices: tuple[str, ...] = field(default=(), compare=False)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Shapes(), "{}"),
        (Shapes(Repeated()), '{"task":["Repeated",{}]}'),
        (Shapes(Repeated(3), Once()), '{"fallback":["Once",{}],"task":["Repeated",{"times":3}]}'),
        (Shapes(tags=frozenset("cab")), '{"tags":["a","b","c"]}'),
        (Shapes(limits=Limits(2)), '{"limits":{"cpu_seconds":2.0}}'),
        (Shapes(notices=("read as GBK",)), "{}"),
        (
            CaseResult("é", Verdict.WA, Fraction(5, 3), None, 7),
            '{"cpu_ms":7.0,"max_score":null,"name":"\\u00e9","score":"5/3","verdict":"WA"}',
        ),
    ],
)
def test_the_text_of_each_shape(value, text):
    assert codec.dumps(value) == text
    assert repr(codec.encode(value)) == repr(json.loads(json.dumps(codec.encode(value))))
    assert codec.loads(type(value), text) == value


@pytest.mark.parametrize(
    "data",
    [
        *({"task": task} for task in (None, "Once", ["Once"], ["Other", {}], ["Once", []], [[], {}])),
        {"task": ["Once", {"times": 2}]},
        {"task": ["Repeated", {"times": 2.0}]},
        {"task": {"Once": 1, "": 2}},
        {"tags": "abc"},
        {"tags": {"a": 1}},
        {"limits": ""},
        {"shelf": {}},
        {"anything": 1},
        {"notices": ["planted"]},
        {"x" * 10_000: 1},
    ],
    ids=lambda data: repr(data)[:40],
)
def test_each_shape_refuses_other_json_in_a_short_message(data):
    with pytest.raises(codec.DecodeError) as refusal:
        codec.decode(Shapes, data)
    assert len(str(refusal.value)) < 300


@pytest.mark.parametrize("value", [Shapes(shelf=Shelf()), Shapes(anything=1)])
def test_an_arbitrary_object_may_only_be_its_default(value):
    with pytest.raises(TypeError, match="no JSON form"):
        codec.encode(value)


def test_a_missing_field_is_named():
    with pytest.raises(codec.DecodeError, match="'verdict' is missing"):
        codec.decode(CaseResult, {"name": "1"})


def test_put_may_use_the_codec_itself():
    program = Program("a", "c", {"a": b"1", "b": b"2"})

    def put(blob):
        codec.dumps(program, lambda _: "inner")
        return "outer"

    assert codec.encode(program, put)["files"] == {"a": "outer", "b": "outer"}
