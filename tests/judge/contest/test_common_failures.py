"""The grader is told when most of a class fails in one way, and only then."""

from dataclasses import replace
from fractions import Fraction

import pytest

from judge import Overrides, open_problem
from judge.contest.common_failures import common_failures
from judge.jobs import codec
from judge.model import CaseResult, Group, Problem, Report, Rules, Verdict
from tests.judge.formats.packages import graded
from tests.support import judge, require, write_tree

PROBLEM = Problem("sum", "", Group("secret", (), Fraction(100)))


def report_of(verdicts):
    cases = tuple(CaseResult(str(n), Verdict(each)) for n, each in enumerate(verdicts.split(), 1))
    worst = next((case.verdict for case in cases if case.verdict != "AC"), Verdict.AC)
    return Report("sum", "cpp", "", worst, Fraction(0), Fraction(100), cases)


def uses(reads, writes):
    return f"open('{writes}', 'w').write(open('{reads}').read())"


@pytest.mark.parametrize(
    ("name", "source", "options", "ending"),
    [
        ("a.py", uses("sum.in", "sum.out"), {}, "stdout; if the statement says so, give --file-io sum=sum"),
        ("a.py", "print(input())", {"file_io": "sum"}, "give --file-io sum=stdin,stdout"),
        ("a.py", "i = 'a.inp'\no = 'a.out'\nopen(o, 'w').write(open(i).read())", {}, "--file-io sum=a"),
        ("a.py", uses("input.txt", "output.txt"), {"file_io": "sum"}, "sum=input.txt,output.txt"),
        ("a.py", uses("SUM.IN", "SUM.OUT"), {"file_io": "sum", "rules": Rules.STRICT}, "SUM.IN,SUM.OUT"),
        ("a.py", "print(input('Enter a word: '))", {}, "if that is prompts, --rules lenient forgives them"),
        ("a.py", "print('It is', input())", {"rules": Rules.LENIENT}, "or give the problem a checker"),
        ("a.py", "print(input())\ninput()", {}, "--rules lenient forgives a last input()"),
        ("a.py", "print(input().upper())", {}, "only in letter case; the checker `tokens` ignores it"),
        (
            "a.py",
            "import os, numpy",
            {},
            "to allow numpy, give --python-env with a venv that has it",
        ),
        ("a.py", "print 1", {}, "Did you mean print(...)?"),
        ("a.cpp", "#include <conio.h>", {}, "forgives the header conio.h, which only Windows compilers have"),
        ("a.cpp", "concept c = true;", {}, "need C++20; give --language cpp20"),
    ],
)
def test_one_way_to_fail(tmp_path, sandbox, name, source, options, ending):
    require(*["g++"] * name.endswith(".cpp"))
    tests = write_tree(tmp_path / "sum", {"1.in": "yes\n", "1.ans": "yes\n"})
    problem = open_problem(tests, sandbox, Overrides(20, **options))
    failed = codec.loads(Report, codec.dumps(graded(problem, source, sandbox, name)))
    passed = report_of("AC")
    (line,) = common_failures(problem, iter([failed] * 4 + [passed] * 3))
    assert line.startswith("sum: 4 of 7 programs ") and line.endswith(ending)
    assert (
        common_failures(problem, [failed] * 3 + [passed] * 3) == common_failures(problem, [failed] * 4) == []
    )


@pytest.mark.parametrize(
    ("classes", "words"),
    [
        ({"AC WA AC AC": 6, "WA WA WA AC": 3}, "nobody passes 2, and 6 of 9 programs fail no other test"),
        ({"AC WA AC AC": 6, "WA AC WA AC": 1}, None),
        ({"AC AC AC TLE": 9}, None),
        ({"AC AC WA WA": 9, "WA WA TLE TLE": 20}, None),
        ({"WA WA": 10}, "none of 10 programs passes any test"),
        ({"WA WA": 6}, None),
        ({"JE JE": 20}, None),
        ({}, None),
    ],
)
def test_a_faulty_test_is_told_from_a_hard_problem(classes, words):
    lines = common_failures(PROBLEM, (report_of(each) for each, n in classes.items() for _ in range(n)))
    assert [words in line for line in lines] == [True] if words else lines == []


def test_the_remedy_mends_one_problem_and_leaves_the_other(tmp_path):
    tests = {f"{name}/1.{kind}": "yes\n" for name in ("sum", "add") for kind in ("in", "ans")}
    work = {"sum.py": uses("input.txt", "output.txt"), "add.py": "print(input())"}
    write_tree(tmp_path, tests | {f"sent/s{n}/{name}": work[name] for n in range(5) for name in work})
    command = ("grade", tmp_path / "sum", tmp_path / "add", "--submissions", tmp_path / "sent")
    command += ("--out", tmp_path / "out", "--time-limit", 20)
    (line,) = (line for line in judge(*command).stderr.splitlines() if " programs " in line)
    assert " programs " not in judge(*command, *line.split()[-2:]).stderr
    assert (tmp_path / "out/gradebook.csv").read_text("utf-8").count(",100,100,200,") == 5


def test_different_compile_errors_are_not_one_way():
    logs = (f"a.cpp:1:1: error: 'x{n}' was not declared" for n in range(9))
    reports = (replace(report_of(""), verdict=Verdict.CE, compile_log=log) for log in logs)
    assert common_failures(PROBLEM, reports) == []
