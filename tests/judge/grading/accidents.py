"""Things that befall a running grader. They touch only the processes and folders that a test has made."""

import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from subprocess import PIPE

import psutil
import pytest

from tests.support import require

SMALL_DISK = "size=64m"


class Grader:
    """`judge`, as a process. With mount options for a `disk`, its cache is on one, in a private namespace."""

    def __init__(self, root, tier, *, disk=None):
        self.log, self.process = root / "log", None
        self._tier, self._env, self._prefix = tier, {"JUDGE_SANDBOX": tier}, []
        self._cleanup = ExitStack()
        if disk:
            self._mount(root / "disk", disk)
        if os.geteuid() == 0:  # Root could lift a hard limit.
            require("setpriv")
            self._prefix += ["setpriv", "--bounding-set=-sys_resource"]

    def _mount(self, folder, options):
        require("unshare", "nsenter")
        if os.geteuid() != 0:
            pytest.skip("this needs root")
        folder.mkdir()
        script = 'mount -t tmpfs -o "$1" disk "$0" && echo && read -r _'
        command = ["unshare", "--mount", "sh", "-c", script, folder, options]
        keeper = self._cleanup.enter_context(subprocess.Popen(command, stdin=PIPE, stdout=PIPE))
        assert keeper.stdout.readline() == b"\n"
        self.disk = Path(f"/proc/{keeper.pid}/root{folder}")
        self._prefix += ["nsenter", "--mount", "--target", str(keeper.pid)]
        self._env |= {"XDG_CACHE_HOME": str(folder), "TMPDIR": str(folder)}

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with self._cleanup:
            if self.process and self.is_running():
                send([self.process], signal.SIGKILL)
                self.process.wait()

    def start(self, *arguments, before=":", module="judge"):
        """`before` is run by its shell."""
        command = shlex.join(map(str, (sys.executable, "-m", module, *arguments)))
        script = f"{before}; exec {command} {'--no-sandbox' * (self._tier == 'none')}"
        with self.log.open("w") as log:
            self.process = psutil.Popen(
                [*self._prefix, "bash", "-c", script], env=os.environ | self._env, stdout=log, stderr=log
            )
        return self

    def finish(self):
        """The exit status, and all that it said."""
        status, said = self.process.wait(900), self.log.read_text()
        assert "internal error" not in said and "Traceback" not in said, said
        return status, said

    def run(self, *arguments, before=":"):
        return self.start(*arguments, before=before).finish()

    def is_running(self):
        return self.process.poll() is None

    def descendants(self):
        with suppress(psutil.Error):
            return self.process.children(recursive=True)
        return []

    def wait_for(self, name):
        """A descendant whose command line has `name` in it; None once the grader has ended."""
        while self.is_running():
            for process in self.descendants():
                with suppress(psutil.Error):
                    if name in " ".join(process.cmdline()[:4]):
                        return process
            time.sleep(0.005)
        return None


def send(processes, number):
    for process in processes:
        with suppress(psutil.Error):
            process.send_signal(number)


@contextmanager
def frozen(processes):
    send(processes, signal.SIGSTOP)
    try:
        yield
    finally:
        send(processes, signal.SIGCONT)


@contextmanager
def edited(path):
    """To other content of the same size. Its date is put back too."""
    content, status = path.read_bytes(), path.stat()
    path.write_bytes(content.replace(b"1", b"7"))
    try:
        yield
    finally:
        path.write_bytes(content)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@contextmanager
def filled(disk):
    with suppress(OSError), (disk / "filler").open("wb", 0) as stream:
        while True:
            stream.write(bytes(1 << 20))
    try:
        yield
    finally:
        (disk / "filler").unlink(missing_ok=True)


@contextmanager
def loaded(programs_for_each_core):
    spin = "import time\nend = time.time() + 300\nwhile time.time() < end: pass"
    with ExitStack() as stack:
        for _ in range(programs_for_each_core * len(os.sched_getaffinity(0))):
            # Linux may share the cores out by session.
            program = subprocess.Popen([sys.executable, "-S", "-c", spin], start_new_session=True)
            stack.callback(stack.enter_context(program).kill)
        yield


def cached_files(disk):
    """All but the working folders, where a change cannot be told from the program's own."""
    for parent, folders, names in os.walk(disk / "judgebox"):
        folders[:] = sorted(set(folders) - {"work"})
        yield from (Path(parent, name) for name in sorted(names))


def empty(path):
    with suppress(OSError):  # A running program cannot be written to.
        os.truncate(path, 0)


def remove(path):
    path.unlink(missing_ok=True)
