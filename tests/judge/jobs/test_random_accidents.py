"""Accidents strike a grading run at random moments. SEEDS=100 in the environment makes that many runs."""

import os
import random
import shutil
import signal
import time

import pytest

from tests.judge.contest.contests import Contest
from tests.judge.grading import accidents
from tests.judge.grading.accidents import SMALL_DISK, Grader
from tests.support import require

pytestmark = [pytest.mark.slow, pytest.mark.early]

STRIKES = 12
# The tests are too large to be held in memory, so they are read again for each run.
TESTS = {
    f"{n}.{kind}": text
    for n in (1, 2, 3)
    for kind, text in (("in", f"{n} 1\n" * 400), ("ans", f"{n + 1}\n" * 400))
}
CHECKER = """import sys
given, wanted = sys.stdin.read().split(), open(sys.argv[2]).read().split()
sys.exit(42 if given == wanted else 43)
"""
INTERACTOR = """import sys
for line, wanted in zip(open(sys.argv[1]), open(sys.argv[2])):
    print(line, end="", flush=True)
    if sys.stdin.readline() != wanted:
        sys.exit(43)
sys.exit(42)
"""


def package(kind, validator):
    config = (
        f"problem_format_version: 2025-09\nname: Sum\nuuid: 6f1e7a52-0c55-4f0e-9d1b-3a8c2b7d9e10\n"
        f"type: {kind}\nlimits: {{time_limit: 1}}\n"
    )
    data = {f"data/secret/{name}": text for name, text in TESTS.items()}
    return {"problem.yaml": config, "output_validator/check.py": validator, **data}


PROBLEMS = {
    "plain": TESTS,
    "files": {**TESTS, "config.yaml": "filename: files\ntime: 1s\n"},
    "checked": package("scoring", CHECKER),
    "asked": package("[scoring, interactive]", INTERACTOR),
}
PYTHON = """import sys, time
{opening}
for _ in range(400):
    a, b = map(int, input().split())
    print({total}, flush=True)
time.sleep(0.1)
"""
C = """#include <stdio.h>
#include <unistd.h>
int main() {{
    {opening}
    for (int i = 0, a, b; i < 400 && scanf("%d %d", &a, &b) == 2; i++)
        printf("%d\\n", {total}), fflush(stdout);
    usleep(100000);
}}
"""
OPENINGS = {
    ".py": "sys.stdin, sys.stdout = open('files.in'), open('files.out', 'w')",
    ".c": 'freopen("files.in", "r", stdin); freopen("files.out", "w", stdout);',
}
STUDENTS = {
    "right.py": (PYTHON, "a + b"),
    "partly.py": (PYTHON, "max(a + b, 3)"),
    "exact.c": (C, "a + b"),
    "crashes.c": (C, "a > 1 ? a + b : *(volatile int *)0"),
    "broken.c": (C, "a +"),
}
CLASS = {
    f"{name}/{problem}{suffix}": text.format(total=total, opening=OPENINGS[suffix] * (problem == "files"))
    for file, (text, total) in STUDENTS.items()
    for name, suffix in [os.path.splitext(file)]
    for problem in PROBLEMS
}


def strike(chance, grader, contest):
    def hold(accident, longest=0.5):
        with accident:
            time.sleep(chance.uniform(0, longest))

    def some(items):
        items = list(items)
        return chance.sample(items, min(len(items), chance.choice([1, 3, len(items)])))

    tests = sorted(path for problem in contest.problems for path in problem.rglob("[123].*"))
    chance.choice(
        [
            lambda: accidents.send(some(grader.descendants()), signal.SIGKILL),
            lambda: accidents.send(some(grader.descendants()), signal.SIGTERM),
            lambda: hold(accidents.frozen([grader.process, *grader.descendants()]), 5),
            lambda: hold(accidents.edited(*some(tests)[:1])),
            lambda: list(map(accidents.empty, some(accidents.cached_files(grader.disk)))),
            lambda: list(map(accidents.remove, some(accidents.cached_files(grader.disk)))),
            lambda: shutil.rmtree(grader.disk / "judgebox", ignore_errors=True),
            lambda: hold(accidents.filled(grader.disk)),
            lambda: hold(accidents.loaded(3), 1),
        ]
    )()


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    require("gcc")
    contest = Contest(tmp_path_factory.mktemp("undisturbed"), CLASS, PROBLEMS)
    contest.grade()
    assert sorted(contest.totals().values()) == ["0", "267", "267", "400", "400"]
    return contest


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 2))))
def test_the_gradebook_is_as_if_nothing_had_happened(tmp_path, undisturbed, seed):
    chance, contest = random.Random(seed), Contest(tmp_path, CLASS, PROBLEMS)
    with Grader(tmp_path, ("namespaces", "landlock")[seed % 2], disk=SMALL_DISK) as grader:
        grader.start(
            *contest.arguments("-j", 2), before=chance.choice([":", "ulimit -s 8192", "ulimit -v 2000000"])
        )
        while grader.is_running() and "to grade" not in grader.log.read_text():  # The tests have their keys.
            time.sleep(0.02)
        for _ in range(STRIKES):
            time.sleep(chance.uniform(0, 0.8))
            if grader.is_running():
                strike(chance, grader, contest)
        _, said = grader.finish()
        if (contest.out / "gradebook.csv").exists() and "not final" not in said:
            for student, row in contest.rows().items():
                for problem in PROBLEMS:
                    assert row[problem] in ("", undisturbed.rows()[student][problem]), (row, said)
        assert grader.run(*contest.arguments())[0] == 0
    assert (contest.out / "gradebook.csv").read_bytes() == (undisturbed.out / "gradebook.csv").read_bytes()
