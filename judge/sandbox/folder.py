"""Putting files into a working folder, and taking out what the program left there."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from judge.base.blob import Blob
from judge.base.errors import SandboxError
from judge.sandbox.protocol import Command, Limit, RunResult

MAX_NEW_ENTRIES = 4096
_PAGE_BYTES = 4096
_SMALL_FILE_BYTES = 1 << 20
_MAX_HELD_BYTES, _MAX_OPEN_FILES = 64 << 20, 64
# Given files carry this time, which tells them from those that the program wrote.
_GIVEN_AT_NS = 10**18


def allowance(command: Command) -> tuple[int, int]:
    """How many bytes and entries the working folder may hold, the given files included."""
    size = (command.folder_mib or command.limits.output_mib) << 20
    entries = MAX_NEW_ENTRIES + len(command.aliases) + len(command.fifos)
    for name, content in command.files.items():
        size += (content.size // _PAGE_BYTES + 1) * _PAGE_BYTES
        entries += name.count("/") + 1
    return size, entries


def place_files(folder: int, command: Command, fifo_paths: Iterable[Path | str]) -> None:
    """Everything is open to all, as the program may run as another user. `fifo_paths` are as it sees them."""
    for name, content in command.files.items():
        parts = name.split("/")
        if name.startswith("/") or ".." in parts:
            raise SandboxError(f"{name}: not a name within the working folder")
        for depth in range(1, len(parts)):
            with suppress(FileExistsError):
                os.mkdir(parent := "/".join(parts[:depth]), dir_fd=folder)
                os.chmod(parent, 0o777, dir_fd=folder)
        if not name.endswith("/"):
            file = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, dir_fd=folder)
            try:
                content.write_to(file)
                os.fchmod(file, 0o777)
                os.utime(file, ns=(_GIVEN_AT_NS, _GIVEN_AT_NS))
            finally:
                os.close(file)
    for alias, name in command.aliases.items():
        with suppress(FileExistsError):  # The file system may ignore letter case.
            os.symlink(name, alias, dir_fd=folder)
    for name, target in zip(command.fifos, fifo_paths, strict=True):
        os.symlink(target, name, dir_fd=folder)


def with_files(run: RunResult, folder: int) -> RunResult:
    """Add the regular files that are new or changed. More than the judge should hold is over the limit."""
    files = {}
    held_bytes = open_files = 0
    for name, content in _new_files(folder):
        files[name] = content
        if content.size > _SMALL_FILE_BYTES:
            open_files += 1
        else:
            held_bytes += content.size
        if held_bytes > _MAX_HELD_BYTES or open_files > _MAX_OPEN_FILES:
            return replace(run, limit=Limit.FILES)
    return replace(run, files=files) if files else run


def _new_files(folder: int, prefix: str = "") -> Iterator[tuple[str, Blob]]:
    """Links are not followed, nor FIFOs opened."""
    for name in sorted(os.listdir(folder)):
        status = os.stat(name, dir_fd=folder, follow_symlinks=False)
        is_folder = stat.S_ISDIR(status.st_mode)
        if not is_folder and (not stat.S_ISREG(status.st_mode) or status.st_mtime_ns == _GIVEN_AT_NS):
            continue
        if status.st_mode & 0o500 != 0o500 and status.st_uid == os.geteuid():
            os.chmod(name, 0o700, dir_fd=folder)
        descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        if not is_folder and status.st_size > _SMALL_FILE_BYTES:
            yield prefix + name, Blob(os.fdopen(descriptor, "rb"))
            continue
        try:
            if is_folder:
                yield from _new_files(descriptor, f"{prefix}{name}/")
            else:
                yield prefix + name, Blob(os.read(descriptor, status.st_size))
        finally:
            os.close(descriptor)
