"""A program, and the limits that it runs under."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Limits:
    """What one run may use."""

    cpu_seconds: float = 1.5
    memory_mib: int = 512
    output_mib: int = 16
    wall_seconds: float | None = None
    """None follows the CPU limit: see `wall_limit`."""

    @property
    def wall_limit(self) -> float:
        return self.wall_seconds or 2 * self.cpu_seconds + 1


DEFAULT_LIMITS = Limits()
COMPILE_LIMITS = Limits(cpu_seconds=30, memory_mib=2048, output_mib=8)
TOOL_LIMITS = Limits(cpu_seconds=60, memory_mib=2048, output_mib=8)


@dataclass(frozen=True)
class PythonEnv:
    """An interpreter with installed packages, wherever it lies."""

    language: str
    digest: str
    description: str


@dataclass(frozen=True)
class BuildSettings:
    """What submissions are built with, beyond their language's definition."""

    flags: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By language id."""
    include_dirs: tuple[Mapping[str, bytes], ...] = ()
    """Each folder's headers by path, in the order in which they are searched."""
    python_env: PythonEnv | None = None


@dataclass(frozen=True)
class Program:
    """Source code, held by value, so that it can be stored, sent or changed before it is built."""

    name: str
    """What its author calls it; messages use this name."""
    language: str
    """A language id. `script` is a folder with an ICPC `build` or `run` script."""
    files: Mapping[str, bytes]
    """Contents by relative POSIX path."""
    entry: str | None = None
    """The main file, where there are several."""
    notices: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """What was guessed in reading it."""
    originals: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """The files whose code page was guessed, still in it: a problem's tests may correct the guess."""
    flags: tuple[str, ...] = field(default=(), repr=False)
    """What the problem puts after the language's own flags."""
    headers: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """From include folders. Each path starts with its folder's number."""
    python_env: PythonEnv | None = field(default=None, repr=False)
