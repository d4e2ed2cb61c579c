"""The exported checker agrees with ours."""

import subprocess
import sys

import pytest

from judge.formats.writing.checkers import standalone_source
from judge.model import Checker
from tests.judge.checkers.test_verdicts import VECTORS
from tests.support import write_tree


def as_bytes(text):
    return text.encode() if isinstance(text, str) else text


@pytest.mark.parametrize("vector", [v for v in VECTORS if v[3] != "JE"], ids=lambda vector: repr(vector)[:50])
def test_same_verdicts(vector):
    checker, answer, output, verdict = vector
    name, *args = checker.split()
    module = {"__name__": "checker"}
    exec(standalone_source(Checker(name, tuple(args)), "icpc"), module)
    fault = module["CHECKS"][module["RULE"]](as_bytes(answer), as_bytes(output))
    assert ("WA" if fault else "AC") == verdict


@pytest.mark.parametrize(
    ("answer", "output", "icpc", "testlib", "said"),
    [("[1]", "[1.0]", 42, 0, "ok "), ("[1]", "[2]", 43, 1, "wrong answer "), ("[1", "[1]", 1, 3, "")],
)
def test_conventions(tmp_path, answer, output, icpc, testlib, said):
    sources = {f"{name}.py": standalone_source(Checker("json"), name) for name in ("icpc", "testlib")}
    write_tree(tmp_path, {"in": "", "ans": answer, "out": output, **sources})

    def run(*args):
        argv = [sys.executable, "-I", "-S", *args]
        return subprocess.run(argv, cwd=tmp_path, input=output, capture_output=True, text=True)

    assert run("icpc.py", "in", "ans", "./").returncode == icpc
    done = run("testlib.py", "in", "out", "ans")
    assert done.returncode == testlib
    assert done.stderr.startswith(said) and bool(done.stderr) == bool(said)
