import json
import subprocess
import sys

import pytest

from judge.base.errors import InputError, PackageError
from judge.formats.catalog import bundled_ids, load_problem
from judge.grading import grade
from judge.languages import load_program, make_program
from testgen.kit import write_kit
from tests.support import judge, require, testgen, write_tree
from tests.testgen.export.test_export import files_in
from tests.testlib_stand_in import TESTLIB_H

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
AS_JSON = {
    "data/sample/test_group.yaml": "output_validator_args: [json]",
    "data/sample/1.in": '{"text": "mèo 猫"}\n',
    "data/sample/1.ans": '{"text": "mèo 猫"}\n',
}


def run_starter(kit):
    with (kit / "samples/01.in").open() as sample:
        argv = [sys.executable, "-S", "starter.py"]
        return subprocess.run(
            argv, cwd=kit, stdin=sample, env=ASCII_LOCALE, capture_output=True, check=True
        ).stdout


def test_kit_holds_what_is_public_and_nothing_else(echo, tmp_path):
    assert write_kit(load_problem(echo({"attachments/tool.txt": "x"})), tmp_path / "kit") == ()
    files = files_in(tmp_path / "kit")
    assert sorted(files) == [
        "attachments/tool.txt",
        "judgebox.yaml",
        "samples/01.in",
        "samples/01.out",
        "starter.cpp",
        "starter.py",
        "statement.en.md",
        "statement.vi.md",
        "words.png",
    ]
    assert not any(b"secret" in content.lower() for content in files.values())
    assert (
        files["statement.vi.md"]
        .decode()
        .startswith("# Tiếng vọng\n\n2.5 giây, 1024 MiB\n\nIn các từ.\n\n## Dữ liệu vào mẫu 1")
    )
    assert b"$n \\le 9$" in files["statement.en.md"]


@pytest.mark.parametrize(
    ("changes", "empty", "filled"),
    [
        (
            {"data/sample/1.in": "mèo 猫\n", "data/sample/1.ans": "mèo\n猫\n"},
            "return []",
            "return lines[0].split()",
        ),
        (AS_JSON, "return {}", "return data"),
    ],
)
def test_generic_starter_once_filled_in_passes_in_any_locale(echo, tmp_path, sandbox, changes, empty, filled):
    kit = tmp_path / "kit"
    write_kit(load_problem(echo(changes)), kit)
    assert (kit / "starter.cpp").exists() == (changes is not AS_JSON)
    starter = kit / "starter.py"
    assert grade(load_problem(kit), load_program(starter), sandbox).verdict == "WA"
    starter.write_text(starter.read_text().replace(empty, filled))
    assert run_starter(kit) == (kit / "samples/01.out").read_bytes()
    write_tree(kit, {"input.txt": "a contestant's own notes"})
    assert grade(load_problem(kit), load_program(starter), sandbox).score == 100


@pytest.mark.slow
def test_generic_cpp_starter_compiles(echo, tmp_path, sandbox):
    require("g++")
    write_kit(load_problem(echo()), tmp_path / "kit")
    assert (
        grade(load_problem(tmp_path / "kit"), load_program(tmp_path / "kit/starter.cpp"), sandbox).verdict
        == "WA"
    )


def test_templates_become_the_starters(echo, tmp_path):
    templates = {
        "attachments/templates/python3/main.py": "# ours",
        "attachments/templates/java/Main.java": "// ours",
    }
    write_kit(load_problem(echo(templates)), tmp_path / "kit")
    files = files_in(tmp_path / "kit")
    assert (files["starter.py"], files["starters/java/Main.java"]) == (b"# ours", b"// ours")


def test_a_checker_program_travels_with_the_kit(echo, tmp_path, sandbox):
    validator = "import sys\nsys.exit(42 if sys.argv[4:] == ['lines'] and 'any' in sys.stdin.read() else 43)"
    (notice,) = write_kit(load_problem(echo({"output_validator/check.py": validator})), tmp_path / "kit")
    assert "gives no solution away" in notice
    kit = load_problem(tmp_path / "kit")
    programs = [make_program("a.py", source) for source in (b"print('any')", b"print('one\\ntwo')")]
    assert [grade(kit, program, sandbox).verdict for program in programs] == ["AC", "WA"]


@pytest.mark.slow
@pytest.mark.parametrize("problem_id", bundled_ids())
def test_bundled_kit_from_zip_to_verdict(tmp_path, problem_id):
    problem = load_problem(problem_id)
    assert write_kit(problem, tmp_path / "kit.zip") == ()
    kit = load_problem(tmp_path / "kit.zip")
    assert [(case.input.read(), case.checker, case.limits) for case in kit.cases] == [
        (case.input.read(), case.checker, case.limits) for case in problem.samples
    ]
    run_starter(kit.root)
    report = json.loads(judge("run", tmp_path / "kit.zip", kit.root / "starter.py", "--json").stdout)
    assert (report["problem"], report["verdict"]) == (problem_id, "WA")


def test_kit_without_samples_or_statement_says_what_to_run(tmp_path):
    problem = load_problem(write_tree(tmp_path / "p", {"1.in": "secret", "1.ans": "secret"}))
    notices = write_kit(problem, tmp_path / "kit")
    assert "no statement" in notices[0] and "no samples" in notices[1]
    files = files_in(tmp_path / "kit")
    assert sorted(files) == ["README.en.md", "judgebox.yaml", "starter.cpp", "starter.py"]
    assert not any(b"secret" in content for content in files.values())
    with pytest.raises(InputError, match=r"holds no samples.*`python3 starter.py`"):
        load_problem(tmp_path / "kit")


def test_downloads_stand_in_for_a_samples_files(echo, tmp_path):
    hidden = {"data/sample/1.in": "secret\n", "data/sample/1.ans": "secret\n"}
    shown = {"data/sample/1.in.download": "open\n", "data/sample/1.ans.download": "open\n"}
    write_kit(load_problem(echo(hidden | shown)), tmp_path / "kit")
    files = files_in(tmp_path / "kit")
    assert files["samples/01.in"] == files["samples/01.out"] == b"open\n"
    assert not any(b"secret" in content for content in files.values())


def test_warning_where_the_samples_checker_is_stricter(echo, tmp_path, sandbox):
    changes = {
        "data/secret/test_group.yaml": "output_validator_args: []",
        "submissions/accepted/one_line.py": "print(input())",
    }
    done = testgen("kit", echo(changes), "--out", tmp_path / "kit")
    assert done.returncode == 0
    assert "the samples are checked by `lines`, but secret/each/a by `tokens`" in done.stderr
    assert "the kit gives WA to accepted/one_line.py, which should pass: sample 01" in done.stderr
    assert "echo.py" not in done.stderr


@pytest.mark.parametrize(
    ("name", "empty", "filled"),
    [
        ("starter.py", "return []", "return lines"),
        pytest.param("starter.cpp", "out) {", "out) { out << in.rdbuf();", marks=pytest.mark.slow),
    ],
)
def test_generic_starter_uses_the_problems_files(tmp_path, sandbox, name, empty, filled):
    if name.endswith(".cpp"):
        require("g++")
    tests = dict.fromkeys(["samples/1.in", "samples/1.ans", "1.in", "1.ans"], "7\n")
    manifest = "{version: 1, file_io: {inputs: [SUM.INP], output: SUM.OUT}}"
    folder = write_tree(tmp_path / "p", {**tests, "judgebox.yaml": manifest, "statement.en.md": "Copy."})
    assert write_kit(load_problem(folder), tmp_path / "kit") == ()
    starter = tmp_path / "kit" / name
    starter.write_text(starter.read_text().replace(empty, filled))
    assert grade(load_problem(tmp_path / "kit"), load_program(starter), sandbox).score == 100
    statement = (tmp_path / "kit/statement.en.md").read_text()
    assert "`SUM.INP`" in statement and "`SUM.OUT`" in statement and "< samples" not in statement


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("{version: 2, more: 1}", "reads version 1 only"),
        ("{version: 1, limits: {cpu_seconds: fast}}", "cpu_seconds"),
        ("{version: 1, checker: {name: diff}}", "unknown checker 'diff'"),
        ("{version: 1, checker: {name: icpc, language: python3}}", "checker"),
        ("{version: 1, file_io: {inputs: [../x]}}", "not a plain file name"),
        ("{version: 1, groups: [{name: b, points: 1}]}", "`b` needs a folder"),
        ("{version: 1, groups: [{name: a, points: 1, requires: [a]}]}", "no earlier group"),
        ("{version: 1, groups: [{name: a, points: 1}]}", "the test 2 is in none"),
        ("{version: 1, interactor: {name: talk, language: python3}}", "conventions"),
        ("{version: 1, interactor: {name: icpc, language: python3}}", "interactor: no such file"),
        ("{version: 1, manager: {name: cms, language: python3}, passes: 2}", "judges alone"),
        ("{version: 1, passes: 2}", "needs an interactor"),
        ("{version: 1, include: {cobol: [2.in]}}", "unknown language"),
        ("{version: 1, include: {cpp: [a/../2.in]}}", "not a plain relative path"),
        ("{version: 1, grader: {main: ../a, submission: b}}", "main"),
        ("{version: 1, grader: {main: a, submission: b}}", "a file such as a.cpp in `include`"),
        ("{version: 1, languages: [cobol]}", "`languages` must have one of"),
    ],
)
def test_bad_manifest(tmp_path, manifest, cause):
    write_tree(
        tmp_path, {"judgebox.yaml": manifest, **dict.fromkeys(["a/1.in", "a/1.ans", "2.in", "2.ans"], "")}
    )
    with pytest.raises(PackageError, match=f"judgebox.yaml.*{cause}"):
        load_problem(tmp_path)


def test_manifest_gives_a_testlib_checker_no_result_file(tmp_path):
    manifest = "{version: 1, checker: {name: testlib, language: cpp, args: ['1e-6']}}"
    checker = "int main(int argc, char* argv[]) { registerTestlibCmd(argc, argv); }"
    write_tree(tmp_path, {"judgebox.yaml": manifest, "checker/a.cpp": checker, "1.in": "", "1.ans": ""})
    with pytest.raises(PackageError, match="the name of a result file"):
        load_problem(tmp_path)


def test_manifest_takes_aliases_and_tells_of_a_checker_that_is_not_used(tmp_path):
    program = "{name: icpc, language: python3}"
    manifest = f"{{version: 1, languages: [py, haskell], checker: {program}, interactor: {program}}}"
    others = dict.fromkeys(["checker/a.py", "interactor/b.py", "1.in", "1.ans"], "")
    problem = load_problem(write_tree(tmp_path, {"judgebox.yaml": manifest, **others}))
    assert problem.languages == ("python3", "haskell")
    assert problem.notices == (
        "judgebox.yaml: the checker is not used, as the interactor lacks `checked: true`",
    )


@pytest.mark.slow
def test_testlib_checker_needs_no_header_of_the_contestants(echo, tmp_path, sandbox):
    require("g++")
    checker = """#include <testlib.h>
int main(int argc, char* argv[]) {
    registerTestlibCmd(argc, argv);
    quitf(ouf.readToken() == ans.readToken() ? _ok : _wa, "compared");
}
"""
    no_arguments = dict.fromkeys(["data/sample/test_group.yaml", "data/secret/test_group.yaml"])
    package = echo({"output_validator/check.cpp": checker, **no_arguments})
    setter = write_tree(tmp_path / "setter", {"judgebox/testlib.h": TESTLIB_H})
    kit = tmp_path / "kit"
    assert testgen("kit", package, "--out", kit, env={"XDG_CONFIG_HOME": str(setter)}).returncode == 0
    assert (kit / "checker/testlib.h").read_text() == TESTLIB_H
    programs = [make_program("a.py", source) for source in (b"print('one')", b"print('two')")]
    assert [grade(load_problem(kit), program, sandbox).verdict for program in programs] == ["AC", "WA"]
