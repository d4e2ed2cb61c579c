"""The `none` tier: limits through psutil, and no isolation at all. For one's own code."""

import os
import selectors
import shutil
import subprocess
import tempfile
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from judge.base.blob import Blob
from judge.base.cached_folders import check_can_execute
from judge.base.errors import SandboxError
from judge.sandbox.disk import check_disk
from judge.sandbox.folder import allowance, place_files, with_files
from judge.sandbox.process_tree import ProcessTree
from judge.sandbox.protocol import Command, Limit, Profile, RunResult, environment

_TICK_SECONDS = 0.005
_FROZEN_SECONDS = 0.25
_STDERR_PART_BYTES = 1 << 14
_LAST_READS = 16
_MAX_WALL_STRETCH = 5
_STACK_MARGIN_MIB = 64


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
        self._paused_seconds = 0.0
        with ExitStack() as cleanup:
            self._path = tempfile.mkdtemp(prefix="judgebox-")
            cleanup.callback(shutil.rmtree, self._path, ignore_errors=True)
            self._folder = os.open(self._path, os.O_RDONLY)
            cleanup.callback(os.close, self._folder)
            check_disk(Path(self._path).parent)
            place_files(self._folder, command, command.fifos.values())
            self._stdout = tempfile.TemporaryFile("a+b")  # noqa: SIM115 - a Blob takes it over
            self._output = Blob(self._stdout)
            self._started = time.monotonic()
            self._child = cleanup.enter_context(self._spawn(cleanup))
            self._tree = ProcessTree(self._child.pid)
            self._stderr = _Stderr()
            self._pipes = cleanup.enter_context(selectors.DefaultSelector())
            for pipe, keeper in ((self._child.stdout, self._stdout), (self._child.stderr, self._stderr)):
                if pipe:
                    self._pipes.register(pipe, selectors.EVENT_READ, keeper)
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
        stack_kib = command.stack_kib or (command.limits.memory_mib + _STACK_MARGIN_MIB) << 10
        file_bytes = max(allowance(command)[0], command.limits.output_mib << 20)
        script = (
            f"{{ ulimit -Ss {stack_kib} || ulimit -Ss $(ulimit -Hs);"
            f" ulimit -c 0; ulimit -t {int(command.limits.cpu_seconds) + 2};"
            f" ulimit -f {file_bytes // 512 + 1}; }} 2>/dev/null;"
            ' exec "$@"'
        )
        # Node loses at `process.exit` what a full pipe did not take; a file is emptied by opening it again.
        captured = subprocess.PIPE if command.reopens_stdout else self._stdout
        return subprocess.Popen(
            ["/bin/sh", "-c", script, "sh", *command.argv],
            stdin=stdin,
            stdout=captured if command.stdout is None else command.stdout,
            stderr=subprocess.PIPE if command.stderr is None else command.stderr,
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
        tree = self._tree
        try:
            limit, wall_seconds = self._await_end()
            was_told_to_kill = not (limit or tree.has_ended())
            waited_seconds = tree.waited_seconds()
        finally:
            status = self._child.returncode = tree.kill_and_reap()
        for _ in range(_LAST_READS):  # A process that has escaped could write for ever.
            self._read_pipes(0)
        check_disk(Path(self._path).parent)
        run = RunResult(
            exit_code=status if status >= 0 else None,
            signal=-status if status < 0 else None,
            cpu_ms=tree.cpu_seconds * 1000,
            wall_ms=wall_seconds * 1000,
            memory_kib=tree.peak_kib,
            limit=limit or self._limit_passed() or (Limit.FILES if self._folder_is_over() else None),
            stdout=self._output,
            stderr=self._stderr.kept,
            waited_ms=waited_seconds * 1000,
            paused_ms=self._paused_seconds * 1000,
            was_told_to_kill=was_told_to_kill,
        )
        return with_files(run, self._folder) if self._command.collect and not run.limit else run

    def _await_end(self) -> tuple[Limit | None, float]:
        """Until the program ends, passes a limit or is to be killed. Returns the limit and the wall time."""
        limit, next_tick, now = None, 0.0, self._started
        while True:
            before, now = now, time.monotonic()
            if now - before > _FROZEN_SECONDS:
                self._paused_seconds += now - before
            if limit or self._stop.is_set() or self._tree.has_ended():
                return limit, now - self._started
            if now >= next_tick:
                limit = self._poll()
                next_tick = time.monotonic() + _TICK_SECONDS  # A slow poll must leave time to read.
            # Once the pipes are closed, the program is about to end, so we wait less.
            self._read_pipes(_TICK_SECONDS if self._pipes.get_map() else _TICK_SECONDS / 10)

    def _read_pipes(self, timeout: float) -> None:
        for key, _ in self._pipes.select(timeout):
            if data := os.read(key.fd, 1 << 16):
                key.data.write(data)
            else:
                self._pipes.unregister(key.fileobj)
        self._stdout.flush()

    def _poll(self) -> Limit | None:
        self._tree.measure()
        if self._tree.is_paused:
            self._paused_seconds += _TICK_SECONDS
        if self._tree.tasks > self._command.max_tasks:
            return Limit.TASKS
        return self._limit_passed() or (Limit.WALL if self._is_out_of_wall_time() else None)

    def _is_out_of_wall_time(self) -> bool:
        """Waiting for a core is the machine's fault, so within reason it does not count."""
        allowed = self._command.limits.wall_limit
        excess = time.monotonic() - self._started - allowed
        return excess > 0 and excess > min(self._tree.waited_seconds(), (_MAX_WALL_STRETCH - 1) * allowed)

    def _limit_passed(self) -> Limit | None:
        limits = self._command.limits
        if self._tree.peak_kib > limits.memory_mib << 10:
            return Limit.MEMORY
        counted_stderr = self._stderr.size if self._command.profile is Profile.TOOL else 0
        if self._output.size + counted_stderr > limits.output_mib << 20:
            return Limit.OUTPUT
        return Limit.CPU if self._tree.cpu_seconds > limits.cpu_seconds else None

    def _folder_is_over(self) -> bool:
        paths = (os.path.join(parent, name) for parent, _, names in os.walk(self._path) for name in names)
        return sum(os.lstat(path).st_size for path in paths) > allowance(self._command)[0]


class _Stderr:
    """Keeps the start and the end of what is written to it."""

    def __init__(self) -> None:
        self.kept, self.size = b"", 0

    def write(self, data: bytes) -> None:
        self.size += len(data)
        self.kept += data
        if len(self.kept) > 2 * _STDERR_PART_BYTES:
            self.kept = self.kept[:_STDERR_PART_BYTES] + b"\n[...]\n" + self.kept[-_STDERR_PART_BYTES:]
