"""Writes the fixtures of a release. Run it with that release's own Python, and never edit what it wrote:

RELEASE/.venv/bin/python tests/compatibility/record_release.py tests/compatibility/COMMIT
"""

import inspect
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from interface import describe, flags_of

import judge

# These have no `__all__`, yet the public functions take, return or raise what they define.
ALSO_PUBLIC = """judge.blob judge.catalog judge.errors judge.grading.scoring judge.model judge.overrides
judge.storage judge.text testgen.errors testgen.progress""".split()  # noqa: SIM905

# `shell` names no program to look for, so its toolchain has the same key on every machine.
LANGUAGES = """\
[c]
flags = ["-std=gnu11", "-O1", "-DFROM_CONFIG"]

[greeter]
like = "python3"
extensions = [".greeter"]
env = { GREETING = "hello" }

[shell]
name = "Shell"
extensions = [".sh"]
compile = ["/bin/sh", "-n", "{entry}"]
run = ["/bin/sh", "{folder}/{entry}"]
self_test = "read a b; echo $((a + b))"
"""
SUM = {"1.in": "1 2\n", "1.ans": "3\n", "2.in": "300 4\n", "2.ans": "304\n"}
ADD = "read a b; echo $((a + b))\n"
CONTEST = {
    **{f"sum/{name}": text for name, text in SUM.items()},
    **{f"checked/data/secret/{name}": text for name, text in SUM.items()},
    "checked/problem.yaml": "name: Checked sum\nvalidation: custom\n",
    "checked/submissions/accepted/add.py": "print(sum(map(int, input().split())))\n",
    "checked/output_validators/check.py": (
        "import sys\nsys.exit(42 if sys.stdin.read().split() == open(sys.argv[2]).read().split() else 43)\n"
    ),
    **{f"{name}/1.in": "\n" for name in ("matches", "count")},
    **{f"{name}/1.out": "a\nb\n" for name in ("matches", "count")},
    "roster.csv": "id,name\n1,ann\n2,bob\n3,cy\n4,dee\n",
    "class/ann/sum.sh": ADD,
    "class/ann/checked.sh": ADD,
    "class/ann/stretch.sh": "echo -7\n",
    "class/ann/matches.sh": "echo a; echo x\n",
    "class/ann/count.sh": "echo a; echo x\n",
    "class/bob/sum.py": "from adding import add\nprint(add(*map(int, input().split())))  # é\n",
    "class/bob/adding.py": "def add(a, b):\n    return a + b if a < 100 else 0\n",
    "class/bob/checked.sh": "exit 3\n",
    "class/cy/sum.c": (
        '#include <stdio.h>\n#include "add.h"\n'
        'int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", ADD(a, b)); }\n'
    ),
    "class/cy/add.h": "#define ADD(a, b) ((a) + (b))\n",
    "class/cy/checked.sh": "if\n",
}
DMOJ_CHECKERS = {"matches": "{name: linematches, args: {point_distribution: [1, 1]}}", "count": "linecount"}
PROBLEMS = ("contest/sum", "contest/checked", "stretch", "contest/matches", "contest/count")


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")


def write_json(name, entries):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    write(name, "{\n" + ",\n".join(lines) + "\n}\n")


def run(tool, *arguments):
    # The store would otherwise name this machine as the worker.
    code = f"import socket, {tool}.cli; socket.gethostname = lambda: 'grader'; exit({tool}.cli.main())"
    done = subprocess.run([sys.executable, "-c", code, *arguments], stdout=subprocess.PIPE, text=True)
    assert done.returncode in (0, 1), arguments
    return done.stdout


def public_names():
    root = Path(judge.__file__).parent.parent
    for path in sorted(
        path for top in ("judge", "testgen", "reference") for path in (root / top).rglob("*.py")
    ):
        home = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        if home in ALSO_PUBLIC or re.search("^__all__ = ", path.read_text("utf-8"), re.MULTILINE):
            module = import_module(home)
            own = (name for name, thing in vars(module).items() if inspect.getmodule(thing) is module)
            for name in getattr(module, "__all__", None) or sorted(name for name in own if name[0] != "_"):
                yield f"{home}:{name}", describe(getattr(module, name))


def record_interface():
    write_json("names.json", dict(public_names()))
    commands = [
        (tool, name) for tool in ("judge", "testgen") for name in import_module(f"{tool}.cli").COMMANDS
    ]
    write_json("flags.json", {" ".join(command): flags_of(*command) for command in commands})


def record_packages():
    run("testgen", "new", "stretch")
    plan = Path("stretch/generators/plan.yaml")
    plan.write_text(plan.read_text().replace("n=10^5", "n=12").replace("n=100", "n=8"))
    # On tests this small, the naive solution is right.
    Path("stretch/submissions/time_limit_exceeded/naive.py").rename("stretch/submissions/accepted/naive.py")
    Path("stretch/submissions/time_limit_exceeded").rmdir()
    plan.write_text(plan.read_text().replace("time_limit_exceeded", "accepted"))
    Path("stretch/submissions/submissions.yaml").unlink()
    run("testgen", "build", "stretch")
    run("testgen", "kit", "stretch", "--out", "kit")
    run(
        "testgen", "export", "stretch", "--format", "plain", "--file-io", "stretch", "--out", "file-io-export"
    )
    write(
        "run.json",
        run("judge", "run", "stretch", "stretch/submissions/wrong_answer/empty_stretch.py", "--json"),
    )


def record_store(out):
    """The second grading is after a change of points, which ab6b4d5 got wrong for `matches` and `count`."""
    for name, text in CONTEST.items():
        write(f"contest/{name}", text)
    for points in (10, 20):
        for name, checker in DMOJ_CHECKERS.items():
            cases = f"test_cases:\n- {{in: 1.in, out: 1.out, points: {points}}}\n"
            write(f"contest/{name}/init.yml", f"checker: {checker}\n{cases}")
        options = ("--submissions", "contest/class", "--roster", "contest/roster.csv", "--out", out)
        run("judge", "grade", *PROBLEMS, *options)
    for name in ("results.sqlite", "gradebook.csv", "not-graded.csv"):
        shutil.copy(out / name, name)


if __name__ == "__main__":
    os.mkdir(sys.argv[1])
    os.chdir(sys.argv[1])
    os.environ.pop("JUDGE_BROKER", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CONFIG_HOME=os.path.abspath("config"), XDG_CACHE_HOME=scratch)
        write("config/judgebox/languages.toml", LANGUAGES)
        record_interface()
        record_packages()
        record_store(Path(scratch, "out"))
