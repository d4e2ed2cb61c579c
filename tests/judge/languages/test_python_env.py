"""--python-env, with a real venv."""

import venv
from dataclasses import replace

import pytest

from judge import Overrides, grade, open_problem
from judge.base.errors import InputError
from judge.jobs.keys import key_problem
from judge.languages import make_program
from tests.support import judge, testgen, write_tree

SOURCE = "from shelf import VALUE\nprint(VALUE)\n"


def make_env(folder, files):
    venv.create(folder, symlinks=True)
    return write_tree(next(folder.glob("lib/*/site-packages")), files)


@pytest.fixture
def packages(tmp_path):
    write_tree(tmp_path, {"p/1.in": "\n", "p/1.ans": "1\n", "class/ann/p.py": SOURCE})
    return make_env(tmp_path / "my env", {"shelf.py": "VALUE = 1", "shelf-2.0.dist-info/RECORD": ""})


@pytest.fixture
def opened(tmp_path, packages, sandbox):
    return lambda name="my env": open_problem(
        tmp_path / "p", sandbox, Overrides(20, python_env=name and str(tmp_path / name))
    )


def graded(problem, sandbox, source=SOURCE):
    return grade(problem, make_program("a.py", source.encode()), sandbox)


def test_packages_are_seen_only_with_the_option_which_the_error_names(opened, sandbox):
    report = graded(opened(), sandbox)
    assert (report.verdict, report.toolchain.endswith(" with shelf 2.0")) == ("AC", True)
    assert "--python-env DIR" in graded(opened(None), sandbox).cases[0].message
    assert "other is not in the --python-env" in graded(opened(), sandbox, "import other").cases[0].message


def test_the_key_follows_the_contents_and_not_the_place(opened, packages, tmp_path):
    make_env(tmp_path / "twin", {"shelf.py": "VALUE = 1", "shelf-2.0.dist-info/RECORD": "elsewhere"})
    key = key_problem(opened()).key
    assert key_problem(opened("twin")).key == key != key_problem(opened(None)).key
    write_tree(packages, {"shelf.py": "VALUE = 22"})
    assert key_problem(opened()).key != key


def test_an_environment_that_has_changed_or_was_never_named_is_je(opened, packages, sandbox):
    problem = opened()
    settings = problem.build_settings
    foreign = replace(settings, python_env=replace(settings.python_env, digest="0" * 64))
    report = graded(replace(problem, build_settings=foreign), sandbox)
    assert (report.verdict, "shelf 2.0" in report.message) == ("JE", True)
    write_tree(packages, {"shelf.py": "VALUE = 22"})
    assert "has changed" in graded(problem, sandbox).message


def test_an_interpreter_that_cannot_start_in_the_sandbox_is_je(opened, sandbox, tmp_path):
    wrapper = (
        write_tree(tmp_path, {"python": f"#!/bin/sh\nexec '{tmp_path}/my env/bin/python' \"$@\""}) / "python"
    )
    wrapper.chmod(0o755)
    report = graded(opened("python"), sandbox)
    assert (report.verdict, "builds nothing in this environment" in report.message) == ("JE", True)


def test_neither_the_rest_of_it_nor_a_judgebox_in_it_is_seen(opened, packages, sandbox, tmp_path):
    secrets = [packages / "problems/1.ans", tmp_path / "my env/notes.txt"]
    write_tree(packages, {"judgebox-1.0.dist-info/RECORD": "", "problems/1.ans": "1", "one.txt": "1"})
    secrets[1].write_text("1")
    sources = (f"print(open({str(path)!r}).read())" for path in (packages / "one.txt", *secrets))
    assert [graded(opened(), sandbox, source).verdict for source in sources] == ["AC", "RE", "RE"]


@pytest.mark.parametrize("name", ["p", "gone", "p/1.ans"])
def test_what_is_no_environment_is_refused(opened, name):
    with pytest.raises(InputError, match="Python"):
        opened(name)


def test_it_serves_a_contest_its_evidence_and_stress(packages, tmp_path):
    write_tree(tmp_path, {"contest.yaml": "{version: 1, python_env: my env, time_limit: 20, problems: [p]}"})
    assert "100" in judge("grade", "contest.yaml", "--submissions=class", "--out=out", cwd=tmp_path).stdout
    done = judge("evidence", "out", "ann", "p", "--out=proof", "--python-env=my env", cwd=tmp_path)
    assert (done.returncode, "DIFFERS" in done.stderr) == (0, False)
    tools = ("--generator=class/ann/p.py", "--reference=class/ann/p.py", "--rounds=2", "--time-limit=20")
    done = testgen("stress", *tools, "class/ann/p.py", "--python-env=my env", cwd=tmp_path)
    assert "no failure in 2 rounds" in done.stdout
