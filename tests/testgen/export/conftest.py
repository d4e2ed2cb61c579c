import pytest

from tests.support import write_tree

# Echoes its words, one a line. Each wrong submission fails on the tests that hold one word.
ECHO = "import sys\nfor word in sys.stdin.read().split():\n    print({})\n"
STATEMENT = """Print the $n \\le {{most}}$ words of `in_put`, **one** a line. ![](words.png)

{{nextsample}}

| tests | share |
|---|--:|
| 1-2 | 50% & more |
"""
VALIDATOR = """import re, sys
words = rb"[a-z]+( [a-z]+){0,%d}\\n" % (int(sys.argv[1]) - 1)
sys.exit(42 if re.fullmatch(words, sys.stdin.buffer.read()) else 43)
"""
ECHO_PACKAGE = {
    "problem.yaml": """
problem_format_version: 2025-09
type: scoring
name: {en: Echo, vi: Tiếng vọng}
uuid: 8f0a5c52-7c1e-4a0f-9d53-3f6f1f0f6b11
source: Written for these tests
license: cc0
limits: {time_limit: 2.5, time_resolution: 0.5, memory: 1024, output: 4}
constants: {most: 9}
""",
    "statement/problem.en.md": STATEMENT,
    "statement/problem.vi.md": "In các từ.\n",
    "statement/words.png": b"\x89PNG",
    "statement/editorial.pdf": "SECRET",
    "solution/solution.en.md": "SECRET",
    "generators/words.py": "import testgen  # SECRET",
    "input_validators/words.py": VALIDATOR,
    "data/sample/test_group.yaml": "{output_validator_args: [lines], input_validator_args: ['2']}",
    "data/sample/1.in": "one two\n",
    "data/sample/1.ans": "one\ntwo\n",
    "data/secret/test_group.yaml": "{output_validator_args: [lines], input_validator_args: ['{{most}}']}",
    "data/secret/each/test_group.yaml": "{max_score: 40, score_aggregation: sum}",
    "data/secret/whole/test_group.yaml": "{max_score: 60}",
    **{
        f"data/secret/{name}.{end}": f"secret{' ' if end == 'in' else chr(10)}{name.partition('/')[2]}\n"
        for name in ("each/a", "each/b", "each/c", "each/d", "whole/e", "whole/f")
        for end in ("in", "ans")
    },
    "submissions/submissions.yaml": """
wrong_answer/not_a.py: {score: 90}
wrong_answer/not_f.py: {score: 40}
wrong_answer/not_sample.py: {score: 100}
wrong_answer/indented.py: {score: 0}
""",
    "submissions/accepted/echo.py": ECHO.format("word") + "# SECRET\n",
    "submissions/accepted/blanks.py": ECHO.format("word + ' \\r'") + "print('  ')\n",
    "submissions/wrong_answer/not_a.py": ECHO.format("'A' if word == 'a' else word"),
    "submissions/wrong_answer/not_f.py": ECHO.format("'F' if word == 'f' else word"),
    "submissions/wrong_answer/not_sample.py": ECHO.format("word.replace('two', '2')"),
    "submissions/wrong_answer/indented.py": ECHO.format("' ' + word"),
}


@pytest.fixture
def echo(tmp_path):
    """Writes the package, with the given files changed; None removes one."""

    def write(changes=()):
        files = {**ECHO_PACKAGE, **dict(changes)}
        return write_tree(tmp_path / "echo", {name: text for name, text in files.items() if text is not None})

    return write
