"""The launcher confines the next run's process ahead. No run may be the worse for that."""

import signal
import time
from contextlib import suppress

import psutil
import pytest

from judge.base.blob import Blob
from judge.base.errors import SandboxError
from judge.model import Limits
from judge.sandbox import Command, Limit, Profile
from judge.sandbox.tiers import ISOLATING_TIERS, open_tier

WIDE = Limits(cpu_seconds=60)


@pytest.fixture(params=ISOLATING_TIERS)
def own(request):
    """A sandbox of one launcher, and a function that lists its processes, the outermost first."""
    before = set(psutil.Process().children())
    try:
        sandbox = open_tier(request.param)
    except SandboxError as error:
        pytest.skip(f"the tier {request.param} is not available: {error}")
    with sandbox:
        (launcher,) = set(psutil.Process().children()) - before
        yield sandbox, lambda: [launcher, *launcher.children(recursive=True)]


def at_rest(sandbox, processes):
    """The launcher's processes, once it has given up waiting."""
    wanted, deadline = 2 if sandbox.tier == "namespaces" else 1, time.monotonic() + 60
    while True:
        time.sleep(0.05)
        with suppress(psutil.NoSuchProcess):
            if [each.status() for each in processes()] == [psutil.STATUS_SLEEPING] * wanted:
                return processes()
        assert time.monotonic() < deadline


def test_a_request_is_served_whenever_it_comes(own):
    sandbox, processes = own
    held = at_rest(sandbox, processes)[-1]
    for number, pause_ms in enumerate([0, 0, 0, 5, 18, 19, 20, 21, 22, 40, 0]):
        time.sleep(pause_ms / 1000)
        # Another limit or a file needs another folder, for which a waiting child must make way.
        limits = Limits(60, output_mib=1 + number // 2)
        files = {"given": Blob(b"")} if number % 4 == 3 else {}
        script = f"read line; echo $line {number} *; ulimit -f"
        run = sandbox.run(Command(("/bin/sh", "-c", script), limits, stdin=Blob(b"in\n"), files=files))
        *words, blocks = run.stdout.read().decode().split()
        assert words == ["in", str(number), *(files or "*")]
        assert int(blocks) * 512 >> 20 == limits.output_mib
    assert at_rest(sandbox, processes)[-1] == held


def test_a_folder_that_was_made_ahead_has_only_its_own_files_and_limit(own):
    sandbox, _ = own
    script = "cat given; echo '' *; head -c 1500000 /dev/urandom > left"
    for number, mib in enumerate([2, 2, 2, 2, 1, 1, 1, 2]):
        files = {"given": Blob(b"%d" % number)}
        run = sandbox.run(
            Command(("/bin/sh", "-c", script), WIDE, Profile.TOOL, files=files, collect=True, folder_mib=mib)
        )
        assert run.stdout.read() == b"%d given\n" % number
        sizes = {name: content.size for name, content in run.files.items()}
        assert (run.limit, sizes) == ((None, {"left": 1500000}) if mib == 2 else (Limit.FILES, {}))


def test_waiting_is_not_part_of_the_wall_time(own):
    sandbox, _ = own
    for _ in range(5):
        time.sleep(0.015)
        asked = time.monotonic()
        run = sandbox.run(Command(("/bin/true",), WIDE))
        assert 0 < run.wall_ms <= (time.monotonic() - asked) * 1000 + run.cpu_ms


def test_a_late_kill_spares_the_next_run(own):
    sandbox, _ = own
    for _ in range(5):
        process = sandbox.start(Command(("/bin/true",), WIDE))
        time.sleep(0.008)
        process.kill()
        process.wait()
        run = sandbox.run(Command(("/bin/sleep", "0.01"), WIDE))
        assert run.ok and not run.was_told_to_kill


def test_killing_the_waiting_child_gives_no_run_a_false_result(own):
    sandbox, processes = own
    resting = at_rest(sandbox, processes)
    deadline, killed = time.monotonic() + 60, False
    while not killed:
        assert time.monotonic() < deadline
        assert sandbox.run(Command(("/bin/true",), WIDE)).ok
        for child in set(processes()) - set(resting):
            with suppress(psutil.NoSuchProcess):
                child.send_signal(signal.SIGKILL)
                killed = True
    with suppress(SandboxError):  # Our own failure, after which callers try again.
        assert sandbox.run(Command(("/bin/true",), WIDE)).ok
    assert sandbox.run(Command(("/bin/true",), WIDE)).ok
