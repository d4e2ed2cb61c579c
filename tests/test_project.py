"""The layout's import directions, the public API, and the installed wheel."""

import ast
import json
import subprocess
import sys
from collections import Counter
from importlib import import_module

import pytest

from tests.support import ROOT

OURS = {"judge", "testgen", "reference", "problems"}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield node.module.partition(".")[0]


def imports_under(folder):
    return {name for path in (ROOT / folder).rglob("*.py") for name in imported_by(path)}


def test_import_directions():
    """Those that the contracts in pyproject.toml cannot hold."""
    assert imports_under("reference") - sys.stdlib_module_names == {"reference"}
    for path in (ROOT / "problems").rglob("*.py"):
        allowed = {"testgen", "reference"} if "generators" in path.parts else set()
        assert set(imported_by(path)) & OURS <= allowed, path


@pytest.mark.parametrize(
    "package", ["judge", "judge.grading", "judge.languages", "judge.sandbox", "judge.authoring", "testgen"]
)
def test_every_public_name_exists(package):
    module = import_module(package)
    assert all(getattr(module, name) for name in module.__all__)


def test_no_two_classes_share_a_name():
    paths = (path for folder in ("judge", "testgen") for path in (ROOT / folder).rglob("*.py"))
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_bytes())))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_wheel_works_from_any_folder(tmp_path):
    pip = (sys.executable, "-m", "pip", "--quiet")
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    site = tmp_path / "site"
    subprocess.run([*pip, "install", "--no-deps", "--target", site, *tmp_path.glob("*.whl")], check=True)
    solution = site / "problems/weightedbpe/submissions/accepted/fast.py"
    env = {"PYTHONPATH": str(site), "PATH": "/usr/bin:/bin", "XDG_CACHE_HOME": str(tmp_path / "cache")}

    def installed(*argv):
        return subprocess.run([site / "bin/judge", *argv], cwd="/", env=env, capture_output=True, text=True)

    assert str(site) in installed("show", "weightedbpe").stdout
    assert (
        json.loads(installed("run", "weightedbpe", solution, "--json", "--time-scale=10").stdout)["score"]
        == 100
    )
