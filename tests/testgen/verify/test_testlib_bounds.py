"""The bounds of a testlib validator that no test reaches."""

import pytest

from judge import Problem, Program, open_problem
from judge.base.blob import EMPTY, Blob
from judge.base.console import no_progress
from judge.checkers.overview import MAX_OVERVIEW_BYTES, read_overview
from judge.checkers.testlib import leaves_arguments_to_testlib
from judge.model import Aggregation, Case, Group
from testgen.setter_programs import SetterPrograms
from testgen.verify.counting import CountingTests
from testgen.verify.data import check_cases
from testgen.verify.testlib_bounds import unreached_in_logs
from tests.support import write_tree
from tests.testgen.sum_package import FILES
from tests.testlib_stand_in import TESTLIB_H

VALIDATOR = """#include "testlib.h"
int main(int argc, char** argv) {
    registerValidation(argc, argv);
    addFeature("even"), addFeature("seven");
    int n = inf.readInt(1, validator.group() == "small" ? 10 : 100, "n");
    inf.readSpace();
    inf.readInt(1, n, "k");
    inf.readSpace();
    inf.readInt(0, 9, "~digit");
    inf.readEoln();
    inf.readEof();
    if (n % 2 == 0) feature("even");
    if (n == 7) feature("seven");
}
"""
TESTS = {
    "sample/1": "1 1 9",
    "secret/small/a": "10 10 5",
    "secret/small/b": "2 1 5",
    "secret/large/a": "99 3 5",
    "secret/large/b": "98 3 5",
    "secret/free/a": "100 100 9",
}
GROUPS = {
    "data/secret/small/test_group.yaml": "max_score: 40\n",
    "data/secret/large/test_group.yaml": "max_score: 60\n",
    "data/secret/free/test_group.yaml": "max_score: 0\n",
}


@pytest.fixture
def findings(tmp_path, sandbox):
    def findings(validator, tests=TESTS):
        files = {"problem.yaml": FILES["problem.yaml"], **GROUPS, **validator}
        for name, text in tests.items():
            files |= {f"data/{name}.in": f"{text}\n", f"data/{name}.ans": "0\n"}
        problem = open_problem(write_tree(tmp_path / "p", files), sandbox)
        return list(check_cases(SetterPrograms(problem, sandbox), 1, no_progress))

    return findings


def in_cpp(source):
    return {"input_validators/v.cpp": source, "testlib.h": TESTLIB_H}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (
            "",
            [
                "digit: maximum 9",
                "k: maximum in group large",
                "n: minimum 1",
                "n: maximum 100 in group large",
            ],
        ),
        (
            "#define STAND_IN_OLD_LOG\n",
            ["digit: maximum", "k: maximum in group large", "n: minimum", "n: maximum in group large"],
        ),
    ],
    ids=["new", "old"],
)
def test_bounds_are_judged_by_group_on_tests_that_count(findings, start, expected):
    (finding,) = findings(in_cpp(start + VALIDATOR))
    assert (finding.severity, finding.subject) == ("warning", "input_validators/v")
    assert finding.text.split("\n  ")[1:] == [*expected, "the feature `seven`"]


@pytest.mark.slow
def test_an_invalid_test_is_the_only_finding(findings):
    (finding,) = findings(in_cpp(VALIDATOR), TESTS | {"secret/large/b": "101 1 1"})
    assert (finding.severity, finding.subject) == ("failure", "data/secret/large/b.in")


def test_another_validator_gets_no_option_and_gives_no_warning(findings):
    assert findings({"input_validators/v.py": "import sys\nsys.exit(41 + len(sys.argv))"}) == []


def test_a_log_is_only_text_and_the_report_is_short(findings):
    source = (
        '"registerValidation(count, words)", "count, words"\nimport sys\n'
        "names = ['\\x1b[2J' + 'x' * 999, *(f'n{i}' for i in range(30))]\n"
        "if sys.argv[1:]:\n"
        "    open(sys.argv[2], 'w').writelines(f'\"{name}\": min-value-hit\\n' for name in names)"
    )
    (finding,) = findings({"input_validators/v.py": source})
    lines = finding.text.split("\n  ")
    assert (len(lines), lines[1][:8], lines[-1]) == (22, r"\x1b[2Jx", "and 11 more")
    assert max(map(len, lines)) < 220


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("registerValidation(argc, argv); // argv", True),
        ("registerValidation();", False),
        ("registerValidation(argc, argv); int most = argc > 1 ? atoi(argv[1]) : 9;", False),
        ("registerValidation(argc, argv); prepareOpts(argc, argv);", False),
    ],
)
def test_a_validator_that_reads_its_arguments_is_not_asked(body, expected):
    source = f"int main(int argc, char* argv[]) {{ {body} }}".encode()
    assert leaves_arguments_to_testlib(Program("v.cpp", "cpp", {"v.cpp": source})) is expected


def test_a_log_that_may_lack_hits_is_not_used():
    assert len(read_overview(Blob(b'\xff\0junk\n"a": b":\n' + b'"n":\n' * 253)).bounds) == 2 * 254
    assert read_overview(Blob(b'"n":\n' * 255)) is None
    assert read_overview(Blob(b"\n" * (MAX_OVERVIEW_BYTES + 1))) is None


def subtask(name, *requires, points=10):
    return Group(name, (Case(name, EMPTY, EMPTY),), points, Aggregation.PASS_FAIL, requires)


def problem_of(*groups, **more):
    return Problem("p", "", Group("secret", groups, 100), (Case("sample", EMPTY, EMPTY),), **more)


LOW, HIGH = " min-value-hit", " max-value-hit"


@pytest.mark.parametrize(
    ("groups", "logs", "expected"),
    [
        ([subtask("a"), subtask("b")], [(LOW + HIGH, "1 9"), ("", "1 9")], ["n: maximum 9 in group b"]),
        ([subtask("a"), subtask("b", "a")], [(LOW + HIGH, "1 9"), ("", "1 9")], []),
        ([subtask("a"), subtask("b", "a")], [(LOW + HIGH, "1 5"), ("", "1 9")], ["n: maximum 9 in group b"]),
        ([subtask("a"), subtask("b", "a")], [(LOW + HIGH, "1 ?"), ("", "1 ?")], ["n: maximum in group b"]),
        ([subtask("a"), subtask("b")], [(LOW + HIGH, "1 9"), (HIGH, "2 9")], ["n: minimum 2 in group b"]),
        ([subtask("a"), subtask("b")], [(LOW, "1 5"), ("", "1 9")], ["n: maximum in groups a (5), b (9)"]),
        ([subtask("a")], [(HIGH, "0.000000 1.000000")], ["n: minimum"]),
        (
            list(map(subtask, "abcdefgh")),
            [(LOW + HIGH, "1 9"), *[("", "1 9")] * 7],
            ["n: maximum 9 in groups b, c, d, e, f and 2 more"],
        ),
    ],
)
def test_which_group_may_reach_a_bound_for_another(groups, logs, expected):
    overviews = {
        group.name: read_overview(Blob(f'"n":{hits}\nconstant-bounds "n": {values}\n'.encode()))
        for group, (hits, values) in zip(groups, logs, strict=True)
    }
    tests = CountingTests(problem_of(*groups))
    assert unreached_in_logs(overviews, {name: name for name in overviews}, tests) == expected


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (problem_of(subtask("a", points=0), subtask("b")), "b"),
        (problem_of(subtask("a", "sample", points=0), subtask("b", "a")), "sample a b"),
        (problem_of(subtask("a", points=0), pass_fail=True), "sample a"),
        (problem_of(Case("a", EMPTY, EMPTY, 0), Case("b", EMPTY, EMPTY, 5)), "b"),
    ],
)
def test_which_tests_count(problem, expected):
    tests = CountingTests(problem)
    assert [case.name for case in tests.needed_for(tests.scored)] == expected.split()
