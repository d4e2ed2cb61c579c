"""Unpacking a zip that anyone may have made, on any system."""

import contextlib
import io
import os
import re
import shutil
import stat
import struct
import time
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.base.blob import Blob, digest_of
from judge.base.cached_folders import Filling, find_folder, make_folder
from judge.base.decoding import DOS_CODE_PAGES, decode, guess_notices
from judge.base.errors import InputError
from judge.base.junk import is_junk
from judge.base.text import one_line

__all__ = ["is_junk", "open_zip", "read_zip", "unpack"]

MAX_ENTRIES = 200_000
MAX_DEPTH = 32
MAX_BYTES = 8 << 30
# Test data compresses very well, so the ratio counts only for what unpacks to more than FREE_BYTES.
FREE_BYTES = 256 << 20
MAX_RATIO = 100

_LAYOUT_VERSION = "3"
_ENCRYPTED, _UTF8_NAME, _UNICODE_PATH = 0x1, 0x800, 0x7075
_ENTRY_MARK = b"PK\x01\x02"
_MARKS_PER_ENTRY = 20  # An entry may be a zip itself, with marks of its own.
_CLASH = "has the name of another entry"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, struct.error)


class Unpacked(NamedTuple):
    folder: Path
    """In the cache. Do not change it."""
    notices: tuple[str, ...]


def unpack(zip_path: Path, *, unwrap: bool = True) -> Path:
    """As `open_zip`, for a caller that shows no notices."""
    return open_zip(zip_path, unwrap=unwrap).folder


def open_zip(zip_path: Path, encoding: str | None = None, *, unwrap: bool = True) -> Unpacked:
    """The zip's content, in a folder that is named after it. `encoding` is that of the names in it.

    With `unwrap`, a single folder that holds everything else is returned itself.
    """
    name = zip_path.stem.strip(".") or "zip"
    key = digest_of(_LAYOUT_VERSION, name, Blob(zip_path).digest(), encoding or "")
    home, _, guess = find_folder("zips", key) or make_folder(
        "zips", key, lambda draft: _extract(zip_path, draft / name, encoding)
    )
    folder = home / name
    inside = list(folder.iterdir())
    if unwrap and len(inside) == 1 and inside[0].is_dir():
        folder = inside[0]
    return Unpacked(folder, guess_notices(f"a name in {zip_path}", guess))


def read_zip(content: bytes, label: str, *, max_entries: int, max_bytes: int) -> dict[str, bytes]:
    """A small zip's files by path, without touching the disk. A path that ends in `/` is a folder."""
    zip_path = Path(label)
    # Counted first, as zipfile takes seconds to list the entries that fit in a few megabytes.
    if content.count(_ENTRY_MARK) > max_entries * _MARKS_PER_ENTRY:
        raise InputError(f"{label}: has more than the {max_entries} entries allowed")
    files: dict[str, bytes] = {}
    with _opened(io.BytesIO(content), zip_path, max_entries) as archive:
        entries = archive.infolist()
        if sum(entry.file_size for entry in entries) > max_bytes:
            raise InputError(f"{label}: expands to more than the {max_bytes >> 10} KiB allowed")
        names, _ = _names(entries, zip_path, None)
        for entry, name in _checked(entries, names, zip_path, max_bytes):
            path = PurePosixPath(name).as_posix() + "/" * name.endswith("/")
            if path in files or path == ".":
                raise _refusal(zip_path, name, _CLASH)
            try:
                with archive.open(entry) as source:  # Without a size, it would unpack all before it counts.
                    files[path] = source.read(entry.file_size + 1)
            except _DAMAGE as error:
                raise _refusal(zip_path, name, f"is damaged ({error})") from None
    folders = {path[: slash.start()] for path in files for slash in re.finditer("/", path)}
    if clash := min(folders & files.keys(), default=None):
        raise _refusal(zip_path, clash, _CLASH)
    if len(folders.union(path.rstrip("/") for path in files)) > max_entries:
        raise InputError(f"{label}: has more than the {max_entries} entries allowed, with its folders")
    return files


def _opened(source: Path | io.BytesIO, zip_path: Path, max_entries: int) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(source)
    except _DAMAGE as error:
        raise InputError(f"{zip_path}: not a zip file, or a damaged one ({error})") from None
    if (count := len(archive.infolist())) > max_entries:
        archive.close()
        raise InputError(f"{zip_path}: has {count} entries, and at most {max_entries} are allowed")
    return archive


def _extract(zip_path: Path, folder: Path, encoding: str | None) -> Filling:
    """Its fact is the code page of the names, if that had to be guessed."""
    folder.mkdir()
    sizes = {}
    with _opened(zip_path, zip_path, MAX_ENTRIES) as archive:
        entries = archive.infolist()
        allowed = min(MAX_BYTES, max(FREE_BYTES, MAX_RATIO * zip_path.stat().st_size))
        names, guess = _names(entries, zip_path, encoding)
        for entry, name in _checked(entries, names, zip_path, allowed):
            try:
                if name.endswith("/"):
                    (folder / name).mkdir(parents=True, exist_ok=True)
                else:
                    sizes[f"{folder.name}/{name}"] = _write(archive, entry, folder / name)
            except (FileExistsError, NotADirectoryError, IsADirectoryError):
                raise _refusal(zip_path, name, _CLASH) from None
            except _DAMAGE as error:
                raise _refusal(zip_path, name, f"is damaged ({error})") from None
    return Filling(sizes, guess)


def _write(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, path: Path) -> int:
    """Returns the file's size."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # zipfile stops at the size that the entry declares, and that size has been checked.
    with archive.open(entry) as source, path.open("xb") as target:
        shutil.copyfileobj(source, target)
        size = target.tell()
    if entry.external_attr >> 16 & stat.S_IXUSR:
        path.chmod(0o755)
    with contextlib.suppress(OverflowError):
        modified = time.mktime((*entry.date_time, 0, 0, -1))
        os.utime(path, (modified, modified))
    return size


def _checked(
    entries: list[zipfile.ZipInfo], names: list[str], zip_path: Path, allowed: int
) -> list[tuple[zipfile.ZipInfo, str]]:
    """The entries to unpack, with their names. Nothing is written until all have passed."""
    kept, total = [], 0
    for entry, name in zip(entries, names, strict=True):
        if fault := _fault(entry, name):
            raise _refusal(zip_path, name, fault)
        if any(map(is_junk, name.split("/"))):
            continue
        total += entry.file_size
        if total > allowed:
            cause = (
                f"makes it expand to more than {allowed >> 20} MiB; if you trust the zip, unpack it yourself"
            )
            raise _refusal(zip_path, name, cause)
        kept.append((entry, name))
    return kept


def _fault(entry: zipfile.ZipInfo, name: str) -> str:
    parts = name.split("/")
    kind = stat.S_IFMT(entry.external_attr >> 16)
    if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
        return "leads outside the zip"
    if kind == stat.S_IFLNK:
        return "is a link"
    if not name or "\0" in name:
        return "has no valid name"
    if len(parts) > MAX_DEPTH or len(name.encode()) > 2048 or any(len(p.encode()) > 255 for p in parts):
        return "has too long a name"
    if entry.header_offset < 0:
        return "is damaged"
    if entry.flag_bits & _ENCRYPTED:
        return "needs a password; unpack the zip yourself"
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile puts no bound on the memory that it takes to unpack bzip2 and LZMA.
        return "is compressed with a method other than deflate; unpack the zip yourself"
    return ""


def _refusal(zip_path: Path, name: str, cause: str) -> InputError:
    return InputError(f"{zip_path}: the entry '{one_line(name[:200])}' {cause}")


def _names(
    entries: list[zipfile.ZipInfo], zip_path: Path, encoding: str | None
) -> tuple[list[str], str | None]:
    """Each entry's name, and the code page if it was guessed: from all the names, as one says too little."""
    stated = [_stated_name(entry) for entry in entries]
    unread = list(dict.fromkeys(name for name in stated if isinstance(name, bytes)))
    if any(b"\n" in name for name in unread):
        raise InputError(f"{zip_path}: the name of an entry holds a line end")
    read: dict[str | bytes, str] = {}
    guess = None
    if unread:
        text, guess = decode(b"\n".join(unread), f"the names in {zip_path}", encoding, DOS_CODE_PAGES)
        read.update(zip(unread, text.split("\n"), strict=False))
    names = [name if isinstance(name, str) else read.get(name, "") for name in stated]
    # In Shift JIS, GBK and Big5, 0x5C may end a character. So where a guess may have missed one of them,
    # it parts folders only if the zip has a backslash that can be nothing else.
    if guess == DOS_CODE_PAGES[-1] and not any(re.search(r"[ -~]\\", name) for name in names):
        return names, guess
    return [name.replace("\\", "/") for name in names], guess


def _stated_name(entry: zipfile.ZipInfo) -> str | bytes:
    """The name, or its bytes if the zip does not say how they are encoded."""
    if entry.flag_bits & _UTF8_NAME or entry.orig_filename.isascii():
        return entry.orig_filename
    raw, extra = entry.orig_filename.encode("cp437"), entry.extra
    while len(extra) >= 4:
        tag, size = struct.unpack_from("<HH", extra)
        if tag == _UNICODE_PATH and extra[5:9] == struct.pack("<I", zlib.crc32(raw)):
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return raw
