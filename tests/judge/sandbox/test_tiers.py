import os
import signal
import sys
import threading
import time

import psutil
import pytest

from judge.base.blob import Blob
from judge.base.errors import SandboxError
from judge.model import Limits
from judge.sandbox import Command, Limit, open_sandbox
from tests.judge.sandbox.places import c_program
from tests.support import judge, require, write_tree

WIDE = Limits(cpu_seconds=60)


def shell(script, limits=WIDE, **options):
    return Command(("/bin/sh", "-c", script), limits, **options)


@pytest.fixture
def arguments(tmp_path):
    write_tree(tmp_path, {"p/1.in": "1\n", "p/1.ans": "1\n", "a.py": "print(1)"})
    return "run", tmp_path / "p", tmp_path / "a.py"


@pytest.mark.parametrize(("tier", "advice"), [("none", "--no-sandbox"), ("chroot", "namespaces or landlock")])
def test_the_environment_cannot_turn_isolation_off(arguments, tier, advice):
    done = judge(*arguments, env={"JUDGE_SANDBOX": tier})
    assert done.returncode == 2
    assert advice in done.stderr


# As a container's seccomp profile would: argv[1] names what is taken away.
RESTRICTED = """
import errno, os, sys, pyseccomp as seccomp
rules = seccomp.SyscallFilter(seccomp.ALLOW)
rules.add_rule(seccomp.ERRNO(errno.EPERM), "clone", seccomp.Arg(0, seccomp.MASKED_EQ, 1 << 28, 1 << 28))
if sys.argv[1] == "both":
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), 444)
rules.load()
os.environ.pop("JUDGE_SANDBOX")
os.execv(sys.executable, [sys.executable, "-m", "judge", *sys.argv[2:]])
"""


def restricted(place, what):
    root = place.folder({"p/1.in": "1\n", "p/1.ans": "1\n", "a.c": c_program('puts("1");')})
    process = place.start("-c", RESTRICTED, what, "run", root / "p", root / "a.c")
    return *process.communicate(), process.returncode


@pytest.mark.slow
def test_without_user_namespaces_landlock_is_chosen(open_place):
    output, _, status = restricted(open_place("ordinary", "landlock"), "namespaces")
    assert status == 0
    assert "sandbox: landlock" in output


@pytest.mark.slow
def test_with_no_tier_the_judge_refuses_and_says_what_to_do(open_place):
    output, messages, status = restricted(open_place("ordinary", "landlock"), "both")
    assert (status, output) == (3, "")
    assert all(part in messages for part in ("namespaces: clone", "landlock: ", "--no-sandbox"))


@pytest.mark.slow
def test_root_with_a_default_containers_capabilities(open_place):
    require("setpriv")
    place = open_place("root", "landlock")
    root = place.folder({"p/1.in": "1\n", "p/1.ans": "True\n", "a.py": "import os; print(os.getuid() > 0)"})
    kept = "-all,+chown,+dac_override,+fowner,+fsetid,+kill,+setgid,+setuid,+setpcap"
    script = "import os, sys; os.execvp('setpriv', sys.argv[1:])"
    command = (
        "setpriv",
        "--bounding-set",
        kept,
        sys.executable,
        "-m",
        "judge",
        "run",
        root / "p",
        root / "a.py",
    )
    output, messages = place.start("-c", script, *command).communicate()
    assert "AC: total 100/100" in output, messages


def test_a_killed_launcher_is_our_failure_and_the_next_run_is_unharmed():
    before = set(psutil.Process().children(recursive=True))
    with open_sandbox() as sandbox:
        process = sandbox.start(shell("while :; do :; done"))
        for launcher in set(psutil.Process().children()) - before:
            launcher.send_signal(signal.SIGKILL)
        with pytest.raises(SandboxError, match="launcher"):
            process.wait()
        assert sandbox.run(shell("echo fine")).stdout.read() == b"fine\n"


def test_a_missing_program_is_our_failure(sandbox):
    with pytest.raises(SandboxError, match="/bin/no-such-program"):
        sandbox.run(Command(("/bin/no-such-program",), WIDE))


@pytest.mark.parametrize("size", [0, 1, 65535, 65536, 65537, 3_000_000])
def test_output_comes_back_whole_and_outlives_the_next_run(sandbox, size):
    content = os.urandom(size)
    run = sandbox.run(Command(("/bin/cat",), WIDE, stdin=Blob(content)))
    sandbox.run(Command(("/bin/cat",), WIDE, stdin=Blob(bytes(100_000))))
    assert run.stdout.read() == content


@pytest.mark.parametrize("size", [5, 16384, 20000, 32768, 32769, 500_000])
def test_stderr_keeps_its_start_and_its_end(sandbox, size):
    content = os.urandom(size)
    run = sandbox.run(shell("exec cat >&2", stdin=Blob(content)))
    assert run.stderr == (content if size <= 32768 else content[:16384] + b"\n[...]\n" + content[-16384:])


@pytest.mark.parametrize(("size", "limit"), [(1 << 20, None), ((1 << 20) + 1, Limit.OUTPUT)])
def test_the_output_limit_is_exact(sandbox, size, limit):
    command = Command(("/bin/cat",), Limits(60, output_mib=1), stdin=Blob(bytes(size)))
    assert sandbox.run(command).limit is limit


def test_alone_waits_for_running_programs_and_holds_back_new_ones(sandbox):
    events = []
    first = sandbox.start(Command(("/bin/sleep", "0.3"), WIDE))
    queued = threading.Event()

    def rerun():
        queued.set()
        with sandbox.alone():
            events.append("alone")
            time.sleep(0.3)
            sandbox.run(shell(":"))
            events.append("alone ends")

    def latecomer():
        while "alone" not in events:
            time.sleep(0.01)
        sandbox.run(shell(":"))
        events.append("latecomer")

    threads = [threading.Thread(target=target) for target in (rerun, latecomer)]
    for thread in threads:
        thread.start()
    queued.wait()
    time.sleep(0.1)
    events.append("first")
    first.wait()
    for thread in threads:
        thread.join()
    assert events == ["first", "alone", "alone ends", "latecomer"]


def test_closing_never_turns_a_killed_program_into_a_result():
    sandbox = open_sandbox()
    process = sandbox.start(Command(("/bin/sleep", "100"), WIDE))
    sandbox.close()
    with pytest.raises(SandboxError, match="closed"):
        process.wait()
