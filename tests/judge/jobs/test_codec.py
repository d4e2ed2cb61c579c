import json
from dataclasses import replace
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
