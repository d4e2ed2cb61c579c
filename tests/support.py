"""Helpers that tests of every part share."""

import os
import shutil
import subprocess
import sys
from collections import deque
from pathlib import Path

import pytest

from tests.fork_server import ForkServer

ROOT = Path(__file__).resolve().parent.parent

# Two take turns, so that successive commands differ in their hash seeds, as new interpreters do.
_idle_servers = deque([ForkServer(), ForkServer()])
_started = set()


def require(*programs):
    """Skip the test, naming the program, unless all of them are installed."""
    for program in programs:
        if shutil.which(program) is None:
            pytest.skip(f"{program} is not installed")


def write_tree(root, files):
    """Write {relative path: text or bytes} under `root`, and return `root`."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def run_command(module, *args, env=None, timeout=900, fork=True, **options):
    """Run `python -m MODULE ARGS` as a user would. No command may ever end in a traceback of its own.

    It gets a new interpreter on the first use of each subcommand, without `fork`, and where `env` or
    `options` ask for what a fork cannot give. Otherwise it is forked from one that is running.
    """
    argv = ("-m", module, *map(str, args))
    options.update(env={**os.environ, **(env or {})}, timeout=timeout)
    fork = fork and argv[:3] in _started and options.keys() <= {"env", "timeout", "cwd"}
    _started.add(argv[:3])
    done = _run_forked(argv, options) if fork else None
    done = done or subprocess.run([sys.executable, *argv], capture_output=True, encoding="utf-8", **options)
    assert f'File "{ROOT}/{module}/' not in done.stderr, done.stderr
    assert "internal error" not in done.stderr, done.stderr
    return done


def _run_forked(argv, options):
    """None if no server is idle, or fits the environment."""
    try:
        server = _idle_servers.popleft()
    except IndexError:
        return None
    try:
        return server.run(*argv, **options) if server.can_run(options["env"]) else None
    finally:
        _idle_servers.append(server)


def judge(*args, **options):
    return run_command("judge", *args, **options)


def testgen(*args, **options):
    return run_command("testgen", *args, **options)


testgen.__test__ = False
