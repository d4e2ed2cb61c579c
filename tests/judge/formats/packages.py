"""Small packages, written for the tests."""

import yaml

from judge.formats import read_problem
from judge.model import CaseResult, Judgement, Verdict
from judge.model.scoring import prerequisites, score_case, summarise
from tests.support import write_tree

ECHO = "print(input())\n"


def write(root, files):
    """As write_tree; a dict or a list is written as YAML."""
    texts = {
        name: yaml.safe_dump(content, sort_keys=False) if isinstance(content, dict | list) else content
        for name, content in files.items()
    }
    return write_tree(root, texts)


def pairs(*names, answer="ans"):
    """Cases whose answer is their input: the last part of their name."""
    return {f"{name}.{end}": name.rpartition("/")[2] + "\n" for name in names for end in ("in", answer)}


def icpc(root, files=None, **config):
    """A 2025-09 package. It has one secret case unless `files` brings some."""
    files = files or {}
    if not any(name.startswith("data/secret") and name.endswith(".in") for name in files):
        files = pairs("data/secret/1") | files
    config = {"problem_format_version": "2025-09", "name": "Test", "limits": {"time_limit": 1}, **config}
    return write(root, {"problem.yaml": config, **files})


def read(root, files):
    return read_problem(write(root, files))


def outcome(problem, failing=(), verdict=Verdict.WA):
    """The verdict, score and groups, and the results, of a submission that fails just these cases."""
    needs, results = prerequisites(problem), {}
    failing = failing if isinstance(failing, dict) else dict.fromkeys(failing, verdict)
    assert set(failing) <= {case.name for case in problem.cases}
    for case in problem.cases:
        ready = all(results[name].verdict is Verdict.AC for name in needs.get(case.name, ()))
        judgement = Judgement(failing.get(case.name, Verdict.AC) if ready else Verdict.SKIP)
        results[case.name] = CaseResult(case.name, judgement.verdict, score_case(case, judgement))
    return (*summarise(problem, list(results.values())), tuple(results.values()))


def score(problem, *failing):
    return outcome(problem, failing)[1]


def skipped(problem, *failing):
    return [result.name for result in outcome(problem, failing)[3] if result.verdict is Verdict.SKIP]


def graded(problem, source, sandbox, name="solution.py"):
    from judge.grading import grade
    from judge.languages import make_program

    return grade(problem, make_program(name, source.encode()), sandbox)


GROUPS = {
    **pairs("data/sample/1", *(f"data/secret/{group}/{name}" for group in "abc" for name in "12")),
    "data/secret/a/test_group.yaml": {"max_score": 20},
    "data/secret/b/test_group.yaml": {"max_score": 30, "score_aggregation": "min", "require_pass": "sample"},
    "data/secret/c/test_group.yaml": {
        "max_score": 50,
        "score_aggregation": "sum",
        "require_pass": ["secret/a"],
    },
}


LEGACY = {
    "problem.yaml": {"type": "scoring", "validator_flags": "case_sensitive"},
    **pairs("data/sample/1", *(f"data/secret/{name}" for name in ("a/1", "a/2", "b/x/1", "b/x/2", "b/y/1"))),
    "data/testdata.yaml": {"on_reject": "continue", "grader_flags": "ignore_sample"},
    "data/secret/testdata.yaml": {"grader_flags": "accept_if_any_accepted", "accept_score": 30},
    "data/secret/a/testdata.yaml": {"grader_flags": "min", "output_validator_flags": "float_tolerance 1"},
    "data/secret/b/testdata.yaml": {"grader_flags": "max accept_if_any_accepted"},
    "data/secret/b/x/testdata.yaml": {"grader_flags": "avg always_accept", "accept_score": 70},
}
