"""`judge run --watch` follows all that a verdict rests on."""

import json
import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support import require, write_tree

pytestmark = pytest.mark.slow

SUM = "print(sum(map(int, input().split())))\n"
CONFIG = "version: 1\nlimits: {cpu_seconds: 20}\n"
FOLDER = {"a.py": SUM, "judgebox.yaml": CONFIG, "1.in": "1 2\n", "1.ans": "3\n"}


@contextmanager
def watching(folder, *args):
    """Yields a function that saves files, and returns the next report's verdicts, or its message."""
    argv = [sys.executable, "-m", "judge", "run", *args, "--watch", "--json"]
    with subprocess.Popen(
        argv, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0
    ) as process:

        def after(files=None, *, seconds=120):
            for name, text in (files or {}).items():
                (folder / name).unlink() if text is None else write_tree(folder, {name: text})
            if not select.select([process.stdout], [], [], seconds)[0]:
                return None
            report = json.loads(process.stdout.readline())
            verdicts = " ".join(case["verdict"] for case in report["cases"])
            return verdicts or f"{report['verdict']} {report['message']}".strip()

        after.stderr = process.stderr
        try:
            yield after
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 130


def test_the_solution_the_tests_and_the_settings(tmp_path):
    with watching(write_tree(tmp_path, FOLDER), "a.py") as after:
        assert after() == "AC"
        assert after({"1.ans": "3.0\n"}) == "WA"
        assert (
            after({"judgebox.yaml": CONFIG + "checker: {name: tokens, args: [float_tolerance, '1e-6']}"})
            == "AC"
        )
        assert after({"more/2.in": "2 2\n"}).startswith("JE more/2.in: this input has no answer")
        assert after({"more/2.ans": "5\n"}) == "AC WA"
        assert after({"a.py": "print(5)"}) == "WA AC"
        assert after({"1.in": None, "1.ans": None}) == "AC"
        assert after({"b.py": SUM, "notes.md": "", ".a.py.swp": ""}, seconds=1) is None
        assert after({"a.py": None}) == "JE a.py: no such file"
        assert after({"a.py": SUM}) == "WA"


def test_a_large_answer_that_keeps_its_size_and_date(tmp_path):
    answer = (
        write_tree(tmp_path, {**FOLDER, "a.py": "print('3' * 5000)", "1.ans": "3" * 5000 + "\n"}) / "1.ans"
    )
    with watching(tmp_path, "a.py") as after:
        assert after() == "AC"
        before = answer.stat()
        answer.write_text("4" * 5000 + "\n")
        os.utime(answer, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert after() == "WA"


def test_a_verdict_that_is_outdated_before_it_is_ready_is_never_shown(tmp_path):
    slow_on_2 = "import time; line = input(); time.sleep(2 * line.count('9')); print(3)"
    write_tree(tmp_path, {**FOLDER, "a.py": slow_on_2, "2.in": "9\n", "2.ans": "3\n"})
    with watching(tmp_path, "a.py", "-j1") as after:
        assert after.stderr.readline() == b"[1/2] AC  1\n"
        assert after({"1.ans": "4\n", "2.in": "0\n"}) == "WA AC"


def test_headers_and_a_checker_outside_the_problem(tmp_path):
    require("gcc")
    source = (
        '#include <stdio.h>\n#include "near.h"\n#include <far.h>\nint main() { printf("%d", NEAR + FAR); }'
    )
    checker = "import sys, rule; sys.exit(42 if sys.stdin.read().strip() == rule.RIGHT else 43)"
    files = {"p/1.in": "\n", "p/1.ans": "3\n", "s/a.c": source, "s/near.h": "#define NEAR 1"}
    files |= {"lib/far.h": "#define FAR 2", "c/check.py": checker, "c/rule.py": "RIGHT = '3'"}
    with watching(write_tree(tmp_path, files), "p", "s/a.c", "-Ilib", "--checker=icpc:c/check.py") as after:
        assert after() == "AC"
        assert after({"s/near.h": "#define NEAR 2"}) == "WA"
        assert after({"lib/far.h": "#define FAR 1"}) == "AC"
        assert after({"c/rule.py": "RIGHT = '4'"}) != "AC"


def test_the_problems_hidden_include_folder(tmp_path):
    require("gcc")
    source = '#include <stdio.h>\n#include <k.h>\nint main() { printf("%d", K); }'
    files = {"judgebox.yaml": CONFIG + "include_dirs: .lib", ".lib/k.h": "#define K 3", "a.c": source}
    with watching(write_tree(tmp_path, {**FOLDER, **files}), "a.c") as after:
        assert after() == "AC"
        assert after({".lib/k.h": "#define K 4"}) == "WA"
