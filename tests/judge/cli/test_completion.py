"""Tab, pressed in the real shells after the setup that the manual gives."""

import os
import subprocess
import sys

import pexpect
import pytest

from tests.support import ROOT, require, write_tree

SHELLS = {
    "bash": ("bash --norc -i", "judge completion bash > ~/setup; . ~/setup"),
    "zsh": ("zsh -f -i", "autoload -U compinit; compinit -u -D; judge completion zsh > ~/setup; . ~/setup"),
    "fish": ("fish --no-config -i", "judge completion fish > ~/setup; source ~/setup"),
}
# Prints its arguments, unless it is asked to complete them, or for the script.
LAUNCHER = """#!/bin/sh
[ -n "$_ARGCOMPLETE" -o "$1" = completion ] && exec "{python}" -m {tool} "$@"
printf 'GOT'; printf '[%s]' "$@"; echo END
"""


@pytest.mark.slow
@pytest.mark.parametrize("shell", SHELLS)
def test_in_a_shell(shell, tmp_path):
    require(shell)
    write_tree(tmp_path, {"work/my sol.cpp": "", "work/tests/1.in": ""})
    for tool in ("judge", "testgen"):
        write_tree(tmp_path, {f"bin/{tool}": LAUNCHER.format(python=sys.executable, tool=tool)})
        (tmp_path / "bin" / tool).chmod(0o755)
    env = {"HOME": str(tmp_path), "PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "TERM": "dumb"}
    command, setup = SHELLS[shell]
    options = {"cwd": tmp_path / "work", "env": env | {"PYTHONPATH": str(ROOT)}, "dimensions": (50, 300)}
    with pexpect.spawn(command, encoding="utf-8", timeout=120, **options) as terminal:
        terminal.sendline(f"{setup}; judge ready")
        terminal.expect_exact("GOT[ready]END")
        for keys, words in (
            ("judge ru\tweightedb\tmy\t--lang\tpas\t", "[run][weightedbpe][my sol.cpp][--language][pascal]"),
            ("testgen exp\ttes\t1\t--format hyd\t", "[export][tests/1.in][--format][hydro]"),
        ):
            terminal.sendline(keys)
            terminal.expect("GOT(.*)END")
            assert terminal.match[1] == words


def offered(line, tmp_path):
    out = tmp_path / ".offered"
    env = {"_ARGCOMPLETE": "1", "_ARGCOMPLETE_STDOUT_FILENAME": str(out), "PYTHONPATH": str(ROOT)}
    env |= {"COMP_LINE": line, "COMP_POINT": str(len(line))}
    subprocess.run([sys.executable, "-m", line.split()[0]], env=os.environ | env, cwd=tmp_path, check=True)
    return set(out.read_text().split())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("judge run p s --checker t", {"tokens", "two.py", "tests/"}),
        ("judge receive t", {"tests/"}),
        ("judge run p s --time-limit t", set()),
        ("judge run p weighted", set()),
        ("testgen statement p --language p", set()),
    ],
)
def test_an_argument_is_offered_only_what_fits(line, words, tmp_path):
    assert offered(line, write_tree(tmp_path, {"two.py": "", "tests/1.in": ""})) == words


def test_other_commands_do_not_load_the_library():
    code = "import sys, judge.cli; judge.cli.main(['list']); sys.exit('argcomplete' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True).returncode == 0
