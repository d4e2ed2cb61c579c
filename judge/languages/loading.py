"""Reads source files, as people save them, into a Program."""

import codecs
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from judge.base.errors import InputError
from judge.languages.definitions import Language, all_languages, detect_language, get_language
from judge.model import Program

MAX_PROGRAM_BYTES = 16 << 20
MAX_PROGRAM_FILES = 1000

_CODING_LINE = re.compile(rb"(?:[^\n]*\n)?[ \t]*#[^\n]*?coding[:=][ \t]*(?!utf-?8)[-\w.]+", re.IGNORECASE)
_LOCAL_INCLUDE = re.compile(rb'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n\0]{1,200})"')


def make_program(name: str, content: bytes, language: str | None = None) -> Program:
    """A program of one file. Its language is told by the name's extension, unless it is given."""
    chosen = _language_of(name, language)
    _check_size(name, len(content), 1)
    return Program(name, chosen.id, {os.path.basename(name): clean_source(content, chosen)})


def load_program(
    path: Path | str, language: str | None = None, *, entry: str | None = None, headers: bool = False
) -> Program:
    """A file or a folder. With `headers`, a file brings the headers in its folder that it includes."""
    path = Path(path)
    try:
        if path.is_dir():
            return _load_folder(path, language, entry)
        if not path.is_file():
            raise InputError(f"{path}: {'not a regular file' if path.exists() else 'no such file'}")
        chosen = _language_of(str(path), language)
        files = {path.name: _read(path)}
        if headers and chosen.headers:
            _add_headers(files, path, chosen)
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror}") from error
    files = {name: clean_source(content, chosen) for name, content in files.items()}
    return Program(path.name, chosen.id, files, path.name if len(files) > 1 else None)


def self_test_program(language: Language) -> Program:
    return make_program("self-test", language.self_test.encode(), language.id)


def clean_source(content: bytes, language: Language) -> bytes:
    """UTF-8 with LF line ends, from UTF-16, GBK or Windows-1252 too."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", "replace").encode()
    content = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if _CODING_LINE.match(content[:1000]):
        return content
    for encoding in ("utf-8", "gb18030"):
        with suppress(UnicodeDecodeError):
            return content.decode(encoding).encode()
    return content if language.any_encoding else content.decode("cp1252", "replace").encode()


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


def _add_headers(files: dict[str, bytes], path: Path, language: Language) -> None:
    """Only headers, and only at or below the folder: the tests may lie next to the source."""
    pending = [path.name]
    while pending:
        including = pending.pop()
        for match in _LOCAL_INCLUDE.finditer(clean_source(files[including], language)):
            name = os.path.normpath(os.path.join(os.path.dirname(including), os.fsdecode(match[1])))
            is_local_header = not name.startswith(("/", "../")) and name.lower().endswith(language.headers)
            if is_local_header and name not in files and (path.parent / name).is_file():
                files[name] = _read(path.parent / name)
                _check_size(path, sum(map(len, files.values())), len(files))
                pending.append(name)


def _load_folder(folder: Path, language: str | None, entry: str | None) -> Program:
    files: dict[str, bytes] = {}
    for path in _files_in(folder):
        files[path.relative_to(folder).as_posix()] = _read(path)
        _check_size(folder, sum(map(len, files.values())), len(files))
    chosen = get_language(language or _folder_language(folder, files))
    for name, content in files.items():
        if chosen.is_source(name) or name.lower().endswith(chosen.headers):
            files[name] = clean_source(content, chosen)
    return Program(Path(os.path.abspath(folder)).name, chosen.id, files, entry)


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__", "__MACOSX")))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(Path.is_file, paths)


def _folder_language(folder: Path, files: Mapping[str, bytes]) -> str:
    if any(name in files for name in get_language("script").entries):
        return "script"
    found = sorted({language for name in files if (language := detect_language(os.path.basename(name)))})
    if found == ["c", "cpp"]:
        return "cpp"
    if len(found) != 1:
        cause = f"it mixes {' and '.join(found)}" if found else "it holds no source file"
        raise InputError(f"{folder}: cannot tell the program's language: {cause}")
    return found[0]
