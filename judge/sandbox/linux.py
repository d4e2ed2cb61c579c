"""The `namespaces` and `landlock` tiers: keeps launchers, and reuses one whose view fits."""

import threading
from pathlib import Path

from judge.sandbox.launcher import Launcher
from judge.sandbox.machine import usable_cores
from judge.sandbox.protocol import Command, Profile, RunResult

_Kind = tuple[Profile, tuple[Path, ...], frozenset[str]]


class LinuxBackend:
    def __init__(self, *, mounts: bool) -> None:
        self._mounts = mounts
        self._lock = threading.Lock()
        self._idle: list[tuple[_Kind, Launcher]] = []
        # Stress testing takes turns at four programs in each job.
        self._max_idle = 4 * usable_cores() + 4

    def start(self, command: Command, hidden: frozenset[str]) -> "_LaunchedProcess":
        kind = (command.profile, command.readable, hidden)
        launcher = self._take(kind) or Launcher(*kind, mounts=self._mounts)
        try:
            launcher.start(command)
        except BaseException:
            launcher.close()
            raise
        return _LaunchedProcess(self, kind, launcher, command)

    def close(self) -> None:
        self._max_idle = 0
        self._trim()

    def give_back(self, kind: _Kind, launcher: Launcher) -> None:
        with self._lock:
            self._idle.append((kind, launcher))
        if len(self._idle) > self._max_idle:
            self._trim()

    def _take(self, kind: _Kind) -> Launcher | None:
        with self._lock:
            for index in reversed(range(len(self._idle))):
                if self._idle[index][0] == kind:
                    _, launcher = self._idle.pop(index)
                    break
            else:
                return None
        if launcher.is_alive():
            return launcher
        launcher.close()
        return None

    def _trim(self) -> None:
        with self._lock:
            surplus = max(0, len(self._idle) - self._max_idle)
            oldest, self._idle = self._idle[:surplus], self._idle[surplus:]
        for _, launcher in oldest:
            launcher.close()


class _LaunchedProcess:
    def __init__(self, backend: LinuxBackend, kind: _Kind, launcher: Launcher, command: Command) -> None:
        self._backend = backend
        self._kind = kind
        self._launcher = launcher
        self._command = command
        self._lock = threading.Lock()
        self._running = True

    def wait(self) -> RunResult:
        try:
            try:
                result = self._launcher.finish(self._command)
            finally:
                with self._lock:  # A late kill must not hit the launcher's next program.
                    self._running = False
        except BaseException:
            self._launcher.close()
            raise
        self._backend.give_back(self._kind, self._launcher)
        return result

    def kill(self) -> None:
        with self._lock:
            if self._running:
                self._launcher.kill_program()
