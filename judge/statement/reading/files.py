"""The files that a statement may name, and the notices about it."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, product, starmap
from pathlib import Path

from judge.base.decoding import decode
from judge.base.errors import PackageError
from judge.base.text import count_of, one_line, printable
from judge.formats.writing.statements import public_files
from judge.model import Problem

MAX_TEXT_BYTES = 1 << 20
"""For the statement together with the text files that it names."""
MAX_TEXT_FILES = 200
COLOUR_NOTICE = "coloured text is set in black"
_PUBLIC_FOLDERS = ("statement", "problem_statement", "statements", "attachments", "att", "additional_file")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
_MAX_NAME_CHARACTERS = 300
_MAX_NOTICES = 40
_QUOTED_CHARACTERS = 70


class UnusableFileError(Exception):
    """Why a file that a statement names cannot be used. It reads well after the file's name."""


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"`{line[:_QUOTED_CHARACTERS]}{'...' * (len(line) > _QUOTED_CHARACTERS)}`"


class StatementFiles:
    def __init__(self, problem: Problem, statement: Path, encoding: str | None) -> None:
        self.statement = statement
        self._problem, self._encoding = problem, encoding
        self._root = (problem.root or statement.parent).resolve()
        self._notices: dict[str, None] = {}
        self._bytes = self._count = 0

    def error(self, cause: str) -> PackageError:
        return PackageError(one_line(f"{self.statement}: {cause}"))

    def notice(self, text: str) -> None:
        self._notices[one_line(f"{self.statement}: {text}")] = None

    @property
    def notices(self) -> tuple[str, ...]:
        more = len(self._notices) - _MAX_NOTICES
        rest = [one_line(f"{self.statement}: {count_of(more, 'more notice')}")] if more > 0 else []
        return (*islice(self._notices, _MAX_NOTICES), *rest)

    def find(self, name: str, suffixes: Sequence[str] = ("",), folders: Sequence[str] = ("",)) -> Path:
        """Links are followed first, and nothing tells whether a forbidden file exists."""
        if len(name) > _MAX_NAME_CHARACTERS:
            raise UnusableFileError("has too long a name")

        def real(folder: str, suffix: str) -> Path:
            return Path(os.path.realpath(self.statement.parent / one_line(folder) / one_line(name + suffix)))

        for path in starmap(real, product(folders, suffixes)):
            if path.is_relative_to(self._root) and self._is_public(path) and os.path.isfile(path):
                return path
        if not (path := real(folders[0], "")).is_relative_to(self._root):
            raise UnusableFileError("is outside the package")
        secret = "is not in the statement's folder, and may be secret"
        raise UnusableFileError("is missing" if self._is_public(path) else secret)

    def _is_public(self, path: Path) -> bool:
        if path in self._sample_files or any(
            path.is_relative_to(self._root / each) for each in _PUBLIC_FOLDERS
        ):
            return True
        home = self.statement.parent.resolve()
        if home != self._root:
            return path.is_relative_to(home)
        # Tests and solutions lie around this statement.
        return path.suffix.lower() in _PICTURES or (path.parent == home and path == self.statement.resolve())

    @cached_property
    def _sample_files(self) -> set[Path]:
        def paths() -> Iterator[Path | None]:
            for sample in self._problem.samples:
                if public := public_files(self._problem, sample):
                    yield from (public.input.path, public.answer.path)

        return {path.resolve() for path in paths() if path}

    def text(self, path: Path) -> str:
        """A file that `find` gave, as it is."""
        self._reserve(path.stat().st_size)
        return self._decoded(path.read_bytes(), path)

    def named_text(self, name: str) -> str:
        try:
            return self.text(self.find(name))
        except UnusableFileError as error:
            raise self.error(f"the file {quoted(name)} {error}") from None

    def source(self, path: Path) -> str:
        """Markup, with the package's constants filled in."""
        text = self.text(path)
        # Polygon has no constants, and its materials would give another text, made from the sections.
        if ("{{" not in text and "\\constant" not in text) or "\\begin{problem}" in text:
            return text
        content = self._problem.materials.statement(path)
        self._reserve(content.size - path.stat().st_size)
        return self._decoded(content.read(), path)

    def _reserve(self, size: int) -> None:
        self._bytes += size
        self._count += 1
        if self._bytes > MAX_TEXT_BYTES:
            raise self.error(f"larger than {MAX_TEXT_BYTES >> 20} MiB, with the text files that it names")
        if self._count > MAX_TEXT_FILES:
            raise self.error(f"names text files more than {MAX_TEXT_FILES} times")

    def _decoded(self, content: bytes, path: Path) -> str:
        decoded = decode(content, str(path), self._encoding)
        self._notices |= dict.fromkeys(map(one_line, decoded.notices(str(path))))
        return printable("".join(f"{line}\n" for line in decoded.text.splitlines()))
