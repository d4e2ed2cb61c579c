"""A rig that forks each `judge` from a server which has done the imports: they are most of a short run."""

import multiprocessing
import os
import runpy
import signal
import sys
from pathlib import Path

from benchmarks.cluster_rig import Child, Rig

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["pytest", "judge.cli.grade", "judge.jobs.cluster.worker", __name__])


class ForkingRig(Rig):
    forks = True
    """Off for a test that needs a process's own imports, arguments or environment."""

    def start(self, *argv, env=None):
        if not (self.forks and argv[:3] == (sys.executable, "-m", "judge")):
            return super().start(*argv, env=env)
        log = self.folder / f"{len(self.children)}.log"
        self.children.append(_ForkedChild(list(map(str, argv[2:])), log, {**os.environ, **env}))
        return self.children[-1]


class _ForkedChild(Child):
    def __init__(self, argv, log, env):
        log.touch()
        self._log, self.process = log, _Process(target=_run_judge, args=(argv, log, env))
        self.process.start()


class _Process(_CONTEXT.Process):
    """With the methods of a Popen."""

    def poll(self):
        return self.exitcode

    def wait(self, timeout=None):
        self.join(timeout)
        return self.exitcode

    def send_signal(self, number):
        os.kill(self.pid, number)


def _run_judge(argv, log, env):
    with log.open("wb") as stream:
        os.dup2(stream.fileno(), 1)
        os.dup2(stream.fileno(), 2)
    os.environ.clear()
    os.environ.update(env)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    runpy.run_path(Path(env["PYTHONPATH"].split(os.pathsep)[0], "sitecustomize.py"))
    sys.argv = argv
    runpy.run_module("judge", run_name="__main__")
