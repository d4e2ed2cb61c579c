"""The launcher and its seccomp filters, compiled into the cache on first use."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from judge.base.blob import digest_of
from judge.base.cache import cache_folder
from judge.base.errors import SandboxError
from judge.base.files import replacing
from judge.sandbox.machine import machine_memory_bytes
from judge.sandbox.protocol import Profile

PID_PLACEHOLDER = 0x7A5C3E19
"""A constant that is no pid, and that occurs nowhere else in a filter."""

_HERE = Path(__file__).parent


@cache
def launcher_path() -> Path:
    sources = sorted((_HERE / "native").glob("*.[ch]"))
    key = digest_of(os.uname().machine, *map(Path.read_bytes, sources))
    path = cache_folder("sandbox") / f"launcher-{key[:16]}"
    if path.exists():
        return path
    compiler = next(filter(None, map(shutil.which, ("cc", "gcc", "clang"))), None)
    if compiler is None:
        raise SandboxError("a C compiler is needed, once, to build the launcher: install gcc")
    with replacing(path) as draft:
        units = [source for source in sources if source.suffix == ".c"]
        done = subprocess.run([compiler, "-O2", "-o", draft, *units], capture_output=True, check=False)
        if done.returncode != 0:
            raise SandboxError(f"{compiler} cannot build the launcher: {os.fsdecode(done.stderr)[:1000]}")
    return path


@cache
def filter_path(profile: Profile, mounts: bool) -> Path:
    machine_bytes = machine_memory_bytes()
    policy = (_HERE / "syscalls.py").read_bytes()
    key = digest_of(os.uname().machine, policy, f"{profile} {mounts} {machine_bytes} {PID_PLACEHOLDER}")
    path = cache_folder("sandbox") / f"filter-{key[:16]}"
    if path.exists():
        return path
    try:
        from judge.sandbox.syscalls import write_filter
    except (ImportError, OSError, RuntimeError) as error:
        raise SandboxError(f"libseccomp is needed: install libseccomp2 or libseccomp ({error})") from error
    with replacing(path) as draft:
        write_filter(draft, profile, mounts=mounts, own_pid=PID_PLACEHOLDER, machine_bytes=machine_bytes)
    return path
