"""A small contest on disk, and ways to read what `judge grade` made of it."""

import csv
import sqlite3
from contextlib import closing

from judge.jobs import codec
from judge.model import Report
from tests.support import judge, write_tree

RIGHT = "print(sum(map(int, input().split())))\n"
HALF = "a, b = map(int, input().split())\nprint(a + b if a < 100 else 0)\n"
LONG_HALF = """\
def digits_of(word):
    return [ord(letter) - 48 for letter in reversed(word)]

def add(left, right):
    carry, total = 0, []
    for place in range(max(len(left), len(right))):
        carry += sum(each[place] for each in (left, right) if place < len(each))
        carry, digit = divmod(carry, 10)
        total.append(digit)
    return total + [carry] * (carry > 0)

a, b = map(digits_of, input().split())
print("".join(map(str, add(a, b)[::-1])) if len(a) < 3 else 0)
"""
"""As HALF, but so long that no two would write it alike."""
SUM = {"1.in": "1 2\n", "1.ans": "3\n", "2.in": "31337000 4242\n", "2.ans": "31341242\n"}


class Contest:
    def __init__(self, root, submissions, problems=None):
        problems = problems or {"sum": SUM}
        self.problems = [write_tree(root / name, files) for name, files in problems.items()]
        self.submissions = write_tree(root / "class", submissions)
        self.out = root / "out"

    def arguments(self, *more):
        return ["grade", *self.problems, "--submissions", self.submissions, "--out", self.out, *more]

    def grade(self, *more, status=0, **options):
        done = judge(*self.arguments("--time-limit", 5, *more), **options)
        assert done.returncode == status, done.stderr
        return done

    def rows(self):
        with (self.out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as stream:
            return {row["student"]: row for row in csv.DictReader(stream)}

    def totals(self):
        return {student: row["total"] for student, row in self.rows().items()}

    def query(self, statement, *values):
        with closing(sqlite3.connect(f"file:{self.out}/results.sqlite?mode=rw", uri=True)) as store, store:
            return store.execute(statement, values).fetchall()

    def report(self, student, problem="sum"):
        statement = (
            "SELECT report FROM scores JOIN results ON id = result WHERE student = ? AND scores.problem = ?"
        )
        return codec.loads(Report, self.query(statement, student, problem)[0][0])
