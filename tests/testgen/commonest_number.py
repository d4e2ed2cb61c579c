"""A small problem to search in: print the commonest of n numbers, and the smallest of them on a tie."""

from tests.support import write_tree

SOLUTION = """\
input()
items = [int(word) for word in input().split()]
print(min(items, key=lambda item: (-items.count(item), item)))
"""
FIRST_SEEN = SOLUTION.replace("(-items.count(item), item)", "-items.count(item)")

VALIDATOR = """\
import re, sys
match = re.fullmatch(r"([1-9][0-9]*)\\n(-?[0-9]+(?: -?[0-9]+)*)\\n", sys.stdin.read())
if not match or int(match[1]) != len(match[2].split()) or any(abs(int(w)) > 99 for w in match[2].split()):
    sys.exit("not n numbers from -99 to 99")
sys.exit(42)
"""
GENERATOR = """\
import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(4, int(sys.argv[2]) if sys.argv[2:] else 12)
print(n)
print(*(random.randint(10, 19) for _ in range(n)))
"""
PLAN = """\
version: 1
solution: submissions/accepted/mode.py
tests:
  secret/1: {input: "1\\n5"}
stress:
  - lists.py {seed} 6
  - lists.py {seed} 30
"""
LEGACY = {"problem.yaml": "name: Mode\n"}
"""The files that make the package a legacy one, in which only its folder says what an example should get."""


def data_files(name, items):
    best = min(items, key=lambda item: (-items.count(item), item))
    return {f"{name}.in": f"{len(items)}\n{' '.join(map(str, items))}\n", f"{name}.ans": f"{best}\n"}


def write_package(root, secret=([5], [4, 7, 7]), files=None):
    """By default no secret test has a tie. A file that is given as None is left out."""
    tree = {
        "problem.yaml": "problem_format_version: 2025-09\ntype: scoring\nname: Mode\n"
        "uuid: 0b0e7d5e-5f0a-4a55-9d3c-6f1d1b6f2a10\nlimits: {time_limit: 1}\n",
        "statement/problem.en.md": "Print the commonest number.\n",
        "submissions/accepted/mode.py": SOLUTION,
        "input_validators/validate.py": VALIDATOR,
        "generators/lists.py": GENERATOR,
        "generators/plan.yaml": PLAN,
        **data_files("data/sample/1", [8, 8, 3]),
    }
    for number, items in enumerate(secret, start=1):
        tree |= data_files(f"data/secret/{number}", items)
    tree |= files or {}
    return write_tree(root / "mode", {name: text for name, text in tree.items() if text is not None})
