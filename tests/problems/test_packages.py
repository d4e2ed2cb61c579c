"""The bundled data is what the plans build, and the example submissions get their scores on it."""

import json
import shutil
from dataclasses import replace

import pytest

from judge.formats.catalog import load_problem
from judge.formats.icpc import read_examples, unmet_expectations
from judge.grading import grade
from judge.model import map_limits
from tests.support import ROOT, require, testgen

PACKAGES = {path.parent.name: path.parent for path in sorted(ROOT.glob("problems/*/problem.yaml"))}
EXAMPLES = [
    pytest.param(name, example, id=f"{name}/{example.name}")
    for name, package in PACKAGES.items()
    for example in read_examples(package)
]


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.mark.early
@pytest.mark.slow
@pytest.mark.parametrize("name", PACKAGES)
def test_building_from_nothing_gives_the_same_bytes(name, tmp_path):
    bare = shutil.copytree(PACKAGES[name], tmp_path / name, ignore=shutil.ignore_patterns("built.json"))
    for pattern in ("data/**/*.in", "data/**/*.ans", "data/**/*.out", "submissions/*/fast.py"):
        for path in bare.glob(pattern):
            path.unlink()
    done = testgen("build", bare, env={"XDG_CACHE_HOME": str(tmp_path / "cache")})
    assert done.returncode == 0, done.stderr
    shipped, rebuilt = contents(PACKAGES[name]), contents(bare)
    assert [path for path in sorted(shipped | rebuilt) if shipped.get(path) != rebuilt.get(path)] == []


@pytest.mark.parametrize("name", PACKAGES)
def test_twenty_tests_of_five_points(name):
    assert [case.max_score for case in load_problem(name).secret.cases()] == [5] * 20


def test_all_the_data_is_at_most_8_mb():
    assert (
        sum(len(data) for package in PACKAGES.values() for data in contents(package / "data").values()) <= 8e6
    )


def test_the_largest_word_lists_reach_the_limits():
    sizes = []
    for path in sorted(PACKAGES["csp202406c"].glob("data/secret/group4/*.in")):
        n, m, *fields = path.read_text().split()
        assert (int(m), len("".join(fields[::2])), sum(map(int, fields[1::2]))) == (5000, 250_000, 10**6)
        assert len(path.with_suffix(".ans").read_text().split()) == 5000
        sizes.append(int(n))
    assert max(sizes) == 10_000


@pytest.mark.parametrize("test", ["group1/04-longest-word", "group3/10-longest-word"])
def test_one_word_has_all_the_letters_allowed(test):
    _, _, word, _ = (PACKAGES["csp202406c"] / f"data/secret/{test}.in").read_text().split()
    assert len(word) == 250_000


@pytest.mark.parametrize("name", ["weightedbpe", "bytebpe"])
def test_the_largest_tasks_reach_the_limits(name):
    path = PACKAGES[name] / "data/secret/group2/17-most-words.in"
    task = json.loads(path.read_bytes())
    assert (len(task["words"]), sum(len(word["text"]) for word in task["words"])) == (3000, 24_000)
    assert (len(task["test_words"]), sum(map(len, task["test_words"]))) == (1000, 8000)
    assert len(json.loads(path.with_suffix(".ans").read_bytes())["merges"]) == 2000


def with_wide_wall_limit(problem):
    """A run that ends at the wall limit on a busy machine is repeated; here CPU time alone decides."""
    return map_limits(problem, lambda limits: replace(limits, wall_seconds=120))


@pytest.mark.early
@pytest.mark.slow
@pytest.mark.parametrize(("name", "example"), EXAMPLES)
def test_an_example_submission_gets_its_expected_score(name, example, sandbox):
    require("g++")
    problem = load_problem(name)
    report = grade(with_wide_wall_limit(problem), example.program, sandbox)
    assert unmet_expectations(problem, example, report) == []
