"""What a program and all that it starts have used, as psutil shows it. For the `none` tier."""

import os
import resource
import signal
import sys
from contextlib import suppress
from pathlib import Path

import psutil

_PAUSED_STATES = (psutil.STATUS_STOPPED, psutil.STATUS_DISK_SLEEP)
_RUSAGE_UNITS_PER_KIB = 1024 if sys.platform == "darwin" else 1


class ProcessTree:
    """Its root is a child of ours that leads a process group."""

    def __init__(self, pid: int) -> None:
        self.peak_kib = 0
        self.tasks = 0
        self.is_paused = False
        self._root = psutil.Process(pid)
        self._members: set[psutil.Process] = set()
        self._cpu_by_pid: dict[int, float] = {}

    @property
    def cpu_seconds(self) -> float:
        return sum(self._cpu_by_pid.values())

    def measure(self) -> None:
        memory, self.tasks, self.is_paused = 0, 0, False
        with suppress(psutil.Error):
            self._members.update((self._root, *self._root.children(recursive=True)))
        for process in list(self._members):
            try:
                times = process.cpu_times()
                self._cpu_by_pid[process.pid] = times.user + times.system
                memory += _resident_bytes(process)
                self.tasks += process.num_threads()
                self.is_paused |= process.status() in _PAUSED_STATES
            except psutil.Error:
                self._members.discard(process)
        self.peak_kib = max(self.peak_kib, memory >> 10)

    def waited_seconds(self) -> float:
        """The longest that any thread of the root has waited for a core. Only Linux tells."""
        longest = 0
        with suppress(OSError):
            for path in Path(f"/proc/{self._root.pid}/task").glob("*/schedstat"):
                longest = max(longest, int(path.read_text().split()[1]))
        return longest / 1e9

    def has_ended(self) -> bool:
        """Without reaping the root: its pid names the process group until that is killed."""
        if hasattr(os, "waitid"):
            return os.waitid(os.P_PID, self._root.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
        return self._root.status() == psutil.STATUS_ZOMBIE

    def kill_and_reap(self) -> int:
        """The root's exit status, or minus its signal."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._root.pid, signal.SIGKILL)
        for process in self._members:
            with suppress(psutil.Error):
                process.kill()
        _, status, usage = os.wait4(self._root.pid, 0)
        if usage.ru_utime + usage.ru_stime > self.cpu_seconds:
            self._cpu_by_pid = {self._root.pid: usage.ru_utime + usage.ru_stime}
        # A child inherits our own peak, so only a larger one is really its own.
        if usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
            self.peak_kib = max(self.peak_kib, usage.ru_maxrss // _RUSAGE_UNITS_PER_KIB)
        return os.waitstatus_to_exitcode(status)


def _resident_bytes(process: psutil.Process) -> int:
    """On Linux, once the first thread has left, only the others show the memory."""
    resident: int = process.memory_info().rss
    if resident or sys.platform != "linux":
        return resident
    return max((psutil.Process(thread.id).memory_info().rss for thread in process.threads()), default=0)
