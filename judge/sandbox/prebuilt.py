"""The launcher and its seccomp filters, compiled into the cache on first use, and again if damaged."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from judge.base.blob import digest_of
from judge.base.cached_folders import Filling, check_can_execute, find_folder, make_folder
from judge.base.errors import SandboxError
from judge.sandbox.machine import machine_memory_bytes
from judge.sandbox.protocol import Profile

PID_PLACEHOLDER = 0x7A5C3E19
"""A constant that is no pid, and that occurs nowhere else in a filter."""

_HERE = Path(__file__).parent


def launcher_path() -> Path:
    path = _cached_folder(_digest_of_sources("native/*.[ch]"), _compile_launcher) / "launcher"
    check_can_execute(path)
    return path


def filter_paths(profile: Profile, mounts: bool) -> tuple[Path, Path]:
    """The launcher's own filter, and the one for each run."""
    machine_bytes = machine_memory_bytes()

    def compile_filters(folder: Path) -> None:
        try:
            from judge.sandbox.syscalls import write_launcher_filter, write_run_filter
        except (ImportError, OSError, RuntimeError) as error:
            raise SandboxError(
                f"libseccomp is needed: install libseccomp2 or libseccomp ({error})"
            ) from error
        write_launcher_filter(folder / "filter", profile, mounts=mounts, machine_bytes=machine_bytes)
        write_run_filter(folder / "run-filter", profile, mounts=mounts, own_pid=PID_PLACEHOLDER)

    key = digest_of(
        _digest_of_sources("syscalls.py"), f"{profile} {mounts} {machine_bytes} {PID_PLACEHOLDER}"
    )
    folder = _cached_folder(key, compile_filters)
    return folder / "filter", folder / "run-filter"


def _cached_folder(key: str, write: Callable[[Path], None]) -> Path:
    def fill(folder: Path) -> Filling:
        with tempfile.TemporaryDirectory() as apart:  # Where a size cannot be that of a damaged file.
            write(Path(apart))
            for made in Path(apart).iterdir():
                shutil.copy(made, folder)
            return Filling({made.name: made.stat().st_size for made in Path(apart).iterdir()})

    return (find_folder("sandbox", key) or make_folder("sandbox", key, fill)).folder


@cache
def _digest_of_sources(pattern: str) -> str:
    return digest_of(os.uname().machine, *map(Path.read_bytes, sorted(_HERE.glob(pattern))))


def _compile_launcher(folder: Path) -> None:
    compiler = next(filter(None, map(shutil.which, ("cc", "gcc", "clang"))), None)
    if compiler is None:
        raise SandboxError("a C compiler is needed, once, to build the launcher: install gcc")
    units = sorted(_HERE.glob("native/*.c"))
    argv: list[str | Path] = [compiler, "-O2", "-o", folder / "launcher", *units]
    done = subprocess.run(argv, capture_output=True, check=False)
    if done.returncode != 0:
        raise SandboxError(f"{compiler} cannot build the launcher: {os.fsdecode(done.stderr)[:1000]}")
