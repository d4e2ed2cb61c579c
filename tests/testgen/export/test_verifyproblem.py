"""problemtools, the reference tool of the format, accepts our legacy exports and gives the same scores."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from judge.formats.catalog import bundled_ids, load_problem
from judge.formats.icpc import read_examples
from judge.grading import grade
from judge.grading.overrides import Overrides, apply_overrides
from testgen.export import export_problem
from tests.support import require, write_tree

pytestmark = [pytest.mark.slow, pytest.mark.early]

pytest.importorskip("problemtools")

TIME_LIMIT = 30
# problemtools starts the checker some ninety times, and PyPy starts slowly. So only validators and
# submissions run on its usual PyPy here; test_standalone_checker.py tries the checker on both.
PYTHON = f"""case $1 in
*/checker.py) exec {shlex.quote(sys.executable)} -I -S "$@" ;;
*) exec pypy3 "$@" ;;
esac
"""


def verify(problem, folder, *options):
    """The score of each submission. Statements are left out, since checking those takes TeX."""
    require("pypy3", "g++")
    export_problem(problem, "icpc-legacy", folder)
    argv = [sys.executable, "-m", "problemtools.verifyproblem", folder, "-t", str(TIME_LIMIT), "-j", "2"]
    argv += [*options, "-p", "config", "data", "submissions"]
    config = folder.with_name("config")
    languages = f"""python3: {{run: '/bin/sh "{config}/python.sh" "{{mainfile}}"'}}"""
    write_tree(config, {"python.sh": PYTHON, "problemtools/languages.yaml": languages})
    env = {**os.environ, "XDG_CONFIG_HOME": str(config)}
    done = subprocess.run(argv, env=env, capture_output=True, text=True, timeout=1200)
    log = done.stdout + done.stderr
    assert done.returncode == 0 and " 0 errors" in log, log
    return {
        name: float(score or 0) for name, score in re.findall(r"/(\S+) \(.*\) OK: \w+(?: \(([\d.]+)\))?", log)
    }


def test_a_package_with_groups_of_both_kinds(echo, tmp_path):
    scores = verify(load_problem(echo()), tmp_path / "export")
    assert scores == {"echo.py": 100, "blanks.py": 100, "not_a.py": 90, "not_f.py": 40, "indented.py": 0}


@pytest.mark.parametrize("problem_id", bundled_ids())
def test_bundled_problem(tmp_path, sandbox, problem_id):
    # All the submissions would take many minutes. A wrong one passes some tests and fails others.
    problem = apply_overrides(load_problem(problem_id), Overrides(time_limit=TIME_LIMIT))
    example = next(each for each in read_examples(problem) if each.name.startswith("wrong_answer/"))
    name, ours = example.program.name, grade(problem, example.program, sandbox, jobs=2).score
    assert 0 < ours < 100
    assert verify(problem, tmp_path / problem_id, "-s", f"/{re.escape(name)}$") == {name: ours}
