"""A package's own checkers, run in the sandbox."""

import json
from dataclasses import replace

import pytest

from judge.formats import read_problem
from judge.model import Limits, Verdict
from tests.judge.formats.packages import ECHO, graded, icpc, pairs, read, write
from tests.support import judge, require

AC, WA, JE = Verdict.AC, Verdict.WA, Verdict.JE
PRELUDE = """
import os, sys, time
def feedback(name, text): open(sys.argv[3] + name, "w").write(text)
def leave(status, stderr="", stdout=""):
    print(stdout); print(stderr, file=sys.stderr); sys.exit(status)
"""


def judged(problem, sandbox):
    report = graded(problem, ECHO, sandbox)
    return report.verdict, report.score


@pytest.mark.parametrize(
    ("body", "verdict", "points"),
    [
        (
            "leave(42 if open(sys.argv[2]).read() == sys.stdin.read() and sys.argv[4:] == ['x'] else 1)",
            AC,
            100,
        ),
        ("leave(43)", WA, 0),
        ("feedback('score.txt', '12.5'); leave(42)", AC, 12.5),
        ("feedback('score_multiplier.txt', '2.5e-1\\n'); leave(42)", AC, 25),
        ("leave(0)", JE, 0),
        ("feedback('score.txt', '101'); leave(42)", JE, 0),
        ("feedback('score.txt', 'nan'); leave(42)", JE, 0),
        ("feedback('score.txt', '1e999999999'); leave(42)", JE, 0),
        ("feedback('score.txt', '1'); leave(43)", JE, 0),
        ("feedback('score.txt', '1'); feedback('score_multiplier.txt', '1'); leave(42)", JE, 0),
    ],
)
def test_icpc_validators(tmp_path, sandbox, body, verdict, points):
    files = {"output_validator/v.py": PRELUDE + body, "data/secret/1.yaml": {"output_validator_args": ["x"]}}
    assert judged(read_problem(icpc(tmp_path, files, type="scoring")), sandbox) == (verdict, points)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("os.abort()", "crashed"),
        ("1 / 0", "crashed"),
        ("time.sleep(100)", "hung"),
        ("while True: pass", "ran out of time|hung"),
        ("while True: sys.stderr.write('x' * 9999)", "printed too much"),
        ("leave(0, 'x' * 5_000_000)", "printed too much"),
    ],
)
def test_a_checker_that_crashes_hangs_or_floods_is_a_judge_error(tmp_path, sandbox, body, cause):
    """Even in a convention where exit status 1 is a rejection."""
    config = {"checker": {"name": "bridged", "args": {"files": "c.py"}}, "test_cases": [{"in": "1.in"}]}
    problem = read(tmp_path, {**pairs("1"), "init.yml": config, "c.py": PRELUDE + body})
    problem = replace(problem, checker_limits=Limits(0.5, 256, 1))
    (result,) = graded(problem, ECHO, sandbox).cases
    assert result.verdict is JE
    assert result.message.removeprefix("the checker ").startswith(tuple(cause.split("|")))


def test_a_checker_that_does_not_compile_is_not_the_contestants_fault(tmp_path, sandbox):
    require("gcc")
    assert judged(read_problem(icpc(tmp_path, {"output_validator/v.c": "oops"})), sandbox)[0] is JE


def test_a_checkers_words_stay_in_the_details_and_cannot_steer_a_terminal(tmp_path, sandbox):
    body = "feedback('judgemessage.txt', '\\x1b[2J' + input()); leave(43)"
    problem = read_problem(icpc(tmp_path, {"output_validator/v.py": PRELUDE + body}))
    (result,) = graded(problem, ECHO, sandbox).cases
    assert (result.message, result.details[0]) == ("the checker rejected the output", "\\x1b[2J1")


def test_a_checker_cannot_read_the_users_files(tmp_path, sandbox):
    body = f"open({str(tmp_path / 'problem.yaml')!r}); leave(42)"
    assert judged(read_problem(icpc(tmp_path, {"output_validator/v.py": PRELUDE + body})), sandbox)[0] is JE


def test_build_and_run_scripts(tmp_path, sandbox):
    require("cc")
    files = {
        "output_validator/build": "#!/bin/sh\ncc -o inner inner.c\n",
        "output_validator/run": '#!/bin/sh\ncmp -s - "$2" || exit 43\nexec "$(dirname "$0")/inner"\n',
        "output_validator/inner.c": "int main() { return 42; }",
    }
    problem = read_problem(icpc(tmp_path, files))
    assert judged(problem, sandbox) == (AC, 100)
    assert graded(problem, "print(2)", sandbox).verdict is WA


def test_a_legacy_validator_gives_the_score(tmp_path, sandbox):
    files = {
        "problem.yaml": {"type": "scoring", "validation": "custom score", "limits": {"time_limit": 1}},
        "output_validators/v/v.py": PRELUDE + "feedback('score.txt', input()); leave(42)",
        "data/secret/testdata.yaml": {"range": "0 20"},
    }
    report = graded(read(tmp_path, files | pairs("data/secret/3", "data/secret/4")), ECHO, sandbox)
    assert (report.score, report.max_score) == (7, 20)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "body", "verdict", "points"),
    [
        ({}, "leave([open(name).read() for name in sys.argv[1:]] != ['1\\n', '1\\n', 'answer\\n'])", AC, 10),
        (
            {"args_format_string": "'a b' {answer_file}"},
            "leave(open(sys.argv[2]).read(1) != sys.argv[1][0] or sys.stdin.read() != '1\\n')",
            AC,
            10,
        ),
        ({}, "leave(1)", WA, 0),
        ({}, "leave(2)", JE, 0),
        ({"type": "testlib"}, "leave(2)", WA, 0),
        ({"type": "testlib"}, "leave(3)", JE, 0),
        ({"type": "testlib"}, "leave(7, 'points 4')", AC, 4),
        (
            {"type": "testlib", "treat_checker_points_as_percentage": True},
            "leave(7, 'points 25.0 so')",
            AC,
            2.5,
        ),
        ({"type": "coci"}, "leave(7, 'partial 1/4')", AC, 2.5),
        ({"type": "coci"}, "leave(7, 'partial 1/0')", JE, 0),
        ({"type": "peg"}, "leave(1, stdout='3\\n5')", AC, 6),
        ({"type": "cms"}, "leave(0, stdout='0.0')", WA, 0),
    ],
)
def test_dmojs_conventions(tmp_path, sandbox, args, body, verdict, points):
    checker = {"name": "bridged", "args": {"files": "c.py", "lang": "PY3", **args}}
    config = {"checker": checker, "test_cases": [{"in": "1.in", "out": "1.out", "points": 10}]}
    files = {"init.yml": config, "c.py": PRELUDE + body, "1.in": "1\n", "1.out": "answer\n"}
    assert judged(read(tmp_path, files), sandbox) == (verdict, points)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "body", "verdict", "points"),
    [
        ("testlib", "leave(0, 'ok fine')", AC, 100),
        ("testlib", "leave(1, 'wrong answer no')", WA, 0),
        ("testlib", "leave(7, 'points 0.255 so')", WA, 25),
        ("testlib", "leave(40, 'partially correct (40) so')", WA, 40),
        ("testlib", "leave(1, 'wrong answer status(1) score(7) so')", AC, 7),
        ("testlib", "leave(3, 'FAIL oops')", JE, 0),
        ("kattis", "feedback('score.txt', '30'); leave(43)", WA, 30),
        ("lemon", "open(sys.argv[5], 'w').write(sys.argv[4])", AC, 100),
        ("syzoj", "print(50 * int(open('user_out').read()))", WA, 50),
        ("hustoj", "leave([open(name).read() for name in sys.argv[2:]] != ['answer\\n', '1\\n'])", AC, 100),
        ("qduoj", "leave(len(sys.argv))", WA, 0),
    ],
)
def test_hydros_conventions(tmp_path, sandbox, kind, body, verdict, points):
    config = {"checker_type": kind, "checker": "c.py"}
    files = {"config.yaml": config, "c.py": PRELUDE + body, "1.in": "1\n", "1.out": "answer\n"}
    assert judged(read(tmp_path, files), sandbox) == (verdict, points)


def test_the_checker_option_takes_a_source_with_its_header(tmp_path):
    require("g++")
    header = '#include <stdio.h>\ninline int first(char *name) { return fgetc(fopen(name, "r")); }'
    source = """#include <testlib.h>
int main(int, char **argv) {
    if (first(argv[2]) == '1') return 0;
    fputs("points 0.5 half", stderr);
    return 7;
}"""
    write(tmp_path, {**pairs("t/1", "t/2"), "testlib.h": header, "check.cpp": source, "a.py": ECHO})
    done = judge("run", tmp_path / "t", tmp_path / "a.py", "--checker", tmp_path / "check.cpp", "--json")
    assert (done.returncode, json.loads(done.stdout)["score"]) == (1, 75)
