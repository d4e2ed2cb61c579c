"""Test files as editors and shells save them, turned into UTF-8 with LF line ends."""

import codecs
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.base.blob import Blob
from judge.base.cache import cache_folder, evict_unused
from judge.base.decoding import END_MARK_REACH, without_end_mark

# Holding tiny files saves opening them again for every run; 10,000 tests still take only 20 MB.
_HELD_BYTES = 1024
_ENCODINGS = (
    (re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff"), "utf-32"),
    (re.compile(rb"\xff\xfe|\xfe\xff"), "utf-16"),
    (re.compile(rb"(?:[\t\r -~]\0)++\n\0"), "utf-16-le"),
    (re.compile(rb"(?:\0[\t\r -~])++\0\n"), "utf-16-be"),
)
_PLAIN_LINES = re.compile(rb"[\t\n -~]*+(?<![^\n])")
_LINE_END = re.compile(rb"\r\r?\n")


def clean_file(path: Path | str) -> tuple[Blob, bool]:
    """The content without a BOM, UTF-16, CR, Ctrl-Z or an unended last line; and whether it had any.

    The file itself is never changed. One that holds NUL bytes is binary, and is used as it is.
    """
    return read_clean(path)[:2]


def read_clean(path: Path | str) -> tuple[Blob, bool, bool]:
    """As `clean_file`; and whether it may be in a code page, which ASCII and binary files are not."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        head = os.read(descriptor, _HELD_BYTES + 1)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        os.close(descriptor)
    is_tiny = len(head) <= _HELD_BYTES
    if is_tiny and _PLAIN_LINES.fullmatch(head):  # The usual case, made quick for thousands of tests.
        return Blob(head), False, False
    original = Blob(head if is_tiny else Path(path))
    is_clean, is_ascii = _survey(head, original.chunks())
    if is_clean:
        return original, False, not is_ascii
    try:
        return _kept(_cleaned(original, head), is_tiny), True, True
    except (UnicodeError, _BinaryFileError):
        return original, False, False


def as_utf8(content: Blob, encoding: str) -> Blob:
    """Raises UnicodeError if the content is not in that encoding."""
    texts = codecs.iterdecode(content.chunks(), encoding)
    return _kept((text.encode() for text in texts), content.size <= _HELD_BYTES)


class _BinaryFileError(Exception):
    pass


def _survey(head: bytes, chunks: Iterable[bytes]) -> tuple[bool, bool]:
    """Whether the content is clean; and if so, whether it is ASCII."""
    if head.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in head:
        return False, False
    end, is_ascii = b"", True
    for chunk in chunks:
        if b"\r" in chunk:
            return False, False
        is_ascii = is_ascii and chunk.isascii()
        end = end[-END_MARK_REACH:] + chunk[-END_MARK_REACH:]
    has_mark = end.endswith(b"\x1a\n") and without_end_mark(end) != end
    return not end or (end.endswith(b"\n") and not has_mark), is_ascii


def _cleaned(original: Blob, head: bytes) -> Iterator[bytes]:
    chunks = original.chunks()
    if encoding := next((name for pattern, name in _ENCODINGS if pattern.match(head)), None):
        chunks = (text.encode() for text in codecs.iterdecode(chunks, encoding))
    held, last = b"", b"\n"
    for index, chunk in enumerate(_up_to_end_mark(chunks)):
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


def _up_to_end_mark(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        if len(chunk) < END_MARK_REACH:
            held += chunk
            continue
        if held:
            yield held
        held = chunk
    yield without_end_mark(held)


def _kept(chunks: Iterable[bytes], is_tiny: bool) -> Blob:
    if is_tiny:
        return Blob(b"".join(chunks))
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
