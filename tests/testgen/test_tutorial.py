"""`testgen new`, and docs/setting.md followed to the letter."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT, testgen, write_tree
from tests.testgen.sum_package import contents

pytestmark = [pytest.mark.slow, pytest.mark.early]

BLOCK = re.compile(r"(?:^`(?P<path>\S+)`:\n\n)?^```\w+\n(?P<text>.*?)^```$", re.MULTILINE | re.DOTALL)


def without_timing(text):
    """Times vary, and a busy machine may add a warning of a thin margin."""
    return re.sub(r" +\d+\.\d\d s|, \d+ warnings?", "", text).splitlines()


def test_the_tutorial_leads_to_a_verified_problem(tmp_path):
    env = {**os.environ, "PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
    folder, output = tmp_path, ""
    for block in BLOCK.finditer((ROOT / "docs/setting.md").read_text(encoding="utf-8")):
        if block["path"]:
            write_tree(folder, {block["path"]: block["text"]})
            continue
        for step in re.split(r"^\$ ", block["text"], flags=re.MULTILINE)[1:]:
            command, _, shown = step.partition("\n")
            if command.startswith("cd "):
                folder /= command.removeprefix("cd ")
                continue
            done = subprocess.run(command, shell=True, cwd=folder, env=env, capture_output=True, text=True)
            assert done.returncode == ("NOT verified" in shown), done.stdout + done.stderr
            output = done.stdout
            assert set(without_timing(shown)) <= set(without_timing(output)), output
    assert "longestpath is verified" in output


def test_a_new_problem_builds_and_verifies_at_once(tmp_path):
    folder = write_tree(tmp_path / "first", {".git/HEAD": ""})
    assert testgen("new", folder).returncode == 0
    written = contents(folder)
    assert b"NEW-UUID" not in written["problem.yaml"]
    assert testgen("verify", folder).returncode == 0
    assert "0 files written" in testgen("build", folder).stdout
    assert testgen("kit", folder, "--out", tmp_path / "kit").returncode == 0
    assert {"starter.py", "starter.cpp"} <= set(contents(tmp_path / "kit"))

    again = testgen("new", folder)
    assert (again.returncode, "already exists" in again.stderr) == (2, True)
    assert contents(folder) == written
