"""A command may ask for a smaller stack and fewer tasks than the sandbox's own limits."""

from dataclasses import replace

import pytest

from judge import Limits, open_sandbox
from judge.sandbox import Command, Limit, Profile


@pytest.mark.parametrize("no_sandbox", [False, True])
def test_they_hold_for_that_command_only(no_sandbox):
    script = "ulimit -s; sleep 0.5 | sleep 0.5"
    command = Command(("/bin/sh", "-c", script), Limits(cpu_seconds=20, memory_mib=64), Profile.TOOL)
    with open_sandbox(no_sandbox=no_sandbox) as sandbox:
        narrow = sandbox.run(replace(command, stack_kib=1000, max_tasks=2))
        usual = sandbox.run(command)
    assert (narrow.stdout.read(), narrow.limit) == (b"1000\n", Limit.TASKS)
    assert usual.ok and int(usual.stdout.read()) >= 64 << 10
