"""Runs whose streams pass through pipes of ours while the program runs.

A program never gets our own descriptors: with a terminal or a file of ours it could do more than print.
"""

import os
import select
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from io import FileIO

from judge.base.blob import Blob
from judge.base.console import print_notices
from judge.sandbox import Command, Limit, Process, RunResult, Sandbox

Sink = Callable[[bytes], object]

_CHUNK_BYTES = 1 << 16
_KEPT_BYTES = 1 << 14
_TERMINAL_LINE_BYTES = 4096
_TICK_SECONDS = 0.1
_ENDLESS_SECONDS = 1e7


class _Excerpt:
    """The start and the end of a stream."""

    def __init__(self, part_bytes: int = _KEPT_BYTES) -> None:
        self.size, self._part_bytes = 0, part_bytes
        self._start, self._end = bytearray(), bytearray()

    def add(self, data: bytes) -> None:
        self.size += len(data)
        room = self._part_bytes - len(self._start)
        self._start += data[:room]
        self._end += data[room:]
        del self._end[: -self._part_bytes]

    def read(self) -> bytes:
        return (b"\n[...]\n" if self.size > 2 * self._part_bytes else b"").join((self._start, self._end))


def run_keeping_stderr(command: Command, sandbox: Sandbox) -> RunResult:
    """The result has `whole_stderr`, of which only what passes the output limit is cut out."""
    short, whole = _Excerpt(), _Excerpt(command.limits.output_mib << 19)
    ours, theirs = _pipe()
    with ours:
        with theirs:
            process = sandbox.start(replace(command, stderr=theirs.fileno()))
        for data in chunks_from(ours.fileno()):
            short.add(data)
            whole.add(data)
    return replace(process.wait(), stderr=short.read(), whole_stderr=Blob(whole.read()))


def chunks_from(descriptor: int) -> Iterator[bytes]:
    """Each as soon as it is there, up to the first end of input."""
    while data := os.read(descriptor, _CHUNK_BYTES):
        if len(data) == _TERMINAL_LINE_BYTES and os.isatty(descriptor):
            print_notices(["the terminal cuts a line after 4095 bytes; give a longer one with --input FILE"])
        yield data


def run_relayed(
    command: Command, sandbox: Sandbox, source: int | None, stdout: Sink, stderr: Sink | None
) -> RunResult:
    """Feed the program from `source`, if there is one, and pass on what it writes. Ctrl-C kills it.

    Without `stderr`, both streams are one pipe, which keeps their order. The result holds an excerpt of each.
    The limits of output and of wall time are kept here, since the sandbox cannot tell who waits for whom.
    """
    with ExitStack() as our_ends:
        relay = _Relay(command, our_ends)
        with ExitStack() as their_ends:
            out = their_ends.enter_context(relay.outlet(stdout, relay.stdout)).fileno()
            err = their_ends.enter_context(relay.outlet(stderr, relay.stderr)).fileno() if stderr else out
            stdin = (
                command.stdin if source is None else their_ends.enter_context(relay.inlet(source)).fileno()
            )
            limits = replace(command.limits, wall_seconds=_ENDLESS_SECONDS)
            process = sandbox.start(replace(command, limits=limits, stdin=stdin, stdout=out, stderr=err))
        waiter = our_ends.enter_context(ThreadPoolExecutor(1))
        try:
            ended = waiter.submit(process.wait)
            with suppress(KeyboardInterrupt):
                relay.serve(process, ended)
        finally:
            process.kill()
        run = ended.result()
    said = relay.stderr if stderr else relay.stdout
    run = replace(run, stdout=Blob(relay.stdout.read()), stderr=said.read(), limit=run.limit or relay.limit)
    return replace(run, wall_ms=relay.seconds * 1000) if run.limit is Limit.WALL else run


class _Relay:
    def __init__(self, command: Command, ends: ExitStack) -> None:
        self.stdout, self.stderr = _Excerpt(), _Excerpt()
        self.limit: Limit | None = None
        self.seconds = 0.0
        """Spent waiting for a program that waited neither for its input nor for our reader."""
        self._limits, self._ends = command.limits, ends
        self._outlets: dict[int, tuple[Sink, _Excerpt]] = {}
        self._source: int | None = None
        self._inlet: FileIO
        self._unsent = b""

    def outlet(self, sink: Sink, excerpt: _Excerpt) -> FileIO:
        ours, theirs = _pipe()
        self._outlets[self._ends.enter_context(ours).fileno()] = sink, excerpt
        return theirs

    def inlet(self, source: int) -> FileIO:
        theirs, ours = _pipe()
        os.set_blocking(ours.fileno(), False)
        self._source, self._inlet = source, self._ends.enter_context(ours)
        return theirs

    def serve(self, process: Process, ended: Future[RunResult]) -> None:
        while not ended.done() and self.limit is None:
            sources = [] if self._source is None or self._unsent else [self._source]
            timeout = _TICK_SECONDS if self._outlets else _TICK_SECONDS / 50  # It is about to end.
            before = time.monotonic()
            inlets = [self._inlet] if self._unsent else []
            readable, writable, _ = select.select([*self._outlets, *sources], inlets, [], timeout)
            if not sources:  # A longer wait than we asked for was Ctrl-Z.
                self.seconds += min(time.monotonic() - before, timeout)
            self._pass_on(readable)
            if writable or self._source in readable:
                self._feed()
            if self.seconds > self._limits.wall_limit:
                self.limit = Limit.WALL
        process.kill()
        while self.limit is not Limit.OUTPUT and (ready := select.select([*self._outlets], [], [], 0)[0]):
            self._pass_on(ready)

    def _pass_on(self, readable: list[int]) -> None:
        for descriptor in self._outlets.keys() & readable:
            if data := os.read(descriptor, _CHUNK_BYTES):
                sink, excerpt = self._outlets[descriptor]
                excerpt.add(data)
                sink(data)
            else:
                del self._outlets[descriptor]
        if self.stdout.size > self._limits.output_mib << 20:
            self.limit = Limit.OUTPUT

    def _feed(self) -> None:
        assert self._source is not None
        if data := self._unsent or next(chunks_from(self._source), b""):
            with suppress(BrokenPipeError):
                self._unsent = data[self._inlet.write(data) or 0 :]
                return
        self._inlet.close()
        self._source, self._unsent = None, b""


def _pipe() -> tuple[FileIO, FileIO]:
    reading, writing = os.pipe()
    return FileIO(reading, "r"), FileIO(writing, "w")
