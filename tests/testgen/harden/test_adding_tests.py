"""Placing new tests, what that does to points, and writing them into a package."""

import shutil
from dataclasses import replace

import pytest

from judge import Overrides, open_problem
from judge.authoring import read_problem
from judge.base.blob import Blob
from judge.base.console import no_progress
from judge.base.errors import InputError
from testgen.build import build_package, stale_files
from testgen.build.record import read_record
from testgen.errors import BuildError
from testgen.example_runs import ExampleRuns
from testgen.harden.adding.applying import apply, check_writable, prepare
from testgen.harden.adding.placing import Placer
from testgen.new_test import GeneratorRun, NewTest
from testgen.plan import PLAN_FILE, GeneratorLine, plan_of
from testgen.programs import load_own_program
from testgen.setter_programs import SetterPrograms
from tests.support import write_tree
from tests.testgen.sum_package import contents, write_package

PLAN = """\
version: 2
solution: submissions/accepted/fast.py
tests:
  secret/a/1: {input: "10 20 30"}  # small

  secret/b/1: gen.py n=400
"""
VALIDATOR = "input_validators/check.py"
A, B = "data/secret/a/test_group.yaml", "data/secret/b/test_group.yaml"
GROUPS = {
    PLAN_FILE: PLAN,
    A: "max_score: 20\ninput_validator_args: ['3']\n",
    B: "max_score: 80\n",
    VALIDATOR: "import sys\nsys.exit(42 if len(input().split()) <= int([*sys.argv, 999][1]) else 'many')\n",
}
HAND_MADE = {
    PLAN_FILE: None,
    **{f"data/secret/a/1.{end}": "1\n" for end in ("in", "ans")},
    **{f"data/secret/b/1.{end}": "20000\n" for end in ("in", "ans")},
}
LEGACY = {
    **HAND_MADE,
    A: None,
    B: None,
    "problem.yaml": "name: Sum\ntype: scoring\n",
    ".timelimit": "3\n",
}
SUM = "score_aggregation: sum\n"
LONG = "7 " * 600 + "7\n"


@pytest.fixture
def package(tmp_path, sandbox):
    def make(changes=(), seed=None):
        root = write_package(tmp_path / "sum", {**GROUPS, **dict(changes)})
        if (root / PLAN_FILE).exists():
            build_package(root, sandbox, seed=seed)
        return opened(root, sandbox)

    return make


def opened(root, sandbox, overrides=None):
    problem = open_problem(root, sandbox, overrides or Overrides())
    return SetterPrograms(problem, sandbox, plan_of(problem))


def place(programs, test):
    return Placer(ExampleRuns(programs)).places(test)


def closed_groups(programs):
    return Placer(ExampleRuns(programs)).closed_groups()


def places(programs, text, **more):
    return list(place(programs, NewTest(programs.case_for(Blob(text.encode())), **more)))


def groups(programs, text):
    return [each.name.split("/")[1] for each in places(programs, text)]


def harden(programs, *texts, out=None):
    change = prepare(programs, [places(programs, text)[0] for text in texts])
    apply(change, programs.sandbox, out=out)
    return change


def test_a_test_goes_to_the_groups_whose_validator_accepts_it(package, sandbox):
    programs = package(
        {B: "max_score: 80\noutput_validator_args: [case_sensitive]\njudgebox: {time_limit: 4}\n"}
    )
    first, second = places(opened(programs.problem.root, sandbox, Overrides(time_scale=2)), "1 2\r\n")
    assert (first.name, second.name) == ("secret/a/hardened-f251ddc1", "secret/b/hardened-f251ddc1")
    assert (first.case.input.read(), first.case.answer.read(), first.notices) == (b"1 2\n", b"3\n", ())
    assert (first.case.limits.cpu_seconds, second.case.limits.cpu_seconds) == (4, 8)
    assert second.case.checker == programs.problem.cases[-1].checker != first.case.checker
    assert groups(programs, "1 2 3 4\n") == ["b"]
    (repeat,) = places(programs, "10 20 30\n")
    assert repeat.name.startswith("secret/b/") and "same input as secret/a/1" in repeat.notices[0]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("max_score: 0\n", "max_score: 100\n", ["b"]),
        ("max_score: 0\n", "max_score: 100\nrequire_pass: [secret/a]\n", ["a", "b"]),
        ("max_score: 20\njudgebox: {score_aggregation: max}\n", "max_score: 80\n", ["b"]),
    ],
)
def test_a_group_in_which_a_failure_costs_nothing_is_passed_over(package, a, b, expected):
    assert groups(package({A: a + "input_validator_args: ['3']\n", B: b}), "1 1\n") == expected


@pytest.mark.parametrize(
    "changes", [{VALIDATOR: None}, {A: "max_score: 20\ninput_validator_args: ['999']\n"}]
)
def test_a_group_that_no_validator_limits_takes_only_what_its_tests_reach(package, changes):
    partial = "words = input().split()\nprint(sum(map(int, words)) if len(words) == 3 else 0)\n"
    programs = package({**changes, "submissions/wrong_answer/three.py": partial})
    small, wide = places(programs, "1 2 3\n")
    assert "no validator tells secret/a from secret/b" in small.notices[0]
    assert "secret/b is taken to have the widest limits" in wide.notices[0]
    for text in ("10 20 030\n", "1 2 31\n", "11 2 3\n", "1 -2 3\n", "1 2\n"):
        assert groups(programs, text) == ["b"]


def test_the_widest_group_need_not_be_the_last(package):
    swapped = PLAN.replace("/a/", "/c/")
    programs = package(
        {PLAN_FILE: swapped, VALIDATOR: None, A: None, A.replace("/a/", "/c/"): "max_score: 20\n"}
    )
    assert groups(programs, LONG) == ["b"]
    write_tree(programs.problem.root, {PLAN_FILE: swapped + "stress_like: secret/c/1\n"})
    (stated,) = places(opened(programs.problem.root, programs.sandbox), "7 " * 999 + "7\n")
    assert (stated.name[:9], stated.notices) == ("secret/c/", ())


def test_a_rule_of_the_large_group_does_not_make_the_small_one_wide(package):
    odd = "import sys\nsys.exit(42 if len(sys.argv) == 1 or len(input().split()) % 2 == 0 else 'odd')\n"
    programs = package(
        {VALIDATOR: odd, A: "max_score: 20\n", B: "max_score: 80\ninput_validator_args: [even]\n"}
    )
    assert groups(programs, "7 " + LONG) == ["b"]


def test_a_group_with_limits_of_its_own_is_trusted_though_a_special_case_has_larger_tests(sandbox):
    programs = opened("csp202406c", sandbox)
    first = next(place(programs, NewTest(programs.case_for(Blob(b"2 10\nwws 1\nwwwssw 1\n")))))
    assert (first.name, first.notices) == ("secret/group2/hardened-b8ef304d", ())


def test_an_included_test_must_be_valid_and_counts_in_each_group(package):
    plan = PLAN.replace("gen.py n=400", '{input: "5"}').replace("10 20 30", "1 2")
    programs = package(
        {
            PLAN_FILE: plan + "include: {secret/b: [secret/a]}\n",
            B: f"max_score: 80\n{SUM}input_validator_args: ['2']\n",
        }
    )
    assert groups(programs, "1 1 1\n") == []
    change = prepare(programs, places(programs, "1 1\n"))  # in both groups
    apply(change, programs.sandbox)
    assert [name[:17] for name in change.added] == ["secret/a/hardened", "secret/b/hardened"]
    assert change.reweighed == ("secret/b: 2 tests of 40 points become 3 of 26.67",)


def test_a_test_takes_arguments_where_all_of_its_group_have_their_own(package):
    plan = PLAN.replace('30"}', '30", input_validator_args: ["3"]}').replace("a/1", "a/small")
    programs = package({PLAN_FILE: plan, A: "max_score: 20\n"})
    assert groups(programs, "1 2 3 4\n") == ["b"]
    harden(programs, "1 2\n")
    cases = read_problem(programs.problem.root).cases
    assert (cases[1].name, cases[1].validator_args) == ("secret/a/zz-hardened-f251ddc1", {"*": ("3",)})


def test_each_kind_of_input_is_written_and_built(package, sandbox):
    naive = "words = input().split()\nassert len(words) < 500\nprint(sum(map(int, words)))\n"
    plan = PLAN + "naive: generators/naive.py\n"
    programs = package({PLAN_FILE: plan, "generators/naive.py": naive}, seed="private")
    root, run = programs.problem.root, GeneratorRun(GeneratorLine("gen.py", ("n=300",)), 7)
    (root / PLAN_FILE).write_text(plan + "# written during the search\n")
    (root / PLAN_FILE).chmod(0o600)
    before = contents(root)
    placed = [
        places(programs, "1 2\n", description="Two numbers")[0],
        places(programs, programs.generate(run.line, 7).read().decode(), origin=run)[0],
        places(programs, LONG, origin=run)[0],
    ]
    change = prepare(programs, [*placed, placed[0]])
    assert contents(root) == before
    assert change.reweighed == ()
    assert change.notices == (
        f"the naive solution crashes on {placed[2].name}, so that answer is not cross-checked",
    )

    build = apply(change, sandbox)
    copy = f"generators/hardened/{Blob(LONG.encode()).digest()[:16]}.in"
    lines = [
        f'  {placed[0].name}: {{input: "1 2\\n", description: "Two numbers"}}\n',
        f'  {placed[1].name}: {{run: "gen.py n=300", seed: 7}}\n',
        f'  {placed[2].name}: {{copy: "{copy}", naive: false}}\n',
    ]
    expected = plan.replace("small\n", "small\n" + lines[0]).replace("400\n", "400\n" + lines[1] + lines[2])
    assert (root / PLAN_FILE).read_text() == expected + "# written during the search\n"
    assert all(f"+{line}" in change.diff for line in lines)
    assert f"New file: {copy} (1,202 bytes)" in change.diff
    assert (root / PLAN_FILE).stat().st_mode & 0o777 == 0o600
    assert (root / f"data/{placed[2].name}.ans").read_text() == "4207\n"
    assert (build.seed, build.changes.kept) == ("private", ())
    assert not {PLAN_FILE, copy} & read_record(root).files.keys()
    assert stale_files(root, sandbox).written == ()


def test_a_naive_solution_that_disagrees_stops_the_change(package):
    programs = package({PLAN_FILE: PLAN + "naive: generators/naive.py\n"})
    write_tree(programs.problem.root, {"generators/naive.py": "print(0)\n"})
    with pytest.raises(BuildError, match=r"(?s)either it or the solution is wrong.*    1 2$"):
        harden(opened(programs.problem.root, programs.sandbox), "1 2\n")


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({A: "max_score: 20\nscore_aggregation: min\n"}, None),
        ({A: f"max_score: 20\n{SUM}"}, "1 test of 20 points becomes 2 of 10"),
        ({A: "max_score: 20\njudgebox: {score_aggregation: avg}\n"}, "1 test of 20 points becomes 2 of 10"),
        (
            {
                A: f"max_score: 20\n{SUM}",
                "data/secret/a/0.in": "5 5 5\n",
                "data/secret/a/0.ans": "15\n",
                "data/secret/a/0.yaml": "judgebox: {points: 2}\n",
            },
            "1 test of 2 points and 1 test of 18 points become 1 of 2 and 2 of 9",
        ),
    ],
)
def test_a_change_of_worth_is_told(package, changes, sentence):
    programs = package({**changes, A: changes[A] + "input_validator_args: ['3']\n"})
    assert harden(programs, "1 2\n").reweighed == ((f"secret/a: {sentence}",) if sentence else ())


def test_scores_without_a_maximum_count_as_reweighed(package):
    unbounded = f"max_score: unbounded\n{SUM}"
    programs = package({**HAND_MADE, A: unbounded, B: unbounded, "data/secret/test_group.yaml": unbounded})
    change = prepare(programs, places(programs, "5 5 5\n"))
    assert change.reweighed == ("secret/b: scores have no maximum, and would come from 2 tests, not 1",)


def test_an_expected_score_that_would_be_false_gets_a_notice(package):
    short = "words = input().split()\nprint(sum(map(int, words)) if len(words) < 9 else 0)\n"
    programs = package(
        {
            B: f"max_score: 80\n{SUM}",
            "submissions/wrong_answer/short.py": short,
            "submissions/accepted/odd.py": "n = sum(map(int, input().split()))\nprint(n * (n != 4))\n",
            "submissions/submissions.yaml": "accepted: {score: 100}\nwrong_answer: {score: 20}\n",
        }
    )
    assert prepare(programs, places(programs, LONG)).notices == ()
    odd, short = prepare(programs, places(programs, "1 1 1 1\n")).notices
    assert "accepted/odd.py gets WA on secret/b/hardened-" in odd
    assert short.startswith("the new tests change the score of wrong_answer/short.py, so a `score`")


@pytest.mark.parametrize(
    ("limits", "effect"),
    [
        ("{time_limit: 1, time_multipliers: {ac_to_time_limit: 1000}}", "than `testgen verify` allows"),
        ("{time_multipliers: {ac_to_time_limit: 1000}}", "the inferred time limit would rise from 1 s"),
    ],
)
def test_a_test_that_outgrows_the_time_limit_gets_a_notice(package, sandbox, limits, effect):
    config = f"problem_format_version: 2025-09\ntype: scoring\nname: Sum\nlimits: {limits}\n"
    root = write_tree(package().problem.root, {"problem.yaml": config})
    programs = opened(root, sandbox, Overrides(time_limit=1))
    (notice,) = prepare(programs, places(programs, "1 2\n")[:1]).notices
    assert notice.startswith("submissions/accepted/fast.py takes ") and effect in notice


def test_a_package_without_a_plan_gets_one(package, sandbox):
    least = "grader_flags: min\naccept_score: 50\n"
    programs = package({**LEGACY, "data/secret/a/testdata.yaml": least, "data/secret/b/testdata.yaml": least})
    root = programs.problem.root
    change = harden(programs, "1 2\n", "9" * 1200 + "\n")
    assert change.reweighed == ()
    assert 'answer: "3\\n"' in (root / PLAN_FILE).read_text()
    assert {(root / f"data/{name}.ans").stat().st_size for name in change.added} == {2, 1201}
    assert (len(read_problem(root).cases), read_problem(root).secret.max_score) == (4, 100)
    assert stale_files(root, sandbox).written == ()


def test_legacy_groups_whose_total_would_grow_are_refused(package):
    programs = package(LEGACY)
    assert closed_groups(programs)[0] == (
        "secret/a cannot take a new test: with one more test, secret/a would give 2 points, not 1"
    )
    assert groups(programs, "1 2\n") == []
    with pytest.raises(InputError, match="no group can take a new test"):
        check_writable(programs.problem, None)


def test_a_failed_apply_changes_nothing(package, sandbox):
    programs = package()
    root = programs.problem.root
    change = prepare(programs, places(programs, LONG))

    def refused(change, error, text, **options):
        before = contents(root)
        with pytest.raises(error, match=text):
            apply(change, sandbox, **options)
        assert contents(root) == before

    def interrupt(title, total):
        raise KeyboardInterrupt

    refused(change, KeyboardInterrupt, None, progress=interrupt)
    other = replace(change.edits[1], content=Blob(b"1\n"))
    refused(replace(change, edits=(change.edits[0], other)), BuildError, "another input")
    write_tree(root, {A: "max_score: 10\n"})
    refused(change, BuildError, "would also add, remove or reweigh secret/a")
    write_tree(root, {A: GROUPS[A], PLAN_FILE: PLAN + "# new\n"})
    refused(change, InputError, "plan.yaml: has changed in the meantime")


def test_a_plan_edited_during_the_build_is_not_overwritten(package, sandbox):
    programs = package()
    plan = programs.problem.root / PLAN_FILE

    def edit(title, total):
        plan.write_text(PLAN + "# new\n")
        return no_progress(title, total)

    with pytest.raises(InputError, match="has changed in the meantime"):
        apply(prepare(programs, places(programs, "1 2\n")[:1]), sandbox, progress=edit)
    assert plan.read_text() == PLAN + "# new\n"


def test_other_files_that_the_build_changes_get_a_notice(package, sandbox):
    programs = package()
    assert apply(prepare(programs, places(programs, "1 2\n")[:1]), sandbox).notices == ()
    plan = programs.problem.root / PLAN_FILE
    plan.write_text(plan.read_text().replace("n=400", "n=401"))
    programs = opened(programs.problem.root, sandbox)
    assert apply(prepare(programs, places(programs, "1 3\n")[:1]), sandbox).notices == (
        "the build also rewrote 2 files, such as data/secret/b/1.ans",
    )


def test_a_binary_input_and_a_plan_that_is_a_link(package, sandbox):
    solution = "import sys\nprint(len(sys.stdin.buffer.read()))\n"
    root = package({VALIDATOR: None, "submissions/accepted/fast.py": solution}).problem.root
    (root / PLAN_FILE).rename(root / "generators/real.yaml")
    (root / PLAN_FILE).symlink_to("real.yaml")
    programs = opened(root, sandbox)
    placed = next(place(programs, NewTest(programs.case_for(Blob(b"\xff\0\r\n\xfe")))))
    apply(prepare(programs, [placed]), sandbox)
    assert (root / f"data/{placed.name}.ans").read_text() == "5\n"
    assert (root / PLAN_FILE).is_symlink()
    assert f"{placed.name}: {{copy: " in (root / PLAN_FILE).read_text()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"data/secret/a/1.yaml": "judgebox: {points: 20}\n"}, "no points are left"),
        ({A: f"max_score: 20\n{SUM}judgebox: {{points: 20}}\n"}, "over the maximum of 20"),
        ({"data/secret/a/1.files/note": "x\n"}, "each of its tests has files"),
    ],
)
def test_a_group_that_cannot_take_a_test_says_why(package, changes, cause):
    programs = package({**HAND_MADE, A: f"max_score: 20\n{SUM}", **changes})
    (notice,) = closed_groups(programs)
    assert notice.startswith("secret/a cannot take a new test: ")
    assert cause in notice
    assert groups(programs, "0\n") == ["b"]


def test_a_zip_is_hardened_into_another_folder(package, sandbox, tmp_path):
    root = package().problem.root
    programs = opened(shutil.make_archive(tmp_path / "zipped", "zip", root), sandbox)
    before = contents(programs.problem.root)
    with pytest.raises(InputError, match="a zip is not changed in place"):
        check_writable(programs.problem, None)
    check_writable(programs.problem, tmp_path / "out")
    for _ in range(2):
        change = harden(programs, LONG, out=tmp_path / "out")
    assert contents(programs.problem.root) == before
    assert change.added[0] in {case.name for case in read_problem(tmp_path / "out").cases}
    assert stale_files(tmp_path / "out", sandbox).written == ()
    assert not (tmp_path / "out/.replaced").exists()


def test_what_cannot_be_written_is_refused_before_the_search(package, sandbox, tmp_path):
    plain = write_tree(tmp_path / "plain", {"1.in": "1\n", "1.out": "1\n"})
    with pytest.raises(InputError, match=r"`testgen import`.*`--save DIR`"):
        check_writable(read_problem(plain), None)
    with pytest.raises(InputError, match="bundled problem is not changed in place"):
        check_writable(open_problem("bytebpe", sandbox), None)
    problem = package().problem
    with pytest.raises(InputError, match="is not empty"):
        check_writable(problem, plain)
    with pytest.raises(InputError, match="cannot be changed"):
        check_writable(problem, plain / "1.in/out")
    write_tree(problem.root, {PLAN_FILE: PLAN + "  secret/b/2: gen.py n=2\n"})
    with pytest.raises(InputError, match="secret/b/2 is planned, but not built"):
        check_writable(problem, None)


def test_another_format_has_places_though_nothing_is_written_there(sandbox, tmp_path):
    config = "test_cases:\n" + "".join(
        f"- {{points: {points}, batched: [{{in: {points}.in, out: {points}.in}}]}}\n" for points in (30, 70)
    )
    root = write_tree(tmp_path, {"init.yml": config, "30.in": "9\n", "70.in": "9000\n"})
    programs = opened(root, sandbox)
    programs.solution_program = load_own_program(
        write_tree(tmp_path, {"echo.py": "print(input())\n"}) / "echo.py"
    )
    small, wide = places(programs, "5\n")
    assert (small.case.answer.read(), small.name[:7], wide.name[:7]) == (b"5\n", "batch1/", "batch2/")
    assert len(places(programs, "50\n")) == 1
    with pytest.raises(InputError, match="`testgen import`"):
        prepare(programs, [small])
