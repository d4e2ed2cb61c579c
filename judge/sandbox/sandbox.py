"""The sandbox as its callers see it: one object for all threads, whatever the tier."""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from judge.base.cached_folders import first_changed
from judge.base.errors import FileChangedError, SandboxError
from judge.sandbox.protocol import Backend, Command, Process, RunResult
from judge.sandbox.ulimits import check_not_capped


class Sandbox:
    def __init__(self, tier: str, backend: Backend) -> None:
        self.tier = tier
        self._backend = backend
        self._hidden: frozenset[str] = frozenset()
        self._lock = threading.Lock()
        self._state = threading.Condition(self._lock)
        self._running: set[Process] = set()
        self._runs_by_thread: Counter[int] = Counter()
        self._queue_to_be_alone: list[int] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def hide(self, *paths: Path) -> None:
        """Keep these out of sight even if they lie within the system's or a language's folders."""
        with self._lock:
            self._hidden |= {os.path.realpath(path) for path in paths}

    def beside(self) -> "Sandbox":
        """A twin for servers that mostly idle: `alone` does not wait for them. Kill them; do not close it."""
        twin = Sandbox(self.tier, self._backend)
        twin._hidden = self._hidden
        return twin

    def run(self, command: Command) -> RunResult:
        return self.start(command).wait()

    def start(self, command: Command) -> Process:
        thread = threading.get_ident()
        with self._lock:
            while not self._may_start(thread):
                self._state.wait()
            self._check_open()
            self._runs_by_thread[thread] += 1
        try:
            process = self._backend.start(command, self._hidden)
        except BaseException as error:
            self._leave(thread, None)
            if isinstance(error, OSError):
                raise SandboxError(f"cannot start a program: {error}") from error
            raise
        with self._lock:
            self._running.add(process)
            if self._closed:
                process.kill()
        return _Tracked(self, thread, process, command)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Wait until the other threads' programs have ended, and let them start none meanwhile."""
        if self.is_alone:
            yield
            return
        thread = threading.get_ident()
        try:
            with self._lock:
                self._queue_to_be_alone.append(thread)
                self._state.wait_for(
                    lambda: (
                        self._closed
                        or (self._queue_to_be_alone[0] == thread and not self._runs_by_thread.total())
                    )
                )
            yield
        finally:
            with self._lock:
                self._queue_to_be_alone.remove(thread)
                self._state.notify_all()

    def close(self) -> None:
        """Kill what is running. Threads that wait for it, or that start more, get a SandboxError."""
        with self._lock:
            self._closed = True
            for process in self._running:
                process.kill()
            self._state.notify_all()
        self._backend.close()

    @property
    def closed(self) -> bool:
        return self._closed

    @property
    def is_alone(self) -> bool:
        """Within `alone`, a thread must not wait for another, which may be waiting to start a program.

        So it must take no lock under which programs run. In Python 3.11, a `cached_property` has such a lock.
        """
        with self._lock:
            return self._queue_to_be_alone[:1] == [threading.get_ident()]

    def _may_start(self, thread: int) -> bool:
        # A thread that runs one half of a dialogue must be let through with the other.
        queue = self._queue_to_be_alone
        return not queue or queue[0] == thread or self._runs_by_thread[thread] > 0 or self._closed

    def _check_open(self) -> None:
        if self._closed:
            raise SandboxError("the sandbox was closed")

    def _leave(self, thread: int, process: Process | None) -> None:
        with self._lock:
            self._running.discard(process)
            self._runs_by_thread[thread] -= 1
            if self._queue_to_be_alone:
                self._state.notify_all()


class _Tracked:
    def __init__(self, sandbox: Sandbox, thread: int, process: Process, command: Command) -> None:
        self._sandbox = sandbox
        self._command = command
        self._thread = thread
        self._process = process

    def wait(self) -> RunResult:
        try:
            result = self._process.wait()
        except OSError as error:
            raise SandboxError(f"cannot collect a program's results: {error}") from error
        finally:
            self._sandbox._leave(self._thread, self._process)
        self._sandbox._check_open()  # What a killed program had done must not become a verdict.
        if path := first_changed(self._command.stamps):
            raise FileChangedError(f"{path} was changed or removed while the program ran")
        check_not_capped(result, self._command.limits)
        return result

    def kill(self) -> None:
        self._process.kill()
