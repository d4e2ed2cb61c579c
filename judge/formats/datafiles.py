"""The inputs and answers of one problem, as they are judged, and the notices about them."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from judge.base.blob import Blob
from judge.base.decoding import is_utf8
from judge.base.junk import is_ignored
from judge.base.text import count_of, one_line
from judge.formats.textfiles import as_utf8, read_clean

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_SHORT_BYTES = 1024
# An answer that was converted as asked needs no notice. An input does: a program may count its bytes.
_ANSWER = re.compile(r"\.(ans|out|a)$", re.IGNORECASE)
_NOTICES = {
    "cleaned": "{files} had CRLF line ends, a BOM, UTF-16, Ctrl-Z or no final newline; a clean copy is used",
    "code page": "the tests are not UTF-8 ({files}), and are used byte for byte, so a program that reads or "
    "prints UTF-8 may fail; to convert them, give --encoding NAME",
    "converted": "{files} had the encoding {encoding}; programs read a converted copy, in which a letter may "
    "take more bytes",
    "ambiguous": "{files} could be UTF-8 or {encoding}; UTF-8 is assumed",
    "unreadable": "the tests are neither UTF-8 nor {encoding} ({files}), and are used byte for byte",
    "pointer": "{files} held a Git LFS pointer in place of a test; run `git lfs pull`",
}


class DataFiles:
    def __init__(self, root: Path, encoding: str | None) -> None:
        self._root, self._encoding = root, encoding
        self._names: dict[str, list[str]] = {finding: [] for finding in _NOTICES}
        self._has_code_page = cache(_has_code_page)

    def read(self, path: Path | str, name: str | None = None) -> Blob:
        """The file as if it had been saved on Unix. Notices call it `name`, or else by its path."""
        content, changed, may_be_code_page = read_clean(path)
        findings = ["cleaned"] if changed else []
        if content.path is None and content.read().startswith(_LFS_POINTER):
            findings.append("pointer")
        if may_be_code_page:
            content, more = self._converted(Path(path), content)
            findings += more
        for finding in findings:
            self._names[finding].append(name or os.path.relpath(path, self._root))
        return content

    def notices(self) -> tuple[str, ...]:
        return tuple(
            _NOTICES[finding].format(files=first_and_others(names), encoding=self._encoding)
            for finding, names in self._names.items()
            if names
        )

    def _converted(self, path: Path, content: Blob) -> tuple[Blob, list[str]]:
        """The content in UTF-8 if its code page is known, and findings."""
        is_valid = is_utf8(content.chunks())
        if not self._encoding:  # Programs that work on bytes pass as it is, and a guess could fail them.
            return content, [] if is_valid else ["code page"]
        if is_valid:
            if not _reads_as_well(content, self._encoding):
                return content, []
            folder = self._root if path.is_relative_to(self._root) else path.parent
            if not self._has_code_page(folder, _kind_of(path)):
                return content, ["ambiguous"]
        try:
            return as_utf8(content, self._encoding), [] if _ANSWER.search(path.name) else ["converted"]
        except UnicodeError:
            return content, ["unreadable"]


def _reads_as_well(utf8: Blob, encoding: str) -> bool:
    """Of the answers 负 and 平 in GBK, the second is valid UTF-8 too. Only its neighbours can tell."""
    if utf8.size > _SHORT_BYTES or (data := utf8.read()).isascii():
        return False
    text = data.decode(encoding, "replace")
    return text != data.decode() and len(text) == len(data.decode()) and "\ufffd" not in text


def _kind_of(path: Path) -> str:
    return re.sub("[0-9]", "", path.suffix.lower())


def _has_code_page(folder: Path, kind: str) -> bool:
    cleaned = (read_clean(path) for path in _regular_files(folder) if _kind_of(path) == kind)
    return any(may_be_one and not is_utf8(content.chunks()) for content, _, may_be_one in cleaned)


def _regular_files(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        paths = (Path(parent, name) for name in names if not is_ignored(name))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def first_and_others(names: Sequence[str]) -> str:
    """As in `1.in and 19 other files`."""
    return one_line(names[0]) + (f" and {count_of(len(names) - 1, 'other file')}" if names[1:] else "")
