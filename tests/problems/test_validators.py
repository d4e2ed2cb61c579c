"""Each limit is tried from both sides, and the plans' own invalid inputs are refused."""

import json
import subprocess
import sys

import jsonschema
import pytest

from judge.checkers.validators import ValidatorRunner
from judge.formats.icpc import read_input_validators, read_validation_cases
from tests.support import ROOT

JSON_PROBLEMS = ["weightedbpe", "bytebpe"]


def accepts(problem, text, *args):
    """Run as an export would: alone, with nothing but the standard library."""
    validator = ROOT / "problems" / problem / "input_validators" / "validate.py"
    command = [sys.executable, "-I", "-S", validator, *args]
    done = subprocess.run(command, input=text.encode(), capture_output=True)
    assert done.returncode in (42, 43), done.stderr
    return done.returncode == 42


def word_list(n=1, m=1, length=1, frequency=1):
    return f"{n} {m}\n{'a' * length} {frequency}\n" + "a 1\n" * (n - 1)


def task(texts=(), count=1, steps=0, test_words=()):
    words = [{"text": text, "count": count} for text in texts]
    return json.dumps({"words": words, "steps": steps, "test_words": list(test_words)}) + "\n"


def of_total_length(total):
    return ["a" * 24] * (total // 24) + ["a" * (total % 24)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("key", "limit", "args"),
    [
        ("n", 10_000, []),
        ("m", 5000, []),
        ("length", 250_000, []),
        ("frequency", 10**6, []),
        ("n", 200, ["n=200", "m=2500"]),
        ("m", 2500, ["n=200", "m=2500"]),
        ("m", 1, ["no-merges"]),
    ],
)
def test_word_list_limits(key, limit, args):
    assert accepts("csp202406c", word_list(**{key: limit}), *args)
    assert not accepts("csp202406c", word_list(**{key: limit + 1}), *args)


@pytest.mark.slow
@pytest.mark.parametrize("problem", JSON_PROBLEMS)
@pytest.mark.parametrize(
    ("make", "overall", "small"),
    [
        pytest.param(lambda n: task([""] * n), 3000, 100, id="words"),
        pytest.param(lambda n: task(of_total_length(n)), 24_000, 1000, id="total length"),
        pytest.param(lambda n: task(["a" * n]), 24, 24, id="length"),
        pytest.param(lambda n: task(["a"], count=n), 10**9, 10**9, id="count"),
        pytest.param(lambda n: task(steps=n), 2000, 300, id="steps"),
        pytest.param(lambda n: task(test_words=[""] * n), 1000, 100, id="test words"),
        pytest.param(lambda n: task(test_words=of_total_length(n)), 8000, 1000, id="total test length"),
    ],
)
def test_task_limits(problem, make, overall, small):
    assert accepts(problem, make(overall))
    assert not accepts(problem, make(overall + 1))
    assert accepts(problem, make(small), "small")
    assert not accepts(problem, make(small + 1), "small")
    schema = json.loads((ROOT / "problems" / problem / "attachments/input.schema.json").read_bytes())
    jsonschema.validate(json.loads(make(overall)), schema)


@pytest.mark.slow
def test_each_problem_measures_and_admits_text_in_its_own_way():
    for text in ("e\u0301" * 24, "\U0001f600" * 7):
        assert accepts("weightedbpe", task([text])) and not accepts("bytebpe", task([text]))
    for text in ("</w>", "\u20ba", "\U0001f641"):
        assert accepts("bytebpe", task([text])) and not accepts("weightedbpe", task([text]))


@pytest.mark.parametrize(("problem", "clean"), [("csp202406c", word_list()), ("bytebpe", task())])
def test_what_the_reference_forgives_is_refused(problem, clean):
    for text in ("\ufeff" + clean, clean.replace("\n", "\r\n"), clean.rstrip(), clean + "\x1a\n", ""):
        assert not accepts(problem, text)


@pytest.mark.slow
@pytest.mark.parametrize("problem", ["csp202406c", *JSON_PROBLEMS])
def test_invalid_inputs_are_refused_with_a_reason(problem, sandbox):
    package = ROOT / "problems" / problem
    cases = read_validation_cases(package).invalid_input
    complaints = [ValidatorRunner(read_input_validators(package), sandbox).complaint(case) for case in cases]
    assert complaints and all(complaint and "Traceback" not in complaint for complaint in complaints)
