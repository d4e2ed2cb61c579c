"""Test files as editors and shells save them, turned into UTF-8 with LF line ends."""

import codecs
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from judge.base.blob import Blob
from judge.base.cache import cache_folder, evict_unused
from judge.base.text import count_of, one_line

# Holding tiny files saves opening them again for every run; 10,000 tests still take only 20 MB.
_HELD_BYTES = 1024
_ENCODINGS = (
    (re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff"), "utf-32"),
    (re.compile(rb"\xff\xfe|\xfe\xff"), "utf-16"),
    (re.compile(rb"(?:[\t\r -~]\0)++\n\0"), "utf-16-le"),
    (re.compile(rb"(?:\0[\t\r -~])++\0\n"), "utf-16-be"),
)
_LINE_END = re.compile(rb"\r\r?\n")


def clean_file(path: Path | str) -> tuple[Blob, bool]:
    """The content without a BOM, UTF-16, CR line ends or an unended last line; and whether it had any.

    The file itself is never changed. One that holds NUL bytes is binary, and is used as it is.
    """
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        head = os.read(descriptor, _HELD_BYTES + 1)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        os.close(descriptor)
    is_tiny = len(head) <= _HELD_BYTES
    original = Blob(head if is_tiny else Path(path))
    if _is_clean(head, [head] if is_tiny else original.chunks()):
        return original, False
    try:
        cleaned = _cleaned(original, head)
        return Blob(b"".join(cleaned)) if is_tiny else _store(cleaned), True
    except (UnicodeError, _BinaryFileError):
        return original, False


def cleaning_notice(changed: Sequence[str]) -> tuple[str, ...]:
    """The one notice about all the files that `clean_file` changed, if there are any."""
    if not changed:
        return ()
    others = f" and {count_of(len(changed) - 1, 'other file')}" if len(changed) > 1 else ""
    return (
        f"{one_line(changed[0])}{others} had CRLF line ends, a BOM, UTF-16 or no final newline; "
        "a clean copy is used",
    )


class _BinaryFileError(Exception):
    pass


def _is_clean(head: bytes, chunks: Iterable[bytes]) -> bool:
    if head.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in head:
        return False
    chunk = b""
    for chunk in chunks:
        if b"\r" in chunk:
            return False
    return not chunk or chunk.endswith(b"\n")


def _cleaned(original: Blob, head: bytes) -> Iterator[bytes]:
    chunks = original.chunks()
    if encoding := next((name for pattern, name in _ENCODINGS if pattern.match(head)), None):
        chunks = (text.encode() for text in codecs.iterdecode(chunks, encoding))
    held, last = b"", b"\n"
    for index, chunk in enumerate(chunks):
        if b"\0" in chunk:
            raise _BinaryFileError
        chunk = held + (chunk if index else chunk.removeprefix(codecs.BOM_UTF8))
        cut = max(len(chunk.rstrip(b"\r")), len(chunk) - 2)  # the LF may be in the next chunk
        held = chunk[cut:]
        if body := _LINE_END.sub(b"\n", chunk[:cut]).replace(b"\r", b"\n"):
            last = body[-1:]
            yield body
    if held or last != b"\n":
        yield b"\n"


def _store(chunks: Iterable[bytes]) -> Blob:
    folder, digest = cache_folder("cleaned"), hashlib.sha256()
    evict_unused(folder)
    draft = folder / f".{os.urandom(8).hex()}.tmp"
    try:
        with draft.open("wb") as stream:
            for chunk in chunks:
                digest.update(chunk)
                stream.write(chunk)
        return Blob(draft.replace(folder / digest.hexdigest()))
    finally:
        draft.unlink(missing_ok=True)
