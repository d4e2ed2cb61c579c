"""The judge as each kind of user, in each isolation tier."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.support import write_tree

ORDINARY_UID = 60123
WIDE_TIME_LIMIT = ("--time-limit", "20")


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

    def start(self, *argv, env=None):
        prefix = [sys.executable, Path(__file__).with_name("as_user.py"), str(ORDINARY_UID)]
        settings = {"XDG_CACHE_HOME": str(self.home / "cache"), "XDG_CONFIG_HOME": str(self.home / "config")}
        return subprocess.Popen(
            [*(prefix if self.changes_user else ()), sys.executable, *argv],
            env={**os.environ, **settings, "JUDGE_SANDBOX": self.tier, **(env or {})},
            cwd=self.home,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def start_judge(self, problem, solution, *flags, env=None):
        unsandboxed = ("--no-sandbox",) if self.tier == "none" else ()
        return self.start("-m", "judge", "run", problem, solution, "--json", *unsandboxed, *flags, env=env)

    def judge(self, problem, solution, *flags, env=None):
        output, messages = self.start_judge(problem, solution, *flags, env=env).communicate(timeout=900)
        assert output, messages
        report = json.loads(output)
        assert report["sandbox"] == self.tier
        return report

    def run(self, name, source, *flags, stdin="1\n", answer="ok\n", tests=1, env=None):
        """Judge a source on a fresh problem, whose tests are all alike."""
        data = {f"{n}.{kind}": text for n in range(tests) for kind, text in (("in", stdin), ("ans", answer))}
        solution = self.folder({name: source}) / name
        return self.judge(self.folder(data), solution, *WIDE_TIME_LIMIT, *flags, env=env)


def c_program(body, before=""):
    headers = (
        "arpa/inet.h errno.h fcntl.h pthread.h signal.h stdio.h stdlib.h string.h sys/mman.h sys/resource.h "
        "sys/shm.h sys/socket.h sys/stat.h sys/un.h sys/wait.h time.h unistd.h"
    )
    includes = "".join(f"#include <{header}>\n" for header in headers.split())
    return f"#define _GNU_SOURCE\n{includes}{before}\nint main(int argc, char **argv) {{\n{body}\n}}\n"
