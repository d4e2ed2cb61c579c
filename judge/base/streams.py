"""Our standard streams. One that is closed, full or abandoned loses its text, and never stops the work."""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# The reader has left, as `head` does; the stream is not open for writing; the terminal has hung up.
_NOBODY_READS = (errno.EPIPE, errno.ECONNRESET, errno.EBADF, errno.EIO)


class _Outlet(io.FileIO):
    """After its first failure it drops everything, so that no text goes on behind a gap."""

    failure: OSError | None = None

    def write(self, data: "ReadableBuffer", /) -> int:
        while self.failure is None:
            try:
                return os.write(self.fileno(), data)
            except BlockingIOError:  # Whoever shares the stream has made it non-blocking.
                import select

                select.select([], [self], [])
            except OSError as error:
                self.failure = error
        return memoryview(data).nbytes


_STDOUT, _STDERR = 1, 2
_outlets: dict[int, _Outlet] = {}


def guard_streams() -> None:
    """Call this before any file is opened: a file that got descriptor 1 would be printed into."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= _STDERR:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    # A stream that our caller has put in place is the caller's to look after.
    if sys.stdout is sys.__stdout__:
        sys.stdout = _guarded(sys.stdout, _STDOUT)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _guarded(sys.stderr, _STDERR)


def stdout_is_lost() -> bool:
    """Whether what is printed reaches nobody any more."""
    return _STDOUT in _outlets and _outlets[_STDOUT].failure is not None


def flush_stdout() -> None:
    """Raises OSError if text that somebody wanted was lost, as on a full disk."""
    sys.stdout.flush()
    failure = _outlets[_STDOUT].failure if _STDOUT in _outlets else None
    if failure and failure.errno not in _NOBODY_READS:
        raise OSError(f"cannot write to stdout: {failure.strerror}")


def _guarded(stream: TextIO | None, descriptor: int) -> TextIO:
    """`stream` is None if the descriptor was closed when Python started."""
    by_line = True
    if isinstance(stream, io.TextIOWrapper):
        stream.flush()
        by_line = bool(stream.line_buffering or stream.write_through)
    _outlets[descriptor] = _Outlet(descriptor, "w", closefd=False)
    return io.TextIOWrapper(
        io.BufferedWriter(_outlets[descriptor]),
        encoding=stream.encoding if stream else "utf-8",
        errors="backslashreplace",
        line_buffering=by_line,
    )
