"""Traps are built, not met by luck: on any seed, each mistake fails the test that was made for it."""

import json
import runpy
from dataclasses import replace
from itertools import zip_longest

import pytest

from reference import bytebpe, csp202406c, weightedbpe
from reference.authoring import tasks
from reference.authoring.validation import SMALL, check_task
from testgen.plan import read_plan
from testgen.toolkit import Random
from tests.problems.contestant import CAREFUL, nfc, read_word_list
from tests.problems.mistakes import MISTAKES
from tests.support import ROOT

pytestmark = pytest.mark.slow

SEEDS = range(4)


def generators_of(problem, monkeypatch):
    folder = ROOT / "problems" / problem / "generators"
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    return vars(tasks) | runpy.run_path(folder / ("small.py" if problem == "csp202406c" else "designed.py"))


def reference_answer(problem, text):
    """The reference's answer, in the parts and the spelling that a Contestant gives."""
    if problem == "csp202406c":
        merges = csp202406c.train(read_word_list(text)[0], int(text.split()[1]))
        return [left + right for left, right in merges]
    if problem == "weightedbpe":
        answer = weightedbpe.solve(json.loads(text))
        return [*map(tuple, answer["merges"]), *answer["tokens"]]
    answer = bytebpe.solve(json.loads(text))
    spelling = {token: raw.decode("latin-1") for token, raw in bytebpe.vocabulary(answer["merges"]).items()}
    merges = [(spelling[left], spelling[right]) for left, right in answer["merges"]]
    return merges + [[spelling[token] for token in word] for word in answer["tokens"]]


def passes(contestant, text, expected):
    return all(ours == theirs for ours, theirs in zip_longest(expected, contestant.answer(text)))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("problem", MISTAKES)
def test_each_mistake_fails_the_test_built_for_it(problem, seed, monkeypatch):
    generators, careful = generators_of(problem, monkeypatch), CAREFUL[problem]
    cases = {}
    for test in {test for test, _, _ in MISTAKES[problem]}:
        text = generators[test.replace("-", "_")](Random(seed))
        cases[test] = text, reference_answer(problem, text)
        assert passes(careful, *cases[test]), test
    unpunished = [
        f"{test}: {name}"
        for test, name, changes in MISTAKES[problem]
        if passes(replace(careful, **changes), *cases[test])
    ]
    assert unpunished == []


@pytest.mark.parametrize("problem", MISTAKES)
def test_small_tests_stay_within_their_band_on_any_seed(problem, monkeypatch):
    package, generators = ROOT / "problems" / problem, generators_of(problem, monkeypatch)
    validator = runpy.run_path(package / "input_validators/validate.py")
    measure = nfc if problem == "weightedbpe" else str.encode
    for test in read_plan(package).tests:
        if not (test.name.startswith("secret/") and test.naive):
            continue
        generate = generators[test.source.args[0].replace("-", "_")]
        for seed in range(2 if test.name.endswith("longest-word") else 40):
            raw = generate(Random(seed)).encode().rstrip(b"\n") + b"\n"
            if problem == "csp202406c":
                validator["validate"](raw, {"n": 200, "m": 200}, no_merges="group1" in test.name)
            else:
                check_task(raw, SMALL, lambda text, _: len(measure(text)))
