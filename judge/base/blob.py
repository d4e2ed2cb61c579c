"""Bytes that may be too large to hold in memory."""

import hashlib
import io
import os
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from judge.base.errors import FileChangedError

CHUNK_BYTES = 1 << 20


class Blob:
    """Read-only content: bytes, a file by path, or an open temporary file that the blob then owns."""

    __slots__ = ("__weakref__", "_pinned", "_source")

    def __init__(self, source: bytes | Path | BinaryIO = b"") -> None:
        self._source = source
        self._pinned: tuple[tuple[int, ...], str] | None = None
        if not isinstance(source, bytes | Path):
            source.flush()
            weakref.finalize(self, source.close)

    def __repr__(self) -> str:
        source = self._source
        return f"Blob({source[:40] if isinstance(source, bytes) else source!r})"

    def __eq__(self, other: object) -> bool:
        """Equal bytes or the same file. Compare `digest()` to compare the contents of files."""
        return isinstance(other, Blob) and self._source == other._source

    def __hash__(self) -> int:
        return hash(self._source)

    @property
    def path(self) -> Path | None:
        return self._source if isinstance(self._source, Path) else None

    @property
    def size(self) -> int:
        source = self._source
        if isinstance(source, bytes):
            return len(source)
        return os.stat(source if isinstance(source, Path) else source.fileno()).st_size

    def open(self) -> BinaryIO:
        """A new seekable stream, with a position of its own."""
        source = self._source
        if isinstance(source, bytes):
            return io.BytesIO(source)
        if isinstance(source, Path):
            return source.open("rb")
        return io.BufferedReader(_Cursor(self, source.fileno()))

    def read(self, limit: int = -1) -> bytes:
        """The content, or its first `limit` bytes."""
        if isinstance(self._source, bytes):
            return self._source if limit < 0 else self._source[:limit]
        with self.open() as stream:
            return stream.read(limit)

    def chunks(self) -> Iterator[bytes]:
        """The content in non-empty pieces, all but the last of CHUNK_BYTES."""
        if isinstance(self._source, bytes) and len(self._source) <= CHUNK_BYTES:
            if self._source:
                yield self._source
            return
        with self.open() as stream:
            while chunk := stream.read(CHUNK_BYTES):
                yield chunk

    def digest(self) -> str:
        """SHA-256, in hexadecimal."""
        state = hashlib.sha256()
        for chunk in self.chunks():
            state.update(chunk)
        return state.hexdigest()

    def pin(self) -> str:
        """The digest, for a key. From now on, this and `stamp` fail while a file has any other content."""
        if not isinstance(self._source, Path):
            return self.digest()
        stamp = _stamp(self._source)
        if self._pinned is None or self._pinned[0] != stamp:
            digest = self.digest()
            if _stamp(self._source) != stamp or (self._pinned and self._pinned[1] != digest):
                raise FileChangedError(f"{self._source} has changed since grading began")
            self._pinned = stamp, digest
        return self._pinned[1]

    @property
    def pinned_digest(self) -> str | None:
        """What `pin` found in the file, whatever has become of it since."""
        return self._pinned and self._pinned[1]

    def stamp(self) -> tuple[int, ...]:
        """Differs once a file has been written to, even if its content and date were then put back."""
        if not isinstance(self._source, Path):
            return ()
        stamp = _stamp(self._source)
        if self._pinned and self._pinned[0] != stamp:
            self.pin()
        return stamp

    def save(self, path: Path) -> None:
        with path.open("wb") as stream:
            stream.writelines(self.chunks())

    def write_to(self, descriptor: int) -> None:
        for chunk in self.chunks():
            while chunk:
                chunk = chunk[os.write(descriptor, chunk) :]


class GradedFile(Blob):
    """A file that an earlier run used. It is not touched until needed, and fails if it has changed."""

    __slots__ = ("_digest", "_file")

    def __init__(self, path: Path, digest: str) -> None:
        super().__init__(path)
        self._file, self._digest = Blob(path), digest

    @property
    def pinned_digest(self) -> str:
        return self._digest

    @property
    def size(self) -> int:
        self.pin()
        return self._file.size

    def open(self) -> BinaryIO:
        self.pin()
        return self._file.open()

    def pin(self) -> str:
        try:
            if self._file.pin() == self._digest:
                return self._digest
        except OSError as error:
            raise FileChangedError(f"{self.path} can no longer be read: {error.strerror}") from error
        raise FileChangedError(f"{self.path} has changed since it was used for grading")

    def stamp(self) -> tuple[int, ...]:
        self.pin()
        return self._file.stamp()


def digest_of(*parts: str | bytes) -> str:
    """A SHA-256 key in which the boundaries between the parts count."""
    state = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode("utf-8", "surrogatepass")
        state.update(b"%d:" % len(data))
        state.update(data)
    return state.hexdigest()


def _stamp(path: Path) -> tuple[int, ...]:
    status = os.stat(path)
    return status.st_ino, status.st_size, status.st_ctime_ns


class _Cursor(io.RawIOBase):
    """Reads a nameless file without moving its shared position."""

    def __init__(self, owner: Blob, descriptor: int) -> None:
        self._owner = owner
        self._descriptor = descriptor
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        count = os.preadv(self._descriptor, [buffer], self._position)
        self._position += count
        return count

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._owner.size)[whence]
        return self._position


EMPTY = Blob()
