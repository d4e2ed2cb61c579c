"""Tests in several groups, counts, generators that write files, constants, and plans without a solution."""

import os
import shutil

import pytest

from judge import Verdict, open_problem
from judge.base.errors import PackageError
from testgen import generators, setter_programs
from testgen.build import build_package, checks, stale_files
from testgen.errors import BuildError
from testgen.plan import read_plan
from testgen.verify import verify_package
from testgen.verify.data import check_duplicates
from tests.judge.formats.packages import graded
from tests.support import require, write_tree
from tests.testgen.sum_package import FILES, PLAN, contents, with_plan, write_package

PLAN_FILE = "generators/plan.yaml"
ECHO = {"generators/echo.py": "import sys\nprint(*sys.argv[1:])\n"}
GROUPS = {
    PLAN_FILE: """\
version: 1
solution: submissions/accepted/fast.py
naive: generators/naive.py
tests:
  sample/1: {input: "1 2"}
  secret/a/long: {run: gen.py n=500, description: Long, input_validator_args: ["500"]}
  secret/b/1: {input: "4 5"}
include:
  secret/c: [secret/b]
  secret/b: [secret/a]
  secret/a: [sample/1]
""",
    "data/secret/a/hand.in": "7 8\n",
    "data/secret/a/hand.files/note": "x\n",
    "data/secret/a/test_group.yaml": "max_score: 20\n",
    "data/secret/b/test_group.yaml": "max_score: 30\n",
    "data/secret/c/test_group.yaml": "max_score: 50\n",
    "input_validators/check.py": "import sys\n"
    "sys.exit(42 if len(input().split()) <= int([*sys.argv, 999][1]) else 'too many')\n",
}
STAMP = "import os\nprint(os.urandom(8).hex())\n"


@pytest.fixture
def runs(monkeypatch):
    """The names of the functions that ran a program, in order."""
    calls = []

    def watch(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args, **keys: calls.append(name) or real(*args, **keys))

    watch(generators, "run_generator")
    watch(setter_programs, "run_solution")
    watch(checks, "judge_case")
    return calls


def test_an_included_test_is_made_once_and_copied(tmp_path, sandbox, runs):
    build = build_package(write_package(tmp_path, GROUPS), sandbox, fresh=True)
    assert [test.name.removeprefix("secret/") for test in build.tests] == [
        *("sample/1", "a/1", "a/hand", "a/long"),
        *("b/1", "b/hand", "b/long", "b/sample/1"),
        *("c/1", "c/hand", "c/long", "c/sample/1"),
    ]
    assert [runs.count(name) for name in ("run_generator", "run_solution", "judge_case")] == [1, 4, 4]
    data = contents(tmp_path / "data/secret")
    assert [data[f"c/{name}.ans"] for name in ("1", "hand", "sample/1")] == [b"9\n", b"15\n", b"3\n"]
    assert (data["c/long.yaml"], data["c/hand.files/note"]) == (b"description: Long\n", b"x\n")
    assert not build_package(tmp_path, sandbox).changes.written


def test_an_included_test_is_still_one_test_in_a_zip_of_a_copy(tmp_path, sandbox):
    build_package(write_package(tmp_path / "sum", GROUPS), sandbox, out=tmp_path / "out")
    problem = open_problem(shutil.make_archive(tmp_path / "sum", "zip", tmp_path / "out"), sandbox)
    assert not list(check_duplicates(problem))
    assert len({case.details for case in graded(problem, STAMP, sandbox).cases} - {()}) == 4
    assert graded(problem, FILES["submissions/accepted/fast.py"], sandbox).score == 100


def test_each_group_validates_an_included_test(tmp_path, sandbox):
    strict = {"data/secret/c/test_group.yaml": "max_score: 50\ninput_validator_args: ['499']\n"}
    with pytest.raises(BuildError, match=r"secret/c/long: the input is invalid: .*too many"):
        build_package(write_package(tmp_path, GROUPS | strict), sandbox)


def test_a_group_that_runs_an_included_test_in_another_way_checks_its_answer(tmp_path, sandbox):
    changes = {
        "data/secret/c/test_group.yaml": "max_score: 50\nargs: ['999']\n",
        "submissions/accepted/fast.py": "import sys\nprint(sum(map(int, input().split() + sys.argv[1:])))\n",
    }
    with pytest.raises(BuildError, match=r"secret/c/1: the solution fast\.py disagrees"):
        build_package(write_package(tmp_path, GROUPS | changes), sandbox)


def test_copies_are_mended_and_removed_like_other_built_files(tmp_path, sandbox):
    build_package(write_package(tmp_path, GROUPS), sandbox)
    built = contents(tmp_path / "data")
    write_tree(tmp_path, {"data/secret/b/hand.in": "1 1\n"})
    assert stale_files(tmp_path, sandbox).written == ("data/secret/b/hand.in",)
    assert build_package(tmp_path, sandbox).changes.kept == ("data/secret/b/hand.in",)
    (tmp_path / "generators/built.json").rename(tmp_path / "lost.json")
    build_package(tmp_path, sandbox)
    assert contents(tmp_path / "data") == built
    write_tree(tmp_path, {PLAN_FILE: GROUPS[PLAN_FILE].replace("  secret/a: [sample/1]\n", "")})
    assert "data/secret/c/sample/1.ans" in build_package(tmp_path, sandbox).changes.removed


def test_including_what_is_not_there_is_an_error(tmp_path, sandbox):
    with pytest.raises(PackageError, match=r"plan\.yaml: include: sample: there is no test secret/z"):
        build_package(write_package(tmp_path, with_plan("include: {sample: [secret/z]}")), sandbox)


@pytest.mark.parametrize("content", ["1 2\n", "1 " * 999 + "1\n"], ids=["held", "large"])
@pytest.mark.parametrize("link", ["a", "c"])
def test_a_link_to_a_test_in_another_group_is_no_duplicate(tmp_path, sandbox, content, link):
    files = {f"data/secret/{group}/test_group.yaml": "max_score: 50\n" for group in ("b", link)}
    write_package(tmp_path, files | {"data/secret/b/1.in": content, "data/secret/b/1.ans": "3\n"})
    for kind in ("in", "ans"):
        (tmp_path / f"data/secret/{link}/2.{kind}").symlink_to(f"../b/1.{kind}")
    assert not list(check_duplicates(open_problem(tmp_path, sandbox)))
    write_tree(tmp_path, {f"data/secret/{link}/3.in": content, f"data/secret/{link}/3.ans": "3\n"})
    assert len(list(check_duplicates(open_problem(tmp_path, sandbox)))) == 1


def test_a_plan_without_a_solution_keeps_hand_made_answers(tmp_path, sandbox):
    files = {
        PLAN_FILE: "version: 1\ntests: {secret/2: echo.py 2 2}\ninclude: {sample: [secret/1]}\n",
        "data/secret/1.in": "1 2\n",
        "data/secret/1.ans": "3\n",
    }
    with pytest.raises(BuildError, match=r"secret/2: there is no answer, and the plan has no `solution`"):
        build_package(write_package(tmp_path, files | ECHO), sandbox)
    write_tree(tmp_path, {"data/secret/2.ans": "4\n"})
    assert not build_package(tmp_path, sandbox).changes.kept
    assert contents(tmp_path / "data/sample") == {"1.in": b"1 2\n", "1.ans": b"3\n"}
    assert verify_package(tmp_path, sandbox).trials[0].report.verdict is Verdict.AC


def test_a_plan_needs_no_tests(tmp_path, sandbox):
    files = {PLAN_FILE: PLAN.partition("tests:")[0], "data/secret/1.in": "1 2\n"}
    build_package(write_package(tmp_path, files), sandbox)
    assert contents(tmp_path / "data")["secret/1.ans"] == b"3\n"


def test_a_generator_that_writes_files_runs_once(tmp_path, sandbox, runs):
    writer = "import sys\nfor n in '123':\n    print(n, sys.argv[1], file=open(n, 'w'))\n"
    more = """\
  secret/c: {run: "many.py {seed}", file: 3}
  secret/d: {run: "many.py {seed}", file: "{number}", count: 2}
"""
    build_package(write_package(tmp_path, {"generators/many.py": writer}), sandbox)
    runs.clear()
    build_package(write_package(tmp_path, with_plan(more)), sandbox, jobs=2)
    data = contents(tmp_path / "data/secret")
    numbers, seeds = zip(*(data[f"{name}.in"].split() for name in ("d-001", "d-002", "c")), strict=True)
    assert (numbers, len(set(seeds)), runs.count("run_generator")) == ((b"1", b"2", b"3"), 1, 1)
    write_tree(tmp_path, with_plan(more.replace("count: 2", "count: 4")))
    with pytest.raises(BuildError, match="wrote no file `4`; it wrote 1, 2, 3"):
        build_package(tmp_path, sandbox)


def test_a_run_that_writes_too_many_large_files_is_told_the_limit(tmp_path, sandbox):
    writer = {"generators/many.py": "for n in range(65):\n    open(str(n), 'w').truncate(2 << 20)\n"}
    with pytest.raises(BuildError, match="one run may write 64 files of over 1 MiB"):
        build_package(
            write_package(tmp_path, writer | with_plan("  secret/c: {run: many.py, file: 3}")), sandbox
        )


def test_raising_a_count_changes_no_earlier_test(tmp_path, sandbox):
    line = '  secret/r: {run: "echo.py {number} {seed}", count: %d, naive: false}\n'
    build_package(write_package(tmp_path, ECHO | with_plan(line % 2)), sandbox)
    changes = build_package(write_package(tmp_path, with_plan(line % 3)), sandbox).changes
    assert changes.written == ("data/secret/r-003.ans", "data/secret/r-003.in", "generators/built.json")
    inputs = [(tmp_path / f"data/secret/r-00{n}.in").read_text().split() for n in "123"]
    assert [number for number, _ in inputs] == ["1", "2", "3"]
    assert len({seed for _, seed in inputs}) == 3


def test_a_count_of_one_input_is_refused(tmp_path, sandbox):
    with pytest.raises(BuildError, match=r"secret/r: all 3 tests have the same input; .*\{seed\}"):
        build_package(
            write_package(tmp_path, ECHO | with_plan("  secret/r: {run: echo.py 1, count: 3}")), sandbox
        )


def with_constants(more, version=2, n=5):
    return ECHO | {
        "problem.yaml": FILES["problem.yaml"] + f"constants: {{n: {n}, m: {{value: 7, half: 3}}}}\n",
        PLAN_FILE: PLAN.replace("version: 1", f"version: {version}") + more,
    }


def test_changing_a_constant_rebuilds_what_uses_it(tmp_path, sandbox, runs):
    more = (
        "  secret/c: echo.py {{n}}\n  secret/d: echo.py {{m}} 1{{m.half}}\nstress: ['echo.py {{n}} {seed}']"
    )
    build_package(write_package(tmp_path, with_constants(more)), sandbox)
    runs.clear()
    number = int.from_bytes(os.urandom(7))  # the cache outlives the test
    build_package(write_package(tmp_path, with_constants(more, n=number)), sandbox)
    assert runs == ["run_generator", "run_solution", "judge_case"]
    assert [contents(tmp_path)[f"data/secret/{name}.in"] for name in "cd"] == [b"%d\n" % number, b"7 13\n"]
    assert read_plan(tmp_path).stress[0].args == (str(number), "{seed}")


@pytest.mark.parametrize("more", ["  secret/c: echo.py {{k}}", "stress: ['echo.py {{n.half}}']"])
def test_an_unknown_constant_is_an_error(tmp_path, more):
    with pytest.raises(PackageError, match=r"plan\.yaml: .*\}\} is not one of the `constants`"):
        read_plan(write_package(tmp_path, with_constants(more)))


@pytest.mark.parametrize(
    ("word", "message"), [("{{ n }}", "without blanks"), ("{number}", "needs a `count`")]
)
def test_a_placeholder_that_would_stay_unfilled_is_an_error(tmp_path, word, message):
    with pytest.raises(PackageError, match=message):
        read_plan(write_package(tmp_path, with_constants(f"  secret/c: echo.py {word}")))


def test_version_1_passes_braces_as_they_are_and_says_so(tmp_path):
    plan = read_plan(write_package(tmp_path, with_constants("  secret/c: echo.py {{n}} {number}", version=1)))
    assert plan.tests[-1].source.args == ("{{n}}", "{number}")
    assert "`version: 2` fills in constants" in plan.notices[0]


@pytest.mark.slow
def test_the_plan_gives_a_generator_its_language(tmp_path, sandbox):
    require("g++")
    source = {
        "generators/year.cpp": '#include <cstdio>\nint main() { printf("%ld\\n", __cplusplus / 100); }\n'
    }
    plan = with_plan("  secret/c: year.cpp\nlanguages: {year.cpp: cpp20}")
    build_package(write_package(tmp_path, source | plan), sandbox)
    assert contents(tmp_path / "data")["secret/c.in"] == b"2020\n"


def test_a_test_may_have_a_fixed_seed_or_be_a_file(tmp_path, sandbox):
    more = "  secret/c: {run: 'echo.py {seed}', seed: 7}\n  secret/d: {copy: generators/d.in}\n"
    root = write_package(tmp_path, {**ECHO, **with_plan(more), "generators/d.in": "4 4\n"})
    build_package(root, sandbox, seed="private")
    assert [(root / f"data/secret/{name}").read_text() for name in ("c.in", "d.ans")] == ["7\n", "8\n"]
    write_tree(root, {"generators/d.in": "4 5\n"})
    assert stale_files(root, sandbox).written == ("data/secret/d.ans", "data/secret/d.in")


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{copy: generators/none.in}", "is not a file under generators/"),
        ("{copy: problem.yaml}", "is not a file under generators/"),
        ("{copy: generators/../problem.yaml}", "must be a relative path"),
        ("{copy: generators/gen.py, input: x}", "give either"),
        ("{copy: generators/gen.py, seed: 1}", "go with `run`, not with `copy`"),
        ("{run: gen.py, seed: 1, count: 2}", "cannot share one `seed`"),
        ("{run: gen.py, seed: -1}", "less than the minimum"),
    ],
)
def test_a_wrong_copy_or_seed_is_refused(tmp_path, entry, cause):
    with pytest.raises(PackageError, match=cause):
        read_plan(write_package(tmp_path, with_plan(f"  secret/c: {entry}\n")))
