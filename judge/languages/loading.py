"""The one loader: which files make a program, for submissions, checkers, validators and generators alike.

A folder is one program, with all that it holds. A file brings the files that it uses, and those that they
use. Callers differ only in the places that they let it look in.
"""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from judge.base.errors import InputError
from judge.base.junk import is_ignored
from judge.languages.definitions import all_languages, detect_language, get_language
from judge.languages.headers import Headers
from judge.languages.language import Language
from judge.languages.source_text import CleanSource, clean_source
from judge.languages.usage import definitions, files_named
from judge.model import Program

MAX_PROGRAM_BYTES = 16 << 20
MAX_PROGRAM_FILES = 1000

Place = Callable[[str], Mapping[str, Path]]
"""Given a relative path, the file there; given one that ends in `/`, all below it. Each by its path."""


@dataclass(frozen=True)
class Loader:
    places: Sequence[Place] = ()
    """Where the files that a program uses are looked for, in turn."""
    trusted: bool = False
    """A problem's own program may bring any file. A submission brings only code: tests may lie beside it."""
    encoding: str | None = None
    solutions: Collection[str] = ()
    """Files that are known to be programs of their own. They are never linked in."""
    package: Path | None = None
    """A trusted program may include the headers above it, up to this folder."""

    def load(
        self, path: Path, language: str | None = None, *, entry: str | None = None, name: str = ""
    ) -> Program:
        """`name` is what its author called a file that now lies under another name."""
        name = name or Path(os.path.abspath(path)).name
        try:
            if path.is_dir():
                paths = dict(_files_below(path, ""))
                chosen = get_language(language or _folder_language(path, paths))
                files = self._gathered(path, paths, chosen, main=None)
            elif path.is_file():
                chosen = _language_of(str(path.with_name(name)), language)
                files = self._gathered(path, {name: path}, chosen, main=name)
            else:
                raise InputError(f"{path}: {'not a regular file' if path.exists() else 'no such file'}")
            if self.trusted:
                files = self._with_headers(path, name, files, chosen)
        except OSError as error:
            raise InputError(f"{error.filename or path}: {error.strerror}") from error
        if path.is_file():
            entry = name if len(files) > 1 else None
        program = _program_of(name, chosen, files, entry)
        # A problem's own program is built as it is read, whatever the tests hold.
        return replace(program, originals={}) if self.trusted else program

    def _with_headers(
        self, origin: Path, main: str, files: dict[str, CleanSource], language: Language
    ) -> dict[str, CleanSource]:
        family = get_language("cpp") if language.id == "script" else language
        if ".h" not in family.headers:
            return files
        sizes = [len(source.content) for source in files.values()]

        def read(path: Path) -> bytes:
            content = clean_source(_read(path), family, str(path), self.encoding).content
            sizes.append(len(content))
            _check_size(origin, sum(sizes), len(sizes))
            return content

        contents = Headers(origin, self.package or origin.parent, read).added_to(
            {name: source.content for name, source in files.items()},
            [name for name in files if name == main or family.is_code(name)],
        )
        return {
            name: CleanSource(content, notices=files[name].notices if name in files else ())
            for name, content in contents.items()
        }

    def _gathered(
        self, origin: Path, paths: Mapping[str, Path], language: Language, main: str | None
    ) -> dict[str, CleanSource]:
        files: dict[str, CleanSource] = {}
        unscanned: list[str] = []

        def add(name: str, path: Path) -> None:
            source = CleanSource(_read(path))
            if name == main or language.is_code(name):
                source = clean_source(source.content, language, str(path), self.encoding)
                unscanned.append(name)
            files[name] = source
            _check_size(origin, sum(len(each.content) for each in files.values()), len(files))

        for name, path in paths.items():
            add(name, path)

        def is_apart(name: str, path: Path) -> bool:
            """Another solution, or a stub of this one: with it the program would not build."""
            ours = (
                definitions(each.content, language)
                for file, each in files.items()
                if language.is_source(file)
            )
            return name in self.solutions or not definitions(_read(path), language).isdisjoint(chain(*ours))

        rules = [rule for rule in language.uses if self.places and (self.trusted or not rule.get("trusted"))]
        while unscanned and rules:
            user = unscanned.pop()
            text = files[user].content.decode(errors="replace")
            for rule in rules:
                for wanted in files_named(rule, language, user, text, os.path.splitext(main or "")[1]):
                    for name, path in self._find(wanted, language) if wanted not in files else ():
                        if name not in files and not (rule.get("linked") and is_apart(name, path)):
                            add(name, path)
        return files

    def _find(self, wanted: str, language: Language) -> list[tuple[str, Path]]:
        is_folder = wanted.endswith("/")
        for place in self.places if is_folder or self.trusted or language.is_code(wanted) else ():
            if found := [
                item for item in place(wanted).items() if not is_folder or language.is_code(item[0])
            ]:
                return found
        return []


def load_program(
    path: Path | str,
    language: str | None = None,
    *,
    entry: str | None = None,
    headers: bool = True,
    encoding: str | None = None,
) -> Program:
    """A submission: a folder, or a file with the code beside it that it uses, unless `headers` is false."""
    path = Path(path)
    places = [_folder_place(path.parent)] if headers and not path.is_dir() else []
    return Loader(places, encoding=encoding).load(path, language, entry=entry)


def load_trusted_program(
    path: Path, libraries: Mapping[str, Path], encoding: str | None = None, package: Path | None = None
) -> Program:
    """A generator or the like, which may also use `libraries`: files by the path that it knows them under."""
    folders = (path, path.parent) if path.is_dir() else (path.parent,)
    places = [*map(_folder_place, folders), listed_place(libraries)]
    return Loader(places, True, encoding, package=package).load(path)


def make_program(
    name: str, content: bytes, language: str | None = None, *, encoding: str | None = None
) -> Program:
    """A program of one file. Its language is told by the name's extension, unless it is given."""
    chosen = _language_of(name, language)
    _check_size(name, len(content), 1)
    source = clean_source(content, chosen, name, encoding)
    return _program_of(name, chosen, {os.path.basename(name): source}, None)


def files_of(path: Path, language: str | None = None, encoding: str | None = None) -> list[Path]:
    """Where the files of a submission lie; only `path`, while it cannot be loaded."""
    try:
        program = load_program(path, language, encoding=encoding)
    except InputError:
        return [path]
    return [(path if path.is_dir() else path.parent) / name for name in program.files]


def self_test_program(language: Language) -> Program:
    return make_program("self-test", language.self_test.encode(), language.id)


def _program_of(
    name: str, language: Language, files: Mapping[str, CleanSource], entry: str | None
) -> Program:
    return Program(
        name,
        language.id,
        {file: source.content for file, source in files.items()},
        entry,
        tuple(notice for source in files.values() for notice in source.notices),
        {file: source.original for file, source in files.items() if source.original},
    )


def _folder_place(folder: Path) -> Place:
    def look(name: str) -> dict[str, Path]:
        if name.endswith("/"):
            return dict(_files_below(folder, name))
        return {name: folder / name} if os.path.isfile(folder / name) else {}

    return look


def listed_place(files: Mapping[str, Path]) -> Place:
    def look(name: str) -> dict[str, Path]:
        if name.endswith("/"):
            return {inner: path for inner, path in files.items() if inner.startswith(name)}
        return {name: files[name]} if name in files else {}

    return look


def _files_below(root: Path, folder: str) -> Iterator[tuple[str, Path]]:
    for parent, folders, names in os.walk(root / folder):
        folders[:] = sorted(name for name in folders if not is_ignored(name))
        paths = (Path(parent, name) for name in sorted(names) if not is_ignored(name))
        yield from ((path.relative_to(root).as_posix(), path) for path in paths if path.is_file())


def _language_of(name: str, language: str | None) -> Language:
    language = language or detect_language(os.path.basename(name))
    if language is None:
        known = " ".join(
            dict.fromkeys(each.extensions[0] for each in all_languages().values() if each.extensions)
        )
        raise InputError(f"{name}: cannot tell its language from the extension (known: {known})")
    return get_language(language)


def _read(path: Path) -> bytes:
    with path.open("rb") as stream:
        content = stream.read(MAX_PROGRAM_BYTES + 1)
    _check_size(path, len(content), 1)
    return content


def _check_size(name: Path | str, size: int, count: int) -> None:
    if size > MAX_PROGRAM_BYTES:
        raise InputError(f"{name}: a program's source may have at most {MAX_PROGRAM_BYTES >> 20} MiB")
    if count > MAX_PROGRAM_FILES:
        raise InputError(f"{name}: a program may have at most {MAX_PROGRAM_FILES} files")


def _folder_language(folder: Path, files: Mapping[str, Path]) -> str:
    if any(name in files for name in get_language("script").entries):
        return "script"
    found = sorted({language for name in files if (language := detect_language(os.path.basename(name)))})
    if found == ["c", "cpp"]:
        return "cpp"
    if len(found) != 1:
        cause = f"it mixes {' and '.join(found)}" if found else "it holds no source file"
        raise InputError(f"{folder}: cannot tell the program's language: {cause}")
    return found[0]
