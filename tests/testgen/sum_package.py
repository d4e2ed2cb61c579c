"""A tiny package, in which the answer is the sum of the numbers on one line."""

from tests.support import write_tree

PLAN = """\
version: 1
solution: submissions/accepted/fast.py
naive: generators/naive.py
tests:
  sample/1: {input: "1 2", answer: "3"}
  secret/a: gen.py n=3
  secret/b: gen.py n=9
"""
FILES = {
    "problem.yaml": "problem_format_version: 2025-09\nname: Sum\nuuid: x\ntype: scoring\n"
    "limits: {time_limit: 2}\n",
    "statement/problem.en.md": "Add.\n",
    "generators/plan.yaml": PLAN,
    "generators/gen.py": "from testgen.toolkit import run\n"
    "run(lambda random, n: print(*random.integers(n, 1, 999)))\n",
    "generators/naive.py": "print(eval(input().replace(' ', '+')))\n",
    "input_validators/check.py": "import re, sys\n"
    "sys.exit(42 if re.fullmatch(r'\\d+( \\d+)*\\n', sys.stdin.read()) else 'not numbers')\n",
    "submissions/accepted/fast.py": "print(sum(map(int, input().split())))\n",
}


def write_package(root, changes=()):
    """A change to None leaves the file out."""
    files = {**FILES, **dict(changes)}
    return write_tree(root, {name: content for name, content in files.items() if content is not None})


def with_plan(more):
    return {"generators/plan.yaml": PLAN + more}


def contents(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }
