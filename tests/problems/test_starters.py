"""A starter's input and output work as they are: with a right `solve`, it answers the samples."""

import subprocess
import sys

import pytest

from tests.support import ROOT, require

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONPATH": str(ROOT)}


def output_of(command, sample):
    done = subprocess.run(command, input=sample.read_bytes(), capture_output=True, env=ASCII_LOCALE)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


@pytest.mark.parametrize("problem", ["csp202406c", "weightedbpe", "bytebpe"])
def test_python_starter(problem, tmp_path):
    package = ROOT / "problems" / problem
    starter = package / "attachments/templates/python3/starter.py"
    filled = tmp_path / "starter.py"
    filled.write_text(
        starter.read_text().replace("def main", f"from reference.{problem} import solve\ndef main")
    )
    for sample in (package / "data/sample/1.in", package / "data/sample/2.in"):
        answer = sample.with_suffix(".ans").read_bytes()
        assert output_of([sys.executable, "-I", "-S", starter], sample) != answer
        assert output_of([sys.executable, "-S", filled], sample) == answer


@pytest.mark.slow
def test_cpp_starter(tmp_path):
    require("g++")
    package = ROOT / "problems/csp202406c"
    source = (package / "attachments/templates/cpp/starter.cpp").read_text()
    echo = "return {words.back().text, std::to_string(words.back().frequency), std::to_string(m)};"
    (tmp_path / "starter.cpp").write_text(source.replace("return vocabulary;", echo))
    subprocess.run(["g++", "-o", "starter", "starter.cpp"], cwd=tmp_path, check=True)
    assert output_of([tmp_path / "starter"], package / "data/sample/1.in") == b"execute\n3\n8\n"
