"""Which programs need a new test, and which test counts as catching them."""

from dataclasses import replace

import pytest

from judge import CaseResult, Verdict, open_problem
from judge.authoring import read_problem
from judge.base.blob import EMPTY
from judge.base.console import no_progress
from testgen import programs as own
from testgen.example_runs import ExampleRuns
from testgen.harden import hardening
from testgen.harden.adding.placing import Placer
from testgen.harden.choosing import choose_tests
from testgen.harden.exposing import Exposure
from testgen.harden.targets import Target, TargetRole
from testgen.new_test import NewTest
from testgen.search import Failure, Inputs, ProgramUnderTest, Tools
from testgen.slow.search import SlowSearch
from tests.support import write_tree
from tests.testgen.commonest_number import FIRST_SEEN, SOLUTION, VALIDATOR, data_files, write_package

A, B = "data/secret/a/test_group.yaml", "data/secret/b/test_group.yaml"
LIMITED = VALIDATOR.replace("sys.exit(42)", "sys.exit(42 if int(match[1]) <= int([*sys.argv, 99][1]) else 1)")
SUBTASKS = {
    "generators/plan.yaml": "version: 2\nstress: ['lists.py {seed} 6']\n",
    "input_validators/validate.py": LIMITED,
    A: "max_score: 30\ninput_validator_args: ['4']\n",
    B: "max_score: 70\n",
    **data_files("data/secret/a/1", [4, 7, 7]),
    **data_files("data/secret/b/1", [9, 9, 4, 4, 1]),
}
ONLY_ON = SOLUTION.replace("print(", "print(items == {} or ")


@pytest.fixture
def harden(tmp_path, sandbox, monkeypatch):
    monkeypatch.setattr("testgen.harden.exposing.slowest_inputs", lambda *_, **__: SlowSearch({}))

    def run(files, given=None, **options):
        root = write_package(tmp_path, secret=(), files=SUBTASKS | files)
        path = given and write_tree(tmp_path, {"given.py": given}) / "given.py"
        programs = {"given.py": own.load_own_program(path)} if given else {}
        with Inputs(open_problem(root, sandbox), sandbox, "0", Tools()) as inputs:
            return hardening.find_new_tests(inputs, programs, mutate=False, rounds=12, seconds=60, **options)

    return run


def catches(found):
    return {each.placed.name[:8]: [target.name for target in each.catches] for each in found.choice.tests}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "secret/a/1 secret/b/1"),
        ({A: "max_score: 0\n", B: "max_score: 100\n"}, "secret/b/1"),
        ({A: "max_score: 0\n", B: "max_score: 100\nrequire_pass: secret/a\n"}, "secret/a/1 secret/b/1"),
        ({B: "max_score: 70\nrequire_pass: sample\n"}, "sample/1 secret/a/1 secret/b/1"),
    ],
)
def test_a_test_counts_if_it_is_worth_points_or_is_required(tmp_path, files, expected):
    problem = read_problem(write_package(tmp_path, secret=(), files=SUBTASKS | files))
    assert " ".join(case.name for case in own.tests_that_count(problem)) == expected


def test_a_program_that_fails_only_a_sample_gets_that_input_as_a_secret_test(harden):
    found = harden({}, ONLY_ON.format([8, 8, 3]))
    assert catches(found) == {"secret/a": ["given.py"]} and not found.falls_short
    assert "same input as sample/1" in found.choice.tests[0].placed.notices[0]


def test_a_program_that_fails_only_a_test_without_points_is_not_caught_yet(harden):
    found = harden({A: "max_score: 0\n", B: "max_score: 100\n"}, ONLY_ON.format([4, 7, 7]))
    assert catches(found) == {"secret/b": ["given.py"]}


@pytest.mark.parametrize(
    ("rule", "tests", "group"),
    [
        ("secret/a: {required: [WA]}", {}, "secret/a"),
        (
            "secret/b: {score: 0}",
            data_files("data/secret/b/1", [9, 9, 9, 4, 1]) | data_files("data/secret/a/1", [7, 4]),
            "secret/b",
        ),
    ],
)
def test_an_example_is_caught_in_the_subtask_that_it_is_meant_to_fail(harden, rule, tests, group):
    files = {
        "submissions/wrong_answer/first.py": FIRST_SEEN,
        "submissions/submissions.yaml": f"wrong_answer/first.py: {{{rule}}}\n",
    }
    assert catches(harden(files | tests)) == {group: [f"wrong_answer/first.py in {group}"]}


def test_a_partial_solution_is_caught_in_the_group_that_is_named(harden):
    assert catches(harden({}, FIRST_SEEN, group="secret/a/")) == {"secret/a": ["given.py"]}


def test_a_partial_solution_is_not_exposed_by_an_input_of_another_group(harden):
    found = harden({}, SOLUTION + "assert len(items) <= 4\n", group="secret/a")
    (tried,) = found.findings.tried.values()
    assert tried > 0 and not found.findings.exposed


def test_a_program_that_is_only_just_too_slow_gets_a_notice(harden, monkeypatch):
    def run(self, case):
        verdict = Verdict.TLE if case.limits.cpu_seconds < 1.4 else Verdict.AC
        return CaseResult(case.name, verdict, cpu_ms=1400), EMPTY

    monkeypatch.setattr(ProgramUnderTest, "run", run)
    found = harden({}, SOLUTION)
    assert not found.findings.exposed
    assert found.notices[0].startswith(
        "given.py took 1.40 s on a valid input, which is over the limit of 1 s"
    )


def test_no_test_is_added_for_a_program_that_fails_only_in_some_runs(tmp_path, sandbox):
    with Inputs(open_problem(write_package(tmp_path), sandbox), sandbox, "0", Tools()) as inputs:
        case = inputs.fresh(0)
    failure, fails = Failure(case, CaseResult(case.name, Verdict.WA), EMPTY), iter([True, True, False])
    target = Target(
        "flaky", TargetRole.GIVEN, lambda case: replace(failure, case=case) if next(fails, True) else None
    )
    runs = ExampleRuns(inputs.programs)
    choice = choose_tests(runs, Placer(runs), {target: Exposure(failure, NewTest(case))}, 1, no_progress)
    assert (choice.tests, choice.unsteady) == ([], {target})


def test_an_input_is_used_unshrunk_if_a_right_solution_fails_the_shrunk_one(harden):
    frail = SOLUTION.replace("print(", "print(max(items) < 2 or ")
    found = harden(
        {"submissions/accepted/zz.py": frail, **data_files("data/secret/b/1", [9, 9, 4])}, FIRST_SEEN
    )
    assert [each.solution for each in found.choice.objections] == ["accepted/zz.py"]
    (test,) = found.choice.tests
    assert max(map(int, test.placed.case.input.read().split())) >= 10 and not found.uncaught


HALF_FOR_A_SIGN = """\
import sys
output = sys.stdin.read()
if int(output) != int(open(sys.argv[2]).read()):
    sys.exit(43)
open(f"{{sys.argv[3]}}/{}.txt", "w").write("{}" if "+" in output else "{}")
sys.exit(42)
"""


@pytest.mark.parametrize(
    "files",
    [
        {
            "output_validator/check.py": HALF_FOR_A_SIGN.format("score_multiplier", 0.5, 1),
            "submissions/submissions.yaml": "partially_accepted: {score: [1, 60]}\n",
        },
        {
            "problem.yaml": "name: Mode\ntype: scoring\nvalidation: custom score\n",
            "output_validators/check.py": HALF_FOR_A_SIGN.format("score", 25, 50),
            "data/testdata.yaml": "range: 0 100\ngrader_flags: ignore_sample\n",
        },
    ],
)
def test_an_example_that_loses_points_without_failing_is_caught_already(tmp_path, sandbox, files):
    signed = {"submissions/partially_accepted/signed.py": "print(end='+')\n" + SOLUTION}
    with Inputs(
        open_problem(write_package(tmp_path, files=files | signed), sandbox), sandbox, "0", Tools()
    ) as inputs:
        found = hardening.find_new_tests(inputs, {}, mutate=False, rounds=1, seconds=1)
    assert found.triage.caught_examples == 1 and not found.falls_short
