"""The judge as each kind of user, in each isolation tier."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.fork_server import ForkServer
from tests.support import write_tree

ORDINARY_UID = 60123
WIDE_TIME_LIMIT = ("--time-limit", "20")
AS_ORDINARY_USER = (sys.executable, Path(__file__).with_name("as_user.py"), str(ORDINARY_UID))

_FORK_SERVERS = {False: ForkServer(), True: ForkServer(AS_ORDINARY_USER)}


@dataclass(frozen=True)
class Place:
    user: str
    tier: str
    home: Path

    @property
    def changes_user(self):
        return self.user == "ordinary" and os.geteuid() == 0

    def folder(self, files):
        """A new folder that belongs to the place's user."""
        root = write_tree(Path(tempfile.mkdtemp(dir=self.home)), files)
        root.chmod(0o755)  # The sandbox must hold without the help of file permissions.
        for path in (root, *root.rglob("*")) if self.changes_user else ():
            os.chown(path, ORDINARY_UID, ORDINARY_UID)
        return root

    def package(self, limits, files=()):
        """A package of one test, whose answer is `ok`, with these keys under `limits`."""
        config = "problem_format_version: 2025-09\nname: One\nuuid: 6f1e7a52-0c55-4f0e-9d1b-3a8c2b7d9e10\n"
        data = {"data/secret/1.in": "1\n", "data/secret/1.ans": "ok\n"}
        return self.folder({"problem.yaml": f"{config}limits: {{{limits}}}\n", **data, **dict(files)})

    def start(self, *argv, env=None):
        """Python with these arguments, in a new interpreter."""
        return subprocess.Popen(
            [*(AS_ORDINARY_USER if self.changes_user else ()), sys.executable, *argv],
            env=self._environment(env),
            cwd=self.home,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def python(self, *argv, env=None):
        """The output and the messages of `python -m ...` or `python -c ...`, forked where possible."""
        server, environment = _FORK_SERVERS[self.changes_user], self._environment(env)
        if not server.can_run(environment):
            return self.start(*argv, env=env).communicate(timeout=900)
        done = server.run(*argv, env=environment, cwd=self.home)
        return done.stdout, done.stderr

    def start_judge(self, problem, solution, *flags, env=None):
        return self.start(*self._judge_arguments(problem, solution, *flags), env=env)

    def judge(self, problem, solution, *flags, env=None):
        output, messages = self.python(*self._judge_arguments(problem, solution, *flags), env=env)
        assert output, messages
        report = json.loads(output)
        assert report["sandbox"] == self.tier
        return report

    def run(self, name, source, *flags, stdin="1\n", answer="ok\n", tests=1, env=None):
        """Judge a source on a fresh problem, whose tests are all alike."""
        data = {f"{n}.{kind}": text for n in range(tests) for kind, text in (("in", stdin), ("ans", answer))}
        solution = self.folder({name: source}) / name
        return self.judge(self.folder(data), solution, *WIDE_TIME_LIMIT, *flags, env=env)

    def run_each(self, bodies, times=1):
        """The results of {name: body of a C `main`}, each on tests of its own, with the answer `ok`.

        They are compiled as one program, which reads from the input which of them to run.
        """
        branches = "".join(f"case {n}: {{ {body} }} break;\n" for n, body in enumerate(bodies.values()))
        source = c_program(f'int chosen = -1; scanf("%d", &chosen);\nswitch (chosen) {{\n{branches}}}')
        names = [name for name in bodies for _ in range(times)]
        data = {f"{n}.in": f"{n // times}\n" for n in range(len(names))}
        problem = self.folder(data | {f"{n}.ans": "ok\n" for n in range(len(names))})
        report = self.judge(problem, self.folder({"a.c": source}) / "a.c", *WIDE_TIME_LIMIT)
        assert len(report["cases"]) == len(names), report
        return [{**case, "name": names[int(case["name"])]} for case in report["cases"]]

    def _judge_arguments(self, problem, solution, *flags):
        unsandboxed = ("--no-sandbox",) if self.tier == "none" else ()
        return "-m", "judge", "run", problem, solution, "--json", *unsandboxed, *flags

    def _environment(self, changes):
        settings = {"XDG_CACHE_HOME": str(self.home / "cache"), "XDG_CONFIG_HOME": str(self.home / "config")}
        return {**os.environ, **settings, "JUDGE_SANDBOX": self.tier, **(changes or {})}


def c_program(body, before=""):
    headers = (
        "arpa/inet.h errno.h fcntl.h pthread.h signal.h stdio.h stdlib.h string.h sys/mman.h sys/resource.h "
        "sys/shm.h sys/socket.h sys/stat.h sys/un.h sys/wait.h time.h unistd.h"
    )
    includes = "".join(f"#include <{header}>\n" for header in headers.split())
    return f"#define _GNU_SOURCE\n{includes}{before}\nint main(int argc, char **argv) {{\n{body}\n}}\n"
