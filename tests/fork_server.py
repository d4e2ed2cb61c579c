"""Runs Python as a fork of an interpreter that has imported judge and testgen already.

Most commands under test take longer to import than to run. A fork is still a process of its own, with its own
environment, folder, streams and exit status, and it inherits nothing from an earlier command.
"""

import atexit
import gc
import importlib
import json
import os
import pkgutil
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

_START_UP_VARIABLES = ("PYTHON", "LANG", "LC_", "LD_", "TZ")
_LAZY_LIBRARIES = ("concurrent.futures.thread", "jsonschema", "wcwidth")
# Programs, which act when imported; and the cluster, which few commands need.
_NOT_IMPORTED = ("__main__", "fork_server", "template", "cluster")


class ForkServer:
    """Runs one command at a time. `prefix` starts the interpreter, for example as another user."""

    def __init__(self, prefix=()):
        self._prefix = prefix
        self._settings = _start_up_settings(os.environ)
        self._environment = dict(os.environ)
        self._process = None
        atexit.register(self.close)

    def can_run(self, env):
        """Some variables are read only as an interpreter starts."""
        return _start_up_settings(env) == self._settings

    def run(self, *argv, env, cwd=None, timeout=900):
        """As subprocess.run of `python -m MODULE ARGS` or `python -c CODE ARGS`, capturing text."""
        argv = list(map(str, argv))
        request = {"argv": argv, "env": env, "cwd": os.path.abspath(cwd or "."), "timeout": timeout}
        if self._process is None:
            self._start()
        with _text_file() as output, _text_file() as messages:
            try:
                text = json.dumps(request, default=os.fspath).encode()
                socket.send_fds(self._socket, [text], [output.fileno(), messages.fileno()])
                status = int(self._socket.recv(16))
            except BaseException:
                self.close()
                raise
            output.seek(0)
            messages.seek(0)
            done = subprocess.CompletedProcess(argv, status, output.read(), messages.read())
        if status == -signal.SIGALRM:
            raise subprocess.TimeoutExpired(argv, timeout, done.stdout, done.stderr)
        return done

    def close(self):
        if self._process is not None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._socket.close()
            self._process = None

    def _start(self):
        self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [*self._prefix, sys.executable, "-P", __file__],
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                env=self._environment,
                process_group=0,
            )


def _start_up_settings(env):
    return {name: value for name, value in env.items() if name.startswith(_START_UP_VARIABLES)}


def _text_file():
    return tempfile.TemporaryFile("w+", encoding="utf-8")


def _import_all(name):
    # A module that cannot be imported is for the command that needs it to report.
    with suppress(ImportError):
        for found in pkgutil.iter_modules(getattr(importlib.import_module(name), "__path__", ())):
            if found.name not in _NOT_IMPORTED:
                _import_all(f"{name}.{found.name}")


def _serve():
    """Returns only in a fork, with its request and its streams."""
    with socket.socket(fileno=os.dup(0)) as client:
        while True:
            text, streams, _, _ = socket.recv_fds(client, 1 << 20, 2)
            if not text:
                sys.exit()
            if (pid := os.fork()) == 0:
                return json.loads(text), streams
            for stream in streams:
                os.close(stream)
            client.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def _run(request, streams):
    for number, stream in enumerate((os.open(os.devnull, os.O_RDONLY), *streams)):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    tempfile.tempdir = None
    signal.setitimer(signal.ITIMER_REAL, request["timeout"] or 0)
    flag, target, *args = request["argv"]
    sys.argv = [flag, *args]
    if flag == "-m":
        runpy.run_module(target, run_name="__main__", alter_sys=True)
    else:
        exec(target, {"__name__": "__main__"})


def _run_and_exit(request, streams):
    """Ends as an interpreter does, but without freeing each object, which takes as long as a command."""
    status = 0
    try:
        _run(request, streams)
    except SystemExit as stop:
        if not isinstance(stop.code, int | None):
            raise
        status = stop.code or 0
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    _import_all("judge")
    _import_all("testgen")
    for library in _LAZY_LIBRARIES:
        importlib.import_module(library)
    gc.freeze()  # A collection would touch, and so copy, every page.
    _run_and_exit(*_serve())
