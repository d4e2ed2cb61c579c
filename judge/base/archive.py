"""Unpacking a zip that anyone may have made, on any system."""

import contextlib
import os
import re
import shutil
import stat
import struct
import time
import zipfile
import zlib
from pathlib import Path

from judge.base.blob import Blob, digest_of
from judge.base.cache import cache_folder, evict_unused
from judge.base.errors import InputError
from judge.base.files import creating_folder
from judge.base.junk import is_junk
from judge.base.text import one_line

__all__ = ["is_junk", "unpack"]

MAX_ENTRIES = 200_000
MAX_DEPTH = 32
MAX_BYTES = 8 << 30
# Test data compresses very well, so the ratio counts only for what unpacks to more than FREE_BYTES.
FREE_BYTES = 256 << 20
MAX_RATIO = 100

_LAYOUT_VERSION = "1"
_ENCRYPTED, _UTF8_NAME, _UNICODE_PATH = 0x1, 0x800, 0x7075
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, struct.error)


def unpack(zip_path: Path, *, unwrap: bool = True) -> Path:
    """The folder, in the cache, with the zip's content. Do not change it.

    With `unwrap`, a single folder that holds everything else is returned itself. Otherwise the folder is
    named after the zip.
    """
    name = zip_path.stem.strip(".") or "zip"
    home = cache_folder("zips") / digest_of(_LAYOUT_VERSION, name, Blob(zip_path).digest())[:32]
    if not home.is_dir():
        with creating_folder(home) as draft:
            _extract(zip_path, draft / name)
    os.utime(home)
    evict_unused(home.parent)
    folder = home / name
    inside = list(folder.iterdir())
    return inside[0] if unwrap and len(inside) == 1 and inside[0].is_dir() else folder


def _extract(zip_path: Path, folder: Path) -> None:
    folder.mkdir()
    try:
        archive = zipfile.ZipFile(zip_path)
    except _DAMAGE as error:
        raise InputError(f"{zip_path}: not a zip file, or a damaged one ({error})") from None
    with archive:
        for entry, name in _checked_entries(archive, zip_path):
            try:
                _write(archive, entry, folder / name, is_folder=name.endswith("/"))
            except (FileExistsError, NotADirectoryError, IsADirectoryError):
                raise _refusal(zip_path, name, "has the name of another entry") from None
            except _DAMAGE as error:
                raise _refusal(zip_path, name, f"is damaged ({error})") from None


def _write(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, path: Path, *, is_folder: bool) -> None:
    (path if is_folder else path.parent).mkdir(parents=True, exist_ok=True)
    if is_folder:
        return
    # zipfile stops at the size that the entry declares, and that size has been checked.
    with archive.open(entry) as source, path.open("xb") as target:
        shutil.copyfileobj(source, target)
    if entry.external_attr >> 16 & stat.S_IXUSR:
        path.chmod(0o755)
    with contextlib.suppress(OverflowError):
        modified = time.mktime((*entry.date_time, 0, 0, -1))
        os.utime(path, (modified, modified))


def _checked_entries(archive: zipfile.ZipFile, zip_path: Path) -> list[tuple[zipfile.ZipInfo, str]]:
    """The entries to unpack, with their names. Nothing is written until all have passed."""
    entries = archive.infolist()
    if len(entries) > MAX_ENTRIES:
        raise InputError(f"{zip_path}: has {len(entries)} entries, and at most {MAX_ENTRIES} are allowed")
    allowed = min(MAX_BYTES, max(FREE_BYTES, MAX_RATIO * zip_path.stat().st_size))
    kept, total = [], 0
    for entry, name in zip(entries, _names(entries), strict=True):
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


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    names = [_stated_name(entry) for entry in entries]
    encoding = _guess_encoding(b"/".join(name for name in names if isinstance(name, bytes)))
    return [(name if isinstance(name, str) else name.decode(encoding)).replace("\\", "/") for name in names]


def _stated_name(entry: zipfile.ZipInfo) -> str | bytes:
    """The name, or its bytes if the zip does not say how they are encoded."""
    if entry.flag_bits & _UTF8_NAME:
        return entry.orig_filename
    raw, extra = entry.orig_filename.encode("cp437"), entry.extra
    while len(extra) >= 4:
        tag, size = struct.unpack_from("<HH", extra)
        if tag == _UNICODE_PATH and extra[5:9] == struct.pack("<I", zlib.crc32(raw)):
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return raw


def _guess_encoding(names: bytes) -> str:
    with contextlib.suppress(UnicodeDecodeError):
        names.decode("utf-8")
        return "utf-8"
    with contextlib.suppress(UnicodeDecodeError):
        # An accented letter of a Western name and the letter after it often pass for a rare Chinese
        # character. The common ones are those of GB 2312.
        foreign = re.sub(r"[\x00-\x7f]", "", names.decode("gb18030"))
        common = len(foreign.encode("gb2312", "ignore")) // 2
        if 2 * common >= len(foreign):
            return "gb18030"
    return "cp437"
