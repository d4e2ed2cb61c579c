"""Talks to one launcher process. native/launcher.h describes the process model and the messages."""

import os
import signal
import socket
import stat
import struct
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from judge.base.blob import Blob
from judge.base.cache import cache_folder
from judge.base.errors import SandboxError
from judge.sandbox import prebuilt
from judge.sandbox.disk import check_disk
from judge.sandbox.folder import allowance, place_files, with_files
from judge.sandbox.identity import choose_identity
from judge.sandbox.protocol import Command, Limit, Profile, RunResult, environment
from judge.sandbox.sealed import sealed_copy
from judge.sandbox.view import plan_view

_REQUEST = struct.Struct("=13q")
_RESULT = struct.Struct("=x11q")
_DESCRIPTOR = struct.Struct("i")
_RIGHTS_BYTES = socket.CMSG_SPACE(_DESCRIPTOR.size)
_FRESH_FOLDER, _RUN, _KILL = 1, 2, 3
_LIMITS = (None, Limit.CPU, Limit.WALL, Limit.MEMORY, Limit.OUTPUT, Limit.FILES, Limit.FILES, Limit.TASKS)
_ENTRIES_LIMIT = 6
_FIRST_FIFO = 100
_INLINE_BYTES = 1 << 16
_MAX_REPLY_BYTES = 100_000


class Launcher:
    """Runs programs, one at a time, that share a profile and a view of the files."""

    def __init__(
        self, profile: Profile, readable: tuple[Path, ...], hidden: frozenset[str], *, mounts: bool
    ) -> None:
        self._work = cache_folder("work")
        self._folder_path = "/box" if mounts else str(self._work / os.urandom(8).hex())
        self._is_on_disk = not mounts
        self._folder: int | None = None
        self._room: tuple[int, int] | None = None
        self._room_repeats = self._folder_is_clean = self._folder_is_coming = False
        self._spool: BinaryIO | None = None
        argv = [
            str(prebuilt.launcher_path()),
            "namespaces" if mounts else "landlock",
            *map(str, choose_identity()),
            str(cache_folder("stage")),
            self._folder_path,
            *map(str, prebuilt.filter_paths(profile, mounts)),
            str(prebuilt.PID_PLACEHOLDER),
            *(word for step in plan_view(readable, hidden, mounts=mounts) for word in step),
        ]
        self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                argv,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                env={},
                start_new_session=True,
            )

    def start(self, command: Command) -> None:
        room = allowance(command)
        self._room, self._room_repeats = room, room == self._room
        if self._folder_is_coming:
            self._take_folder()
        if not (self._folder_is_clean and self._room_repeats) or command.fifos:
            self._ask_for_folder(command.fifos.values())
            self._take_folder()
        assert self._folder is not None
        if self._is_on_disk and command.collect:
            check_disk(self._work)
        if command.files or command.aliases or command.fifos:
            fifo_paths = (f"/proc/self/fd/{_FIRST_FIFO + n}" for n in range(len(command.fifos)))
            place_files(self._folder, command, fifo_paths)

        request = _run_request(command, room, self._folder_path)
        stdout = self._spool_descriptor() if command.stdout is None else _shared(command.stdout)
        stderr = () if command.stderr is None else (_shared(command.stderr),)
        stdin = (
            sealed_copy(command.stdin) if isinstance(command.stdin, Blob) else os.dup(_shared(command.stdin))
        )
        try:
            self._send(request, [stdin, stdout, *stderr])
        finally:
            os.close(stdin)

    def finish(self, command: Command) -> RunResult:
        reply, _ = self._receive()
        status, limit_code, cpu_ns, wall_ns, memory_kib, size, *rest = _RESULT.unpack_from(reply)
        waited_ns, paused_ns, was_told_to_kill, disk_was_full, folder_is_clean = rest
        if size > _INLINE_BYTES:
            assert self._spool is not None
            stdout, self._spool, size = Blob(self._spool), None, 0
        else:
            stdout = Blob(reply[_RESULT.size : _RESULT.size + size])
        killed_by = os.WTERMSIG(status) if os.WIFSIGNALED(status) else None
        limit = _LIMITS[limit_code] or (Limit.MEMORY if killed_by == signal.SIGSYS else None)

        assert self._folder is not None
        self._folder_is_clean = folder_is_clean
        wanted = command.collect and not folder_is_clean and limit is None
        run = RunResult(
            exit_code=None if killed_by else os.WEXITSTATUS(status),
            signal=killed_by,
            cpu_ms=cpu_ns / 1e6,
            wall_ms=wall_ns / 1e6,
            memory_kib=memory_kib,
            limit=limit,
            stdout=stdout,
            stderr=reply[_RESULT.size + size :],
            waited_ms=waited_ns / 1e6,
            paused_ms=paused_ns / 1e6,
            was_told_to_kill=bool(was_told_to_kill),
            too_many_files=limit_code == _ENTRIES_LIMIT,
        )
        if self._is_on_disk and os.fstat(self._folder).st_nlink == 0:
            raise SandboxError(f"the working folder {self._folder_path} was removed")
        may_have_written = (
            command.collect or command.profile is Profile.TOOL or not (folder_is_clean and run.ok)
        )
        if self._is_on_disk and may_have_written:
            check_disk(self._work, was_full=disk_was_full)
        run = with_files(run, self._folder) if wanted else run
        if not folder_is_clean and self._room_repeats:  # As with a checker on small tests.
            self._ask_for_folder()
        return run

    def kill_program(self) -> None:
        with suppress(OSError):
            self._socket.send(_REQUEST.pack(_KILL, *[0] * 12))

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        """Ends any program too, and returns when nothing is left of it."""
        self._socket.close()
        self._close_folder()
        if self._spool is not None:
            self._spool.close()
        self._process.wait()

    def _ask_for_folder(self, fifo_paths: Iterable[Path] = ()) -> None:
        """The launcher makes it, and confines a process to it, while we do other things."""
        assert self._room is not None
        fifos: list[int] = []
        try:
            fifos += (os.open(path, os.O_PATH) for path in fifo_paths)
            self._send(_REQUEST.pack(_FRESH_FOLDER, 0, 0, 0, 0, 0, 0, *self._room, 0, 0, 0, 0), fifos)
        finally:
            for descriptor in fifos:
                os.close(descriptor)
        self._close_folder()
        self._folder_is_coming = True

    def _take_folder(self) -> None:
        _, [(_, _, packed)] = self._receive()
        (self._folder,) = _DESCRIPTOR.unpack(packed)
        self._folder_is_clean, self._folder_is_coming = True, False

    def _close_folder(self) -> None:
        if self._folder is not None:
            os.close(self._folder)
            self._folder = None

    def _spool_descriptor(self) -> int:
        if self._spool is None:
            self._spool = tempfile.TemporaryFile(dir=self._work)  # noqa: SIM115 - a Blob takes it over
        return self._spool.fileno()

    def _send(self, message: bytes, descriptors: list[int]) -> None:
        rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, b"".join(map(_DESCRIPTOR.pack, descriptors)))
        with suppress(ConnectionError):  # The launcher has failed; its last message says why.
            self._socket.sendmsg([message], [rights])

    def _receive(self) -> tuple[bytes, list[tuple[int, int, bytes]]]:
        """A reply, and any descriptor that came with it."""
        try:
            reply, rights, _, _ = self._socket.recvmsg(
                _MAX_REPLY_BYTES, _RIGHTS_BYTES, socket.MSG_CMSG_CLOEXEC
            )
        except ConnectionResetError:  # It left a request unread; its last message is still queued.
            reply, rights = self._socket.recv(_MAX_REPLY_BYTES), []
        if not reply.startswith(b"="):
            raise SandboxError(f"sandbox: {os.fsdecode(reply[1:]) or 'the launcher was killed'}")
        return reply, rights


def _run_request(command: Command, room: tuple[int, int], folder_path: str) -> bytes:
    limits = command.limits
    variables = list(map("=".join, environment(command, folder_path).items()))
    header = _REQUEST.pack(
        _RUN,
        len(command.argv),
        len(variables),
        round(limits.cpu_seconds * 1e9),
        round(limits.wall_limit * 1e9),
        limits.memory_mib << 10,
        limits.output_mib << 20,
        *room,
        command.max_tasks,
        command.stdout is None,
        command.profile is Profile.TOOL,
        command.stack_kib or 0,
    )
    strings = os.fsencode("\0".join((*command.argv, *variables, "")))
    if strings.count(0) != len(command.argv) + len(variables):
        raise SandboxError("a program's arguments cannot hold a NUL character")
    return header + strings


def _shared(pipe: int) -> int:
    """Lets a program that runs as another user open the pipe as /dev/stdin or /dev/stdout."""
    if stat.S_ISFIFO(os.fstat(pipe).st_mode):
        os.fchmod(pipe, 0o666)
    return pipe
