"""What callers ask of a sandbox, and what it tells them: measurements, never a verdict."""

import signal
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from judge.base.blob import EMPTY, Blob
from judge.model import Limits

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
MAX_TASKS = 256
"""Threads and processes at one time."""
ENDING_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)
"""Those with which people and the system end a program. No mistake of its own raises them."""

_BUSY_SHARE = 1 / 5
_LONG_PAUSE_MS = 250


class Profile(StrEnum):
    SUBMISSION = "submission"
    """May start threads, but no processes."""
    TOOL = "tool"
    """Compilers and a package's own programs: may start processes too."""


class Limit(StrEnum):
    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    FILES = "files"
    TASKS = "tasks"


@dataclass(frozen=True)
class Command:
    """One run: the program, what it is given, and what it may use."""

    argv: tuple[str, ...]
    """The first item is an absolute path."""
    limits: Limits
    profile: Profile = Profile.SUBMISSION
    stdin: Blob | int = EMPTY
    """Content, or a pipe's descriptor. The caller closes its own copy after `start`."""
    stdout: int | None = None
    """A pipe's descriptor, or None to capture the output."""
    env: Mapping[str, str] = field(default_factory=dict)
    readable: tuple[Path, ...] = ()
    """What the program may read and execute, beside the system's programs and libraries."""
    files: Mapping[str, Blob] = field(default_factory=dict)
    """Put into the fresh working folder, by relative path. A name that ends in `/` is a folder."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Further names for files at the top of that folder."""
    collect: bool = False
    """Whether to return the regular files that the program made or changed in its working folder."""
    folder_mib: int | None = None
    """How much the program may write there. By default, the output limit."""
    stamps: Mapping[str, str] = field(default_factory=dict)
    """Of the program's own files, by path. If one has changed, the run ends in a FileChangedError."""
    reopens_stdout: bool = False
    """The program may open /dev/stdout, so captured output must go through a pipe."""
    fifos: Mapping[str, Path] = field(default_factory=dict)
    """FIFOs of the judge's that the program may open, by a name at the top of its working folder."""
    stderr: int | None = None
    """A pipe's descriptor, or None to capture the start and the end."""
    stack_kib: int | None = None
    """None lets the stack use all the memory."""
    max_tasks: int = MAX_TASKS


@dataclass(frozen=True)
class RunResult:
    """How a run ended, what it used, and what it wrote."""

    exit_code: int | None
    """None if a signal ended the program."""
    signal: int | None
    cpu_ms: float
    wall_ms: float
    memory_kib: int
    limit: Limit | None = None
    """The limit that the program went over."""
    stdout: Blob = EMPTY
    stderr: bytes = b""
    """Its start and its end, if it is long."""
    files: Mapping[str, Blob] = field(default_factory=dict)
    waited_ms: float = 0
    """Time spent ready to run but without a core, where the system tells."""
    paused_ms: float = 0
    """Time spent stopped, frozen with the whole sandbox, or waiting for a disk."""
    was_told_to_kill: bool = False
    """It was still running when `Process.kill` was called."""
    too_many_files: bool = False
    """Limit.FILES was passed by their number or depth, not their size."""
    transcript: Blob | None = None
    """Of a dialogue that was recorded."""
    whole_stderr: Blob | None = None
    """Where the caller has collected it through a pipe."""

    @property
    def ok(self) -> bool:
        return self.exit_code == 0 and self.limit is None

    @property
    def was_killed(self) -> bool:
        """Not by the sandbox: from outside, or else by itself."""
        # A shell or a JVM turns the signal into an exit status.
        number = self.signal or (self.exit_code or 0) - 128
        return number in ENDING_SIGNALS and self.limit is None and not self.was_told_to_kill

    @property
    def was_paused(self) -> bool:
        return self.paused_ms > _LONG_PAUSE_MS

    @property
    def was_disturbed(self) -> bool:
        """It ended as it did because it was killed, or paused until its time was up."""
        return self.was_killed or (self.was_paused and self.limit is Limit.WALL)

    @property
    def share_without_core(self) -> float:
        """Of the wall time. A thread that waits while the program's others run does not count."""
        return max(0, min(self.waited_ms, self.wall_ms - self.cpu_ms)) / max(1, self.wall_ms)

    @property
    def was_crowded(self) -> bool:
        """It ran on a busy machine."""
        return self.share_without_core > (_BUSY_SHARE / 2 if self.limit is Limit.WALL else _BUSY_SHARE)

    @property
    def was_kept_waiting(self) -> bool:
        """It ran out of time on a busy machine."""
        return self.limit in (Limit.CPU, Limit.WALL) and self.was_crowded

    @property
    def starved(self) -> bool:
        """It ran out of wall time mostly for want of a core."""
        return self.limit is Limit.WALL and self.share_without_core > 3 / 4


class Process(Protocol):
    def wait(self) -> RunResult:
        """Wait for the end. Call it once for each process."""

    def kill(self) -> None:
        """End the program early; `wait` then returns what it had used."""


class Backend(Protocol):
    def start(self, command: Command, hidden: frozenset[str]) -> Process: ...

    def close(self) -> None:
        """Release what is idle. Running processes are ended by their `kill` and `wait`."""


def environment(command: Command, folder: str) -> dict[str, str]:
    """Nothing of the judge's own environment is passed on."""
    return {
        "PATH": SYSTEM_PATH,
        "HOME": folder,
        "TMPDIR": folder,
        "LANG": "C.UTF-8",
        "LC_ALL": "C.UTF-8",
        **command.env,
    }
