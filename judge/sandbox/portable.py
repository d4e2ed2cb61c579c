"""The `none` tier: limits through psutil, and no isolation at all. For one's own code."""

import os
import resource
import selectors
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

import psutil

from judge.base.blob import Blob
from judge.base.cached_folders import check_can_execute
from judge.base.errors import SandboxError
from judge.sandbox.disk import check_disk
from judge.sandbox.folder import allowance, place_files, with_files
from judge.sandbox.protocol import MAX_TASKS, Command, Limit, Profile, RunResult, environment

_TICK_SECONDS = 0.005
_FROZEN_SECONDS = 0.25
_PAUSED_STATES = (psutil.STATUS_STOPPED, psutil.STATUS_DISK_SLEEP)
_STDERR_PART_BYTES = 1 << 14
_LAST_READS = 16
_MAX_WALL_STRETCH = 5
_STACK_MARGIN_MIB = 64
_RUSAGE_UNITS_PER_KIB = 1024 if sys.platform == "darwin" else 1


class PortableBackend:
    def start(self, command: Command, hidden: frozenset[str]) -> "_WatchedProcess":
        return _WatchedProcess(command)

    def close(self) -> None:
        """Nothing outlives a run."""


class _WatchedProcess:
    """A thread watches each program, so that two can talk while the caller waits for one."""

    def __init__(self, command: Command) -> None:
        if not os.access(command.argv[0], os.X_OK):
            check_can_execute(command.argv[0])
            raise SandboxError(f"{command.argv[0]}: cannot be executed")
        self._command = command
        self._stop = threading.Event()
        self._result: Future[RunResult] = Future()
        self._stderr = b""
        self._stderr_bytes = 0
        self._paused_seconds = 0.0
        self._memory_kib = 0
        self._cpu_by_pid: dict[int, float] = {}
        self._family: set[psutil.Process] = set()
        with ExitStack() as cleanup:
            self._path = tempfile.mkdtemp(prefix="judgebox-")
            cleanup.callback(shutil.rmtree, self._path, ignore_errors=True)
            self._folder = os.open(self._path, os.O_RDONLY)
            cleanup.callback(os.close, self._folder)
            check_disk(Path(self._path).parent)
            place_files(self._folder, command)
            # A file, as a shell would give: Node loses at `process.exit` what a full pipe did not take.
            self._stdout = tempfile.TemporaryFile("a+b")  # noqa: SIM115 - a Blob takes it over
            self._output = Blob(self._stdout)
            self._started = time.monotonic()
            self._child = cleanup.enter_context(self._spawn(cleanup))
            threading.Thread(target=self._supervise, args=(cleanup.pop_all(),)).start()

    def wait(self) -> RunResult:
        try:
            return self._result.result()
        finally:
            self.kill()

    def kill(self) -> None:
        self._stop.set()

    def _spawn(self, cleanup: ExitStack) -> subprocess.Popen[bytes]:
        command = self._command
        stdin: BinaryIO | int
        if isinstance(command.stdin, Blob):
            with tempfile.NamedTemporaryFile() as copy:
                command.stdin.save(Path(copy.name))
                stdin = cleanup.enter_context(open(copy.name, "rb"))  # noqa: SIM115
        else:
            stdin = command.stdin
        # A shell sets the limits, since Python cannot safely run code between fork and exec in threads.
        stack_kib = (command.limits.memory_mib + _STACK_MARGIN_MIB) << 10
        file_bytes = max(allowance(command)[0], command.limits.output_mib << 20)
        script = (
            f"{{ ulimit -Ss {stack_kib} || ulimit -Ss $(ulimit -Hs);"
            f" ulimit -c 0; ulimit -t {int(command.limits.cpu_seconds) + 2};"
            f" ulimit -f {file_bytes // 512 + 1}; }} 2>/dev/null;"
            ' exec "$@"'
        )
        return subprocess.Popen(
            ["/bin/sh", "-c", script, "sh", *command.argv],
            stdin=stdin,
            stdout=self._stdout if command.stdout is None else command.stdout,
            stderr=subprocess.PIPE,
            cwd=self._path,
            env=environment(command, self._path),
            start_new_session=True,
        )

    def _supervise(self, cleanup: ExitStack) -> None:
        try:
            with cleanup:
                result = self._watch()
        except BaseException as error:
            self._result.set_exception(error)
        else:
            self._result.set_result(result)

    def _watch(self) -> RunResult:
        program = psutil.Process(self._child.pid)
        limit, next_tick, now = None, 0.0, self._started
        with selectors.DefaultSelector() as pipes:
            assert self._child.stderr is not None
            pipes.register(self._child.stderr, selectors.EVENT_READ)
            try:
                while True:
                    before, now = now, time.monotonic()
                    if now - before > _FROZEN_SECONDS:
                        self._paused_seconds += now - before
                    if (has_ended := _has_ended(program)) or limit or self._stop.is_set():
                        break
                    if now >= next_tick:
                        limit = self._poll(program)
                        next_tick = time.monotonic() + _TICK_SECONDS  # A slow poll must leave time to read.
                    self._drain_stderr(pipes, _TICK_SECONDS if pipes.get_map() else _TICK_SECONDS / 10)
                waited_ms = _waited_ms(program.pid)
            finally:
                status = self._kill_and_reap()
            for _ in range(_LAST_READS):  # A process that has escaped could write for ever.
                self._drain_stderr(pipes, 0)
        check_disk(Path(self._path).parent)
        killed_by = os.WTERMSIG(status) if os.WIFSIGNALED(status) else None
        run = RunResult(
            exit_code=None if killed_by else os.WEXITSTATUS(status),
            signal=killed_by,
            cpu_ms=sum(self._cpu_by_pid.values()) * 1000,
            wall_ms=(now - self._started) * 1000,
            memory_kib=self._memory_kib,
            limit=limit or self._limit_passed() or (Limit.FILES if self._folder_is_over() else None),
            stdout=self._output,
            stderr=self._stderr,
            waited_ms=waited_ms,
            paused_ms=self._paused_seconds * 1000,
            was_told_to_kill=not (has_ended or limit),
        )
        return with_files(run, self._folder) if self._command.collect and not run.limit else run

    def _drain_stderr(self, pipes: selectors.BaseSelector, timeout: float) -> None:
        for key, _ in pipes.select(timeout):
            if not (data := os.read(key.fd, 1 << 16)):
                pipes.unregister(key.fileobj)
            self._stderr_bytes += len(data)
            self._stderr += data
            if len(self._stderr) > 2 * _STDERR_PART_BYTES and data:
                start, end = self._stderr[:_STDERR_PART_BYTES], self._stderr[-_STDERR_PART_BYTES:]
                self._stderr = start + b"\n[...]\n" + end

    def _poll(self, program: psutil.Process) -> Limit | None:
        memory = tasks = 0
        with suppress(psutil.Error):
            self._family.update((program, *program.children(recursive=True)))
        for process in list(self._family):
            try:
                times = process.cpu_times()
                self._cpu_by_pid[process.pid] = times.user + times.system
                memory += _resident_bytes(process)
                tasks += process.num_threads()
                self._paused_seconds += _TICK_SECONDS * (process.status() in _PAUSED_STATES)
            except psutil.Error:
                self._family.discard(process)
        self._memory_kib = max(self._memory_kib, memory >> 10)
        if tasks > MAX_TASKS:
            return Limit.TASKS
        return self._limit_passed() or (Limit.WALL if self._is_out_of_wall_time() else None)

    def _is_out_of_wall_time(self) -> bool:
        """Waiting for a core is the machine's fault, so within reason it does not count."""
        allowed = self._command.limits.wall_limit
        excess = time.monotonic() - self._started - allowed
        return excess > 0 and excess > min(
            _waited_ms(self._child.pid) / 1000, (_MAX_WALL_STRETCH - 1) * allowed
        )

    def _limit_passed(self) -> Limit | None:
        limits = self._command.limits
        if self._memory_kib > limits.memory_mib << 10:
            return Limit.MEMORY
        counted_stderr = self._stderr_bytes if self._command.profile is Profile.TOOL else 0
        if self._output.size + counted_stderr > limits.output_mib << 20:
            return Limit.OUTPUT
        return Limit.CPU if sum(self._cpu_by_pid.values()) > limits.cpu_seconds else None

    def _folder_is_over(self) -> bool:
        paths = (os.path.join(parent, name) for parent, _, names in os.walk(self._path) for name in names)
        return sum(os.lstat(path).st_size for path in paths) > allowance(self._command)[0]

    def _kill_and_reap(self) -> int:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, signal.SIGKILL)
        for process in self._family:
            with suppress(psutil.Error):
                process.kill()
        _, status, usage = os.wait4(self._child.pid, 0)
        self._child.returncode = os.waitstatus_to_exitcode(status)
        if usage.ru_utime + usage.ru_stime > sum(self._cpu_by_pid.values()):
            self._cpu_by_pid = {self._child.pid: usage.ru_utime + usage.ru_stime}
        # A child inherits our own peak, so only a larger one is really its own.
        if usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
            self._memory_kib = max(self._memory_kib, usage.ru_maxrss // _RUSAGE_UNITS_PER_KIB)
        return status


def _resident_bytes(process: psutil.Process) -> int:
    """On Linux, once the first thread has left, only the others show the memory."""
    resident: int = process.memory_info().rss
    if resident or sys.platform != "linux":
        return resident
    return max((psutil.Process(thread.id).memory_info().rss for thread in process.threads()), default=0)


def _waited_ms(pid: int) -> float:
    """The longest that any thread has waited for a core. Only Linux tells."""
    longest = 0
    with suppress(OSError):
        for path in Path(f"/proc/{pid}/task").glob("*/schedstat"):
            longest = max(longest, int(path.read_text().split()[1]))
    return longest / 1e6


def _has_ended(program: psutil.Process) -> bool:
    """Without reaping it: its pid names the process group until that is killed."""
    if hasattr(os, "waitid"):
        return os.waitid(os.P_PID, program.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
    return program.status() == psutil.STATUS_ZOMBIE
