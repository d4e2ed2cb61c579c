"""A caller may take a program's stderr through a pipe."""

import os

import pytest

from judge import Limits, open_sandbox
from judge.sandbox import Command


@pytest.mark.parametrize("no_sandbox", [False, True])
def test_stderr_goes_to_the_pipe_and_the_next_run_has_its_own(no_sandbox):
    argv, limits = ("/bin/sh", "-c", "echo out; echo err >&2"), Limits(cpu_seconds=20)
    ours, theirs = os.pipe()
    with open_sandbox(no_sandbox=no_sandbox) as sandbox, open(ours, "rb") as pipe:
        process = sandbox.start(Command(argv, limits, stderr=theirs))
        os.close(theirs)
        assert pipe.read() == b"err\n"
        run = process.wait()
        assert (run.stdout.read(), run.stderr) == (b"out\n", b"")
        assert sandbox.run(Command(argv, limits)).stderr == b"err\n"
