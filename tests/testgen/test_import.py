import os
import shutil

import pytest
import yaml

from judge import Overrides
from judge.base.errors import InputError, PackageError
from judge.formats import read_problem
from judge.grading.overrides import apply_overrides
from judge.model import Verdict
from testgen.build import build_package, stale_files
from testgen.errors import BuildError
from testgen.importing import import_problem, load_source
from tests import support
from tests.judge.formats.packages import graded, icpc, pairs, write
from tests.judge.formats.polygon_packages import (
    DOUBLE,
    INTERACTOR,
    SCORING_CHECKER,
    SUBTASKS,
    group,
    polygon,
    printing,
    program,
    set_of,
    tag,
)
from tests.testlib_stand_in import TESTLIB_H

ECHO = "import sys\nprint(sys.argv[1])\n"
WITHOUT_TESTS = {f"tests/0{number}{end}": None for number in "12345" for end in ("", ".a")} | {
    "tests/01": "1\n"
}


def generated(tests):
    """All but the first, by a generator that prints its argument."""
    lines = ({"method": "generated", "cmd": f"gen {number}"} for number in range(2, len(tests) + 1))
    return [tests[0], *(line | test for line, test in zip(lines, tests[1:], strict=True))]


def package(root, tests=SUBTASKS[0], groups=SUBTASKS[1], files=None, *, solutions="", assets="", **parts):
    files = {"files/gen.py": ECHO, "s/main.py": DOUBLE, **(files or {})}
    assets += tag("solutions", program("solution", "s/main.py", tag="main"), solutions)
    parts = {"executables": program("executable", "files/gen.py"), **parts}
    return polygon(root / "source", generated(tests), groups, files, assets=assets, **parts)


def imported(source, sandbox):
    out = source.parent / "out"
    summary = import_problem(read_problem(source, unbuilt=True), out, sandbox)
    return summary, read_problem(out), yaml.safe_load((out / "generators/plan.yaml").read_text())


def test_a_standard_package_is_built_and_its_tags_are_verified(tmp_path):
    extra = tag("extra-tags", tag("extra-tag", group="small", tag="accepted"))
    solutions = program("solution", "s/wrong.py", extra, tag="wrong-answer")
    source = package(tmp_path, files=WITHOUT_TESTS | {"s/wrong.py": printing({3: 0})}, solutions=solutions)
    archive = shutil.make_archive(tmp_path / "twice", "zip", source)
    out = tmp_path / "out"
    result = support.testgen("import", archive, "--out", out, "--time-scale", "2")
    assert result.returncode == 0, result.stderr
    assert "4 generated, 1 hand-made" in result.stdout
    assert result.stdout.endswith(f"Next: testgen verify {out}\n")
    problem = read_problem(out)
    assert [case.answer.read() for case in problem.cases] == [b"2\n", b"8\n", b"10\n", b"4\n", b"6\n"]
    assert problem.limits.cpu_seconds == 5
    main, wrong = problem.materials.examples
    assert (main.model_solution, wrong.name) == (True, "wrong_answer/wrong.py")
    assert [each.permitted for each in wrong.expectations if each.cases] == [{"AC"}]

    again = support.testgen("import", archive, "--out", out)
    assert (again.returncode, "already exists" in again.stderr) == (2, True)


@pytest.mark.parametrize("percent", ["true", "false"])
def test_scores_are_those_of_the_source(tmp_path, sandbox, percent):
    tests = [{"sample": "true", "group": "small", "points": 3}, *SUBTASKS[0][1:]]
    groups = [group("big", needs=["small"]), group("small", "each-test")]
    judging = {"treat_points_from_checker_as_percent": percent}
    source = package(tmp_path, tests, groups, {"files/check.py": SCORING_CHECKER}, judging=judging)
    summary, problem, plan = imported(source, sandbox)
    assert (summary.generated, summary.reproduced, summary.hand_made) == (4, 4, 1)
    for outputs in ({}, {1: 0}, {3: "quitp 20"}, {5: "quitp 30"}):
        old, new = (graded(each, printing(outputs), sandbox) for each in (read_problem(source), problem))
        assert (new.verdict, new.score) == (old.verdict, old.score)
    assert plan["solution"] == "submissions/accepted/main.py"
    assert not stale_files(problem.root, sandbox).written


def test_a_sample_that_counts_is_included(tmp_path, sandbox):
    tests = [{"sample": "true", "group": "a"}, {"group": "a", "points": 7}]
    _, problem, plan = imported(package(tmp_path, tests, [group("a")], WITHOUT_TESTS), sandbox)
    assert plan["include"] == {"secret/a": ["sample/01"]}
    assert graded(problem, printing({1: 0}), sandbox).score == 0


def test_one_generator_writes_several_tests(tmp_path, sandbox):
    support.require("g++")
    source = '#include "testlib.h"\nconsteval int ten() { return 10; }\n'
    source += "int main(int c, char** v) { registerGen(c, v, 1);"
    source += ' startTest(2); println(ten()); freopen("03", "w", stdout); println(30); }'
    files = WITHOUT_TESTS | {"files/many.cpp": source, "files/testlib.h": TESTLIB_H}
    tests = [{}, {"cmd": "many", "from_file": 2}, {"cmd": "many", "from_file": 3}]
    executable = program("executable", "files/many.cpp").replace("g++17", "g++20")
    _, problem, plan = imported(package(tmp_path, tests, (), files, executables=executable), sandbox)
    assert plan["tests"] == {
        "secret/02": {"run": "many.cpp", "file": "2"},
        "secret/03": {"run": "many.cpp", "file": "03"},
    }
    assert [case.answer.read() for case in problem.cases] == [b"2\n", b"20\n", b"60\n"]


def test_a_test_that_its_line_does_not_give_is_kept(tmp_path, sandbox):
    files = {"tests/02": "2\r\n", "tests/03": "30\n", "tests/03.a": "60\n"}
    summary, problem, plan = imported(package(tmp_path, [{}, {}, {}], (), files), sandbox)
    assert plan["tests"] == {"secret/02": "gen.py 2"}
    assert problem.cases[2].input.read() == b"30\n"
    assert any(
        each.startswith("secret/03 is kept as hand-made: the generator gen.py") for each in summary.notices
    )


def test_answers_that_the_solution_does_not_give_are_kept(tmp_path, sandbox):
    summary, problem, plan = imported(package(tmp_path, [{}, {}], (), {"tests/02.a": "5\n"}), sandbox)
    assert ("solution" in plan, problem.cases[1].answer.read()) == (False, b"5\n")
    assert "secret/02: the model solution gives another answer" in summary.notices[-1]


@pytest.mark.parametrize(("runs", "answers"), [(1, [b"2\n", b"4\n"]), (2, [b"4\n", b"8\n"])])
def test_the_answer_of_a_dialogue_is_what_the_checker_gets(tmp_path, sandbox, runs, answers):
    files, assets = WITHOUT_TESTS | {"files/talk.py": INTERACTOR}, program("interactor", "files/talk.py")
    source = package(tmp_path, [{}, {}], (), files, assets=assets, judging={"run_count": runs})
    _, problem, _ = imported(source, sandbox)
    assert [case.answer.read() for case in problem.cases] == answers
    assert graded(problem, printing({2: 0}), sandbox).verdict is Verdict.WA


VALIDATOR = """import sys
sys.exit(3 if int(input()) > (3 if sys.argv[1:] == ["--testset", "tests", "--group", "small"] else 9) else 0)
"""


def test_validators_and_their_tests_come_along(tmp_path, sandbox):
    own = set_of([{"verdict": "valid"}, {"verdict": "invalid", "group": "small"}], folder="v")
    checked = set_of([{"verdict": "wrong-answer"}, {"verdict": "ok"}, {"verdict": "ok"}], folder="c")
    files = {"files/val.py": VALIDATOR, "v/01": "1\n", "v/02": "4\r\n"}
    for name, texts in {"01": "132", "02": "122", "03": ("10", "20", "20")}.items():
        files |= {f"c/{name}{end}": f"{text}\n" for end, text in zip(("", ".o", ".a"), texts, strict=True)}
    assets = tag("validators", program("validator", "files/val.py", own))
    source = package(tmp_path, [{}, {}], (), files, assets=assets, checker_tests=checked)
    summary, problem, _ = imported(source, sandbox)
    cases = problem.materials.validation_cases
    assert [(case.input.read(), case.validator_args["*"][-1]) for case in cases.invalid_input] == [
        (b"4\n", "small")
    ]
    assert [len(cases.invalid_output), len(cases.valid_output)] == [1, 1]
    assert any("valid_output/03 is left out: val" in notice for notice in summary.notices)


@pytest.mark.parametrize(
    ("files", "error", "cause"),
    [
        ({"files/val.py": VALIDATOR}, BuildError, "small/04: the input is invalid"),
        ({"files/gen.py": "exit(1)\n"}, BuildError, "the generator gen.py failed"),
        ({"s/main.py": "exit(1)\n"}, BuildError, "the solution main.py failed"),
        ({"files/gen.hs": ""}, PackageError, "has no input.*written in haskell"),
    ],
)
def test_a_failure_leaves_nothing_behind(tmp_path, sandbox, files, error, cause):
    assets = program("validator", "files/val.py") if "files/val.py" in files else ""
    generator = program("executable", "files/gen.hs" if "files/gen.hs" in files else "files/gen.py")
    source = package(tmp_path, files=WITHOUT_TESTS | files, assets=assets, executables=generator)
    with pytest.raises(error, match=cause):
        imported(source, sandbox)
    assert [path.name for path in tmp_path.iterdir()] == ["source"]


def test_a_folder_of_tests_gets_a_plan_to_grow(tmp_path, sandbox):
    summary, problem, plan = imported(write(tmp_path / "source", pairs("1", "2", "10")), sandbox)
    assert (summary.hand_made, plan) == (3, {"version": 2})
    assert [case.answer.read() for case in problem.cases] == [b"1\n", b"2\n", b"10\n"]


def test_a_package_of_ours_keeps_its_plan_and_its_seed(tmp_path, sandbox):
    plan = "version: 2  # mine\nsolution: submissions/accepted/a.py\ntests: {secret/1: 'gen.py {seed}'}\n"
    files = {"generators/plan.yaml": plan, "generators/gen.py": ECHO, "submissions/accepted/a.py": DOUBLE}
    source = icpc(tmp_path / "source", files | pairs("data/secret/0"))
    build_package(source, sandbox, seed="private")
    summary, problem, _ = imported(source, sandbox)
    assert (summary.generated, (problem.root / "generators/plan.yaml").read_text()) == (1, plan)
    assert problem.cases[-1].input.read() == (source / "data/secret/1.in").read_bytes()
    with pytest.raises(InputError, match="copied as it is"):
        load_source(source, Overrides(time_limit=3))
    (source / "generators/plan.yaml").unlink()
    (source / "submissions/accepted/a.py").unlink()
    problem = apply_overrides(read_problem(source), Overrides(time_limit=3))
    assert import_problem(problem, tmp_path / "unplanned", sandbox).hand_made == 2


def test_what_judging_does_not_use_of_an_icpc_package_comes_along(tmp_path, sandbox):
    kept = ("generators/gen.py", "answer_validators/a.py", "README.md")
    moved = {
        "problem_statement/solution.en.tex": "solution/solution.en.tex",
        "problem_statement/table.tex": "statement/table.tex",
        "data/secret/a.b.svg": "data/secret/a-b.svg",
    }
    files = {"problem.yaml": {"keywords": "graph"}, **{name: name for name in (*kept, *moved)}}
    source = write(tmp_path / "source", files | pairs("data/secret/a.b") | {"tools/own": ""})
    (source / "tools/shared").symlink_to(tmp_path)
    summary, problem, _ = imported(source, sandbox)
    assert [(problem.root / name).read_text() for name in (*kept, *moved.values())] == [*kept, *moved]
    assert "keywords: graph" in (problem.root / "problem.yaml").read_text()
    assert any(notice.startswith("tools is left out") for notice in summary.notices)


def test_tutorials_and_spare_generators_come_along(tmp_path, sandbox):
    sections = {"tutorial.tex": "See \\t{it}: \\includegraphics{idea.png}", "idea.png": "", "map.png": ""}
    files = {f"statement-sections/russian/{name}": text for name, text in sections.items()}
    listed = tag("tutorials", tag("tutorial", language="russian", path="gone.tex"))
    listed += tag("stresses", tag("list", tag("stress")))
    executables = "".join(program("executable", f"files/{name}.py") for name in ("gen", "spare", "check"))
    source = package(
        tmp_path, [{}, {}], (), files | {"files/spare.py": ""}, problem=listed, executables=executables
    )
    summary, problem, _ = imported(source, sandbox)
    assert sorted(os.listdir(problem.root / "solution")) == ["idea.png", "solution.ru.tex"]
    assert sorted(path.name for path in problem.root.glob("generators/*.py")) == ["gen.py", "spare.py"]
    assert "the stress tests' settings are left out" in summary.notices
