"""A program's stdin: a seekable file that nobody can change, and that does not tell where the test is."""

import fcntl
import os

from judge.base.blob import Blob

# Spelled out, since Pythons built for old C libraries (conda's) lack the names.
_CLOSE_ON_EXEC_AND_SEALABLE = 0x3
_ADD_SEALS, _ALL_SEALS = 1033, 0xF


def sealed_copy(content: Blob) -> int:
    """A read-only descriptor, for the caller to close."""
    copy = _memory_file()
    try:
        content.write_to(copy)
        fcntl.fcntl(copy, _ADD_SEALS, _ALL_SEALS)
        return os.open(f"/proc/self/fd/{copy}", os.O_RDONLY)
    finally:
        os.close(copy)


def _memory_file() -> int:
    if hasattr(os, "memfd_create"):
        return os.memfd_create("input", _CLOSE_ON_EXEC_AND_SEALABLE)
    import ctypes

    descriptor: int = ctypes.CDLL(None, use_errno=True).memfd_create(b"input", _CLOSE_ON_EXEC_AND_SEALABLE)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor
