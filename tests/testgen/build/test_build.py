import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from judge.base.errors import InputError, PackageError
from judge.checkers.validators import ValidatorRunner
from testgen import generators, programs, setter_programs
from testgen.build import build_package, checks
from testgen.errors import BuildError
from testgen.plan import derive_seed
from tests.support import require, testgen, write_tree
from tests.testgen.sum_package import FILES, PLAN, contents, with_plan, write_package


@pytest.fixture
def package(tmp_path, sandbox):
    build_package(write_package(tmp_path / "sum"), sandbox)
    return tmp_path / "sum"


def test_answers_come_from_the_solution_and_are_cross_checked(tmp_path, sandbox):
    more = """\
  secret/c: {input: "7", naive: false, description: "Một: 1"}
  invalid_input/x: {input: x}
  valid_output/spaced: {input: "1 1", output: " 2"}
"""
    build = build_package(write_package(tmp_path, with_plan(more)), sandbox, jobs=2, fresh=True)
    data = contents(tmp_path / "data")
    assert len(data["secret/b.in"].split()) == 9
    assert int(data["secret/b.ans"]) == sum(map(int, data["secret/b.in"].split()))
    assert data["secret/c.yaml"].decode() == "description: 'Một: 1'\n"
    assert [data[f"valid_output/spaced.{end}"] for end in ("in", "ans", "out")] == [b"1 1\n", b"2\n", b" 2\n"]
    assert "invalid_input/x.ans" not in data
    assert [test.naive for test in build.tests] == ["agrees"] * 3 + ["not run", "agrees"]


@pytest.mark.slow
def test_the_seed_decides_the_bytes(package, tmp_path, sandbox):
    for name, seed in [("same", None), ("private", "a phrase"), ("again", "a phrase")]:
        build_package(package, sandbox, seed=seed, out=tmp_path / name, fresh=True, jobs=2)
    assert contents(tmp_path / "same") == contents(package)
    assert contents(tmp_path / "private") == contents(tmp_path / "again")
    assert contents(tmp_path / "private/data/secret") != contents(package / "data/secret")
    assert "--seed a phrase" in build_package(tmp_path / "private", sandbox).notices[0]


@pytest.mark.slow
def test_a_naive_solution_that_cannot_finish_changes_no_byte(package, sandbox):
    write_tree(package, {"generators/naive.py": "while True: pass", **with_plan("naive_seconds: 0.1")})
    build = build_package(package, sandbox, jobs=2)
    assert {test.naive for test in build.tests} == {"cannot finish"}
    assert not build.changes.written


@pytest.mark.slow
def test_a_rebuild_runs_only_what_changed(package, sandbox, monkeypatch):
    runs = []
    watched = [
        (generators, "run_generator"),
        (ValidatorRunner, "complaint"),
        (setter_programs, "run_solution"),
    ]
    for module, name in [*watched, (checks, "judge_case")]:
        real = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *args, n=name, real=real, **keys: runs.append(n) or real(*args, **keys)
        )

    def rebuild(changes):
        runs.clear()
        build_package(write_tree(package, changes), sandbox)
        return sorted(runs)

    unique = f"# {os.urandom(8).hex()}\n"  # the cache outlives the test
    number = int.from_bytes(os.urandom(7))
    assert rebuild({"generators/unrelated.py": unique}) == []
    assert rebuild(with_plan(f"  secret/c: {{input: '{number}'}}")) == [
        "complaint",
        "judge_case",
        "run_solution",
    ]
    for name, expected in [
        ("generators/gen.py", ["run_generator"] * 2),
        ("generators/naive.py", ["judge_case"] * 4),
        ("input_validators/check.py", ["complaint"] * 4),
        ("submissions/accepted/fast.py", ["judge_case"] + ["run_solution"] * 3),
    ]:
        assert rebuild({name: FILES[name] + unique}) == expected
    (package / "data/secret/a.ans").unlink()
    assert rebuild({}) == ["run_solution"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"generators/gen.py": "1 / 0"}, "(?s)secret/a: the generator gen.py failed.*ZeroDivisionError"),
        ({"generators/gen.py": "print('x')"}, "(?s)secret/a: the input is invalid.*not numbers"),
        ({"generators/gen.py": "print(1, end='')"}, "secret/a: the input is invalid"),
        ({"generators/naive.py": "print(3)"}, "secret/a: the naive solution naive.py disagrees"),
        ({"generators/naive.py": "exit(9)"}, "the naive solution naive.py failed"),
        ({"submissions/accepted/fast.py": "print(4)"}, "sample/1: the solution .*fast.py disagrees"),
        ({"submissions/accepted/fast.py": "assert input() == '1 2'\nprint(3)"}, "secret/a: the solution"),
        ({"generators/s.json": "{}", **with_plan("input_schema: generators/s.json")}, "invalid: not JSON"),
        ({"data/secret/mine.in": "x\n"}, "secret/mine: the input is invalid"),
    ],
)
def test_a_failed_build_changes_nothing(package, sandbox, changes, message):
    before = contents(write_tree(package, changes))
    with pytest.raises(BuildError, match=message):
        build_package(package, sandbox, seed="other")
    assert contents(package) == before


def test_each_test_is_validated_with_its_own_arguments(package, sandbox):
    validator = "import sys\nsys.exit(42 if len(input().split()) <= int(sys.argv[1]) else 'too long')"
    limit = "input_validator_args: ['3']\n"
    groups = {f"data/{name}/test_group.yaml": limit for name in ("sample", "secret")}
    with pytest.raises(BuildError, match=r"(?s)secret/b: .*too long"):
        build_package(write_tree(package, {"input_validators/check.py": validator, **groups}), sandbox)


def test_errors_name_the_users_file_and_not_the_draft(package, sandbox):
    with pytest.raises(PackageError, match=f"{package}/data/secret/test_group.yaml"):
        build_package(write_tree(package, {"data/secret/test_group.yaml": "colour: red"}), sandbox)


@pytest.mark.slow
@pytest.mark.parametrize("failing", [1, 2, 5, 10])
def test_an_error_among_the_last_renames_is_undone(package, sandbox, monkeypatch, failing):
    before, rename, count = contents(package), Path.rename, iter(range(1, 999))

    def full_disk(path, target):
        if path.is_relative_to(package) and next(count) == failing:
            raise OSError(28, "No space left on device")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", full_disk)
    with pytest.raises(OSError, match="No space"):
        build_package(package, sandbox, seed="other")
    assert contents(package) == before


@pytest.mark.slow
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_build_changes_nothing(package, sandbox, number, status):
    slow = {"generators/slow.py": "import time\ntime.sleep(50)", **with_plan("  secret/c: slow.py")}
    before = contents(write_tree(package, slow))
    command = [sys.executable, "-m", "testgen", "build", package, "--seed", "9", "-j", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("inputs 3/4" in line for line in process.stderr)
        process.send_signal(number)
        assert process.wait(30) == status
    assert contents(package) == before
    assert not build_package(write_tree(package, with_plan("")), sandbox).changes.written


@pytest.mark.slow
def test_hand_made_files_are_never_lost(package, sandbox):
    mine = {"data/secret/mine.in": "4 5\n", "data/secret/my notes.in": "!", "data/secret/a.ans": "edited\n"}
    plan = {"generators/plan.yaml": PLAN.replace("secret/b", "secret/c")}
    changes = build_package(write_tree(package, mine | plan), sandbox).changes
    assert changes.removed == ("data/secret/b.ans", "data/secret/b.in")
    assert changes.kept == ("data/secret/a.ans",)
    assert (package / "data/secret/mine.ans").read_text() == "9\n"
    assert [path.name for path in package.glob("data/secret/my *")] == ["my notes.in"]

    build_package(
        write_tree(package, {"data/secret/a.ans": "again\n", "data/secret/mine.in": "6\n"}), sandbox
    )
    assert sorted(contents(package / ".replaced").values()) == [b"again\n", b"edited\n"]
    assert (package / "data/secret/mine.ans").read_text() == "6\n"


def test_an_edited_input_that_leaves_the_plan_becomes_hand_made(package, sandbox):
    plan = PLAN.replace("  secret/b: gen.py n=9\n", "")
    build_package(write_tree(package, {"data/secret/b.in": "8 8\n", "generators/plan.yaml": plan}), sandbox)
    assert (package / "data/secret/b.ans").read_text() == "16\n"


@pytest.mark.slow
def test_links_follow_the_new_data_but_never_lead_outside(package, tmp_path, sandbox):
    (package / "data/secret/same.in").symlink_to("a.in")
    for end in ("in", "ans"):
        (package / f"data/secret/0.{end}").symlink_to(f"b.{end}")
    build_package(package, sandbox, seed="2", out=tmp_path / "out")
    assert (tmp_path / "out/data/secret/same.ans").read_text() == (
        tmp_path / "out/data/secret/a.ans"
    ).read_text()

    (package / "data/sample").rename(tmp_path / "elsewhere")
    (package / "data/sample").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(PackageError, match="leads outside"):
        build_package(package, sandbox)


def test_a_record_cannot_claim_files_outside(package, sandbox):
    write_tree(package, {"generators/built.json": '{"version": 1, "seed": null, "files": {"../x": "0"}}'})
    with pytest.raises(PackageError, match=r"built\.json.*delete the file"):
        build_package(package, sandbox)


@pytest.mark.slow
def test_out_is_a_whole_writable_package_that_follows_its_source(package, tmp_path, sandbox):
    write_tree(package, {"attachments/old.txt": "old", "generators/__pycache__/gen.pyc": ""})
    for path in package.rglob("*.*"):
        path.chmod(0o444)
    before, out = contents(package), tmp_path / "deep/out"
    build_package(package, sandbox, seed="2", out=out)
    assert contents(package) == before
    assert set(before) - set(contents(out)) == {"generators/__pycache__/gen.pyc"}
    assert (out / "problem.yaml").stat().st_mode & 0o200

    (package / "attachments/old.txt").unlink()
    build_package(package, sandbox, out=write_tree(out, {"mine.txt": "mine"}))
    assert set(contents(out)) - set(contents(package)) == {"mine.txt"}


def test_out_refuses_other_folders(package, tmp_path, sandbox):
    other = write_package(tmp_path / "other", {"problem.yaml": "name: Other\n"})
    for out in (other, tmp_path, package / "inside", package / "problem.yaml", other / "problem.yaml"):
        with pytest.raises(InputError, match="--out"):
            build_package(package, sandbox, out=out)


@pytest.mark.slow
def test_a_zip_is_built_only_with_out(package, tmp_path):
    archive = shutil.make_archive(tmp_path / "sum", "zip", tmp_path, "sum")
    refused = testgen("build", archive)
    assert (refused.returncode, "--out" in refused.stderr) == (2, True)
    assert testgen("build", archive, "--out", tmp_path / "out").returncode == 0
    assert contents(tmp_path / "out") == contents(package)


@pytest.mark.slow
def test_generators_see_their_modules_libraries_and_files(tmp_path, sandbox, monkeypatch):
    monkeypatch.syspath_prepend(
        write_tree(tmp_path / "site", {"shelf/__init__.py": "", "shelf/k.py": "K = 7"})
    )
    files = {
        "generators/random.py": "import helper\nfrom testgen.toolkit import Random\nprint(*helper.both)",
        "generators/folder/__main__.py": "from helper import both\nprint(*both, 1)",
        "generators/helper.py": "from pathlib import Path\nfrom shelf.k import K\n"
        "both = K, Path(__file__).with_name('eight.txt').read_text()",
        "generators/eight.txt": "8",
        **with_plan("  secret/c: random.py\n  secret/d: folder\nlibraries: [shelf]"),
    }
    package = write_package(tmp_path / "sum", files)
    build_package(package, sandbox)
    assert [(package / f"data/secret/{name}.in").read_text() for name in "cd"] == ["7 8\n", "7 8 1\n"]
    assert set(programs.load_own_program(package / "generators/naive.py").files) == {"naive.py"}


@pytest.mark.slow
def test_generators_and_solutions_may_be_compiled(tmp_path, sandbox):
    require("gcc")
    files = {
        "generators/one.h": "#define ONE 1\n",
        "generators/gen.c": '#include <stdio.h>\n#include <stdlib.h>\n#include "one.h"\n'
        'int main(int n, char **v) { printf("%s %s %d\\n", v[1], getenv("TESTGEN_SEED"), ONE); }',
        "generators/sum.c": "#include <stdio.h>\n"
        'int main() { long s = 0, x; while (scanf("%ld", &x) == 1) s += x; printf("%ld\\n", s); }',
        "generators/plan.yaml": "version: 1\nsolution: submissions/accepted/sum.c\n"
        "copies: {submissions/accepted/sum.c: generators/sum.c}\ntests: {secret/c: 'gen.c {seed}'}",
    }
    build_package(write_package(tmp_path, files), sandbox)
    seed = derive_seed("0", "secret/c")
    assert contents(tmp_path / "data/secret") == {
        "c.in": f"{seed} {seed} 1\n".encode(),
        "c.ans": f"{2 * seed + 1}\n".encode(),
    }


@pytest.mark.slow
def test_an_interactive_problem_has_empty_answers_and_a_solution_that_passes(tmp_path, sandbox):
    files = {
        "problem.yaml": FILES["problem.yaml"].replace("scoring", "interactive"),
        "output_validator/talk.py": "import sys\nline = open(sys.argv[1]).read()\n"
        "print(line, end='', flush=True)\n"
        "sys.exit(42 if int(input()) == sum(map(int, line.split())) else 43)",
    }
    build_package(write_package(tmp_path, files), sandbox)
    assert (tmp_path / "data/secret/a.ans").read_bytes() == b""
    with pytest.raises(BuildError, match="secret/a: the solution"):
        build_package(write_tree(tmp_path, {"submissions/accepted/fast.py": "input()\nprint(3)"}), sandbox)


def test_a_solution_that_prints_nothing_gets_a_notice(tmp_path, sandbox):
    plan = "version: 1\nsolution: submissions/accepted/fast.py\ntests:\n  secret/a: {input: 1 2}\n"
    files = {
        "generators/plan.yaml": plan,
        "submissions/accepted/fast.py": "print(3, file=open('sum.out', 'w'))",
    }
    (notice,) = build_package(write_package(tmp_path, files), sandbox).notices
    assert "every answer is empty" in notice
