"""The folder or zip of submissions as a tree. Students wrote it, so no link in it is ever followed."""

import os
import re
import unicodedata
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from judge.base.archive import open_zip
from judge.base.errors import InputError
from judge.base.junk import is_ignored
from judge.base.text import natural_key, one_line

MAX_DEPTH = 20
MAX_SOURCE_KIB = 1024
MAX_STUDENT_ZIP_MIB = 64
MAX_STUDENT_ZIP_ENTRIES = 2000
_ARCHIVE = re.compile(r"(?P<stem>.+?)\.(?:zip|rar|7z|tgz|tar(?:\.\w+)?)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Node:
    """A file, a folder, or a student's archive, which counts as a folder."""

    name: str
    """In NFC, and printable. An archive's name has no extension."""
    shown: str
    """The path within the submissions, as messages give it."""
    path: str
    children: tuple["Node", ...] | None = None
    """None for a file."""
    complaint: str = ""
    """Why it cannot be graded, whatever its name."""
    closed: bool = False
    """A folder or archive that could not be opened, and so may hold work."""

    @property
    def is_clutter(self) -> bool:
        return is_ignored(self.name)

    def leaves(self, folders: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], "Node"]]:
        """Each file, or folder that was not entered, with the names of the folders that lead to it."""
        if self.children is None or self.complaint:
            yield folders, self
        for child in self.children or ():
            yield from child.leaves((*folders, self.name))


def clean_name(name: str) -> str:
    """One spelling for each name: macOS stores accents apart from their letters, and Windows does not."""
    return one_line(unicodedata.normalize("NFC", name)).strip()


def read_tree(
    path: Path, ignored: Collection[Path] = (), encoding: str | None = None
) -> tuple[tuple[Node, ...], list[str]]:
    """What a folder or zip holds, and notices. `ignored` is the grader's own files among the students'."""
    if not path.exists():
        raise InputError(f"{path}: no such folder or zip")
    if not path.is_dir() and not zipfile.is_zipfile(path):
        raise InputError(f"{path}: neither a folder nor a zip (`judge run` judges a single solution)")
    root, notices = (path, ()) if path.is_dir() else open_zip(path, encoding, unwrap=False)
    walker = _Walker({str(other.resolve()) for other in ignored}, encoding, list(notices))
    return walker.children(str(root.resolve()), "", 0), walker.notices


@dataclass(frozen=True)
class _Walker:
    ignored: Collection[str]
    encoding: str | None
    notices: list[str]
    in_zip: bool = False

    def children(self, folder: str, shown: str, depth: int) -> tuple[Node, ...]:
        with os.scandir(folder) as entries:
            wanted = [entry for entry in entries if entry.path not in self.ignored]
        wanted.sort(key=lambda entry: natural_key(entry.name))
        return tuple(self._node(entry, shown, depth) for entry in wanted)

    def _node(self, entry: os.DirEntry[str], parent: str, depth: int) -> Node:
        name = clean_name(entry.name)
        node = Node(name, parent + name, entry.path)
        if node.is_clutter:
            return replace(node, complaint="hidden, or made by the system")
        if entry.is_symlink():
            return replace(node, complaint="a link, which is never followed")
        if entry.is_dir():
            return self._folder(replace(node, children=()), entry.path, depth)
        if not entry.is_file():
            return replace(node, complaint="not a regular file")
        if archive := _ARCHIVE.fullmatch(name):
            return self._archive(replace(node, name=archive["stem"], children=()), depth)
        return node

    def _folder(self, node: Node, path: str, depth: int) -> Node:
        if depth >= MAX_DEPTH:
            return _closed(node, f"more than {MAX_DEPTH} folders deep")
        try:
            return replace(node, children=self.children(path, f"{node.shown}/", depth + 1))
        except OSError as error:
            return _closed(node, f"cannot be read ({error.strerror})")

    def _archive(self, node: Node, depth: int) -> Node:
        if self.in_zip or not node.shown.lower().endswith(".zip"):
            return _closed(node, "only a zip is opened, and none inside it; unpack this yourself")
        try:
            _check_size(node.path)
            folder, notices = open_zip(Path(node.path), self.encoding, unwrap=False)
        except InputError as error:
            return _closed(node, one_line(str(error).removeprefix(f"{node.path}: ")))
        self.notices.extend(notice.replace(node.path, node.shown) for notice in notices)
        return replace(self, in_zip=True)._folder(node, str(folder), depth)


def _closed(node: Node, complaint: str) -> Node:
    return replace(node, complaint=complaint, closed=True)


def _check_size(path: str) -> None:
    """`open_zip` allows what a problem's tests need. One student must not fill the disk for the rest."""
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = [entry.file_size for entry in archive.infolist()]
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"not a readable zip ({error})") from error
    if len(sizes) > MAX_STUDENT_ZIP_ENTRIES or sum(sizes) > MAX_STUDENT_ZIP_MIB << 20:
        raise InputError(f"a zip of more than {MAX_STUDENT_ZIP_ENTRIES} files or {MAX_STUDENT_ZIP_MIB} MiB")
