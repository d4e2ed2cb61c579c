"""Packages as DOMjudge and BAPCtools write them, and as people write them for DOMjudge."""

import pytest

from judge.base.errors import PackageError
from judge.formats import read_problem
from judge.model import Batch, Interactive, MultiPass, Verdict
from tests.judge.formats.packages import ECHO, graded, icpc, pairs, read, score

INI = "domjudge-problem.ini"
VALIDATOR = {"output_validators/add_cmp/check.py": "exit(42)"}
TWO_PASSES = """import sys
if open(sys.argv[1]).read() == "1\\n":
    open(sys.argv[3] + "nextpass.in", "w").write("2\\n")
sys.exit(42 if input() == open(sys.argv[1]).read().strip() else 43)
"""


def domjudge(root, files=None, **config):
    return read(root, {"problem.yaml": config, **pairs("data/secret/1"), **(files or {})})


@pytest.mark.parametrize(
    ("config", "files", "task", "passes"),
    [
        ({"validation": "custom"}, {INI: "special_compare='add_cmp'\npoints=1"}, Batch, 1),
        ({"validation": "custom"}, {INI: "special_compare='add_cmp'\nspecial_run='run'"}, Batch, 1),
        ({"validation": "custom interactive"}, {INI: "special_run='add_cmp'"}, Interactive, 1),
        ({"validation": "custom multi-pass", "limits": {"validation_passes": 3}}, {}, MultiPass, 3),
        ({"validation": "custom interactive multi-pass"}, {}, Interactive, 2),
        ({"type": "pass-fail interactive"}, {}, Interactive, 1),
        ({"type": "pass-fail multi-pass"}, {}, MultiPass, 2),
        ({"type": "pass-fail interactive", "problem_format_version": "2025-09"}, {}, Interactive, 1),
        ({"type": "interactive multi-pass", "problem_format_version": "2023-07-draft"}, {}, Interactive, 2),
    ],
)
def test_the_kind_of_problem_in_each_spelling(tmp_path, config, files, task, passes):
    problem = domjudge(tmp_path, VALIDATOR | files, **config)
    assert (type(problem.task), problem.passes, len(problem.tools)) == (task, passes, 1)
    assert (score(problem), problem.notices) == (100, ())


@pytest.mark.parametrize(
    ("config", "files", "cause"),
    [
        ({"validation": "custom"}, {**VALIDATOR, INI: "special_run='mine'"}, "special_run = mine"),
        ({"type": "interactive"}, {**VALIDATOR, INI: "special_compare=mine"}, "special_compare = mine"),
        ({"type": "pass-fail interactiv"}, {}, "`interactiv` is not one of"),
    ],
)
def test_what_cannot_be_judged_is_named(tmp_path, config, files, cause):
    with pytest.raises(PackageError, match=cause):
        domjudge(tmp_path, files, **config)


def test_tests_beside_the_ini_file_are_explained(tmp_path):
    with pytest.raises(PackageError, match="move them to data/secret"):
        read(tmp_path, {INI: "timelimit = 1", **pairs("1", answer="out")})


def test_an_export_that_omits_multi_pass_still_gets_every_pass(tmp_path, sandbox):
    files = {INI: "timelimit='20'\nspecial_compare='v'", "output_validators/v/v.py": TWO_PASSES}
    problem = domjudge(tmp_path, files, validation="custom")
    assert "mentions nextpass.in" in problem.notices[0]
    assert graded(problem, ECHO, sandbox).verdict is Verdict.AC
    assert graded(problem, "print(1)", sandbox).verdict is Verdict.WA


def test_a_newer_package_that_omits_it_gets_a_notice(tmp_path):
    problem = read_problem(icpc(tmp_path, {"output_validator/v.py": TWO_PASSES}))
    assert (problem.passes, "only one pass" in problem.notices[0]) == (1, True)


def test_the_title_the_statement_and_any_name_of_a_test_are_taken(tmp_path):
    files = {INI: "name = 'A plus B'", "problem.pdf": "", **pairs("data/secret/a (2)")}
    problem = domjudge(tmp_path, files, name=None)
    assert (problem.title, problem.statements["en"].name, problem.notices) == ("A plus B", "problem.pdf", ())
    assert score(problem, "secret/a (2)") == 0


def test_a_validator_with_its_build_script_needs_no_folder(tmp_path):
    files = {"output_validators/build": "#!/bin/sh\n", "output_validators/v.cpp": ""}
    (tool,) = domjudge(tmp_path, files, validation="custom").tools
    assert (tool.language, sorted(tool.files)) == ("script", ["build", "v.cpp"])


def test_samples_alone_make_a_problem(tmp_path):
    problem = read(tmp_path, {"problem.yaml": "", **pairs("data/sample/1")})
    assert (score(problem), score(problem, "sample/1")) == (100, 0)
    assert "samples alone" in problem.notices[0]


def test_what_bapctools_leaves_in_a_legacy_export(tmp_path):
    group = {"output_validator_args": ["float_tolerance", "1e-6"], "answer_validator_args": ["-x"]}
    problem = domjudge(
        tmp_path,
        {"data/testdata.yaml": group, "data/secret/1.yaml": {"hint": "Think."}, **pairs("data/bad/1")},
        validator_flags="float_tolerance 1e-6",
        limits={"time_resolution": 0.5, "generator_time": 9},
        languages=["java"],
        license="CC BY",
        version="1.0",
        verified="yes",
        ans_is_output=False,
    )
    assert problem.cases[0].checker.args == ("float_tolerance", "1e-6")
    assert (problem.languages, problem.notices) == (("java",), ())


@pytest.mark.parametrize(
    ("files", "notice"),
    [
        ({INI: "timelimit=2", ".timelimit": "3"}, "first is used: 2 s in domjudge-problem.ini, 3 s in"),
        ({INI: "points = 3"}, "points = 3 is not used"),
        ({"output_validator/v.py": ""}, "output_validator/ is used"),
        ({"data/testdata.yaml": "grader_flags: ignore_sample"}, "`ignore_sample` is not used"),
        ({"data/secret/1.yaml": "output_validator_args: [case_sensitive]"}, "own arguments"),
        ({"data/secret/1.files/a.txt": ""}, "own arguments"),
        (pairs("data/2", "data/hidden/3"), "not used: data/2.in and 1 other file"),
        ({"data/secret/2.IN": "", "data/secret/2.ANS": ""}, "not used: data/secret/2.IN"),
    ],
)
def test_what_is_guessed_or_not_used_gets_a_notice(tmp_path, files, notice):
    problem = domjudge(tmp_path, files)
    assert [notice in each for each in problem.notices] == [True]
    assert score(problem) == 100


def test_the_current_version_tells_of_unused_tests_too(tmp_path):
    files = {**pairs("data/secret/1", "data/invalid_input/1"), "data/secret/1.files/a.in": ""}
    assert read_problem(icpc(tmp_path, files)).notices == ()
    assert "secret/2.in.txt" in read_problem(icpc(tmp_path, {"data/secret/2.in.txt": ""})).notices[0]


def test_stray_links_that_judging_does_not_need_refuse_nothing(tmp_path):
    root = icpc(tmp_path / "p", {"data/old/notes.txt": ""})
    for name in ("problem.pdf", "data/old/gone"):
        (root / name).symlink_to(tmp_path / "elsewhere")
    problem = read_problem(root)
    assert (problem.statements, problem.notices) == ({}, ())
