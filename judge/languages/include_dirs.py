"""Folders of C and C++ headers that submissions may include.

The compiler never sees such a folder, where tests or solutions may lie too. The headers are read into the
problem, so its key covers them and workers get them; and each build is given those that it names.
"""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from judge.base.blob import Blob
from judge.base.errors import InputError
from judge.base.junk import is_ignored
from judge.languages.definitions import get_language
from judge.languages.loading import MAX_PROGRAM_BYTES
from judge.languages.source_text import CleanSource, clean_source
from judge.model import Problem

MAX_HEADERS = 5000
MAX_ENTRIES = 100_000

Check = Callable[[Path], object]

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tcc", ".tpp")
_SOURCES = (".c", ".cc", ".cpp", ".cxx")
_MAIN = re.compile(rb"main(?<!\wmain)\s*+\(")
_DIRECTIVE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*+#[ \t]*+(?:include|pragma|ifn?def|define)\b")
_OPENING_BYTES = 4096
# Those under an #if count too, as does __has_include.
_NAMED = re.compile(rb'include\w{0,5}[\s(]{0,80}+[<"]([^>"\n\0]{1,255})')
_NAMED_BY_MACRO = re.compile(rb"(?m)^[ \t]*+#[ \t]*+include[ \t]++\w")


def read_include_dir(
    folder: Path, problem: Problem | None = None, encoding: str | None = None, check: Check = bool
) -> dict[str, bytes]:
    """By path. `check` is shown each link before it is followed, and may refuse it."""
    headers: dict[str, bytes] = {}
    room = MAX_PROGRAM_BYTES
    for path in header_files(folder, problem, check):
        name, content = path.relative_to(folder).as_posix(), Blob(path).read(room + 1)
        room -= len(content)
        # Guessing is slow, and so is left until a header is used.
        headers[name] = _cleaned(name, content, encoding).content if encoding else content
        if room < 0 or len(headers) > MAX_HEADERS:
            most = f"{MAX_HEADERS} headers, of {MAX_PROGRAM_BYTES >> 20} MiB together"
            raise InputError(f"{folder}: an include folder may hold at most {most}")
    return headers


def header_files(folder: Path, problem: Problem | None = None, check: Check = bool) -> list[Path]:
    if not os.path.isdir(folder):
        raise InputError(f"{folder}: {'not a folder' if os.path.exists(folder) else 'no such folder'}")
    root = os.path.realpath(problem.root) if problem and problem.root else None
    # Under another name, a link must not pass off a test as a header.
    paths = (path for path in _files_below(folder, root, check) if _is_header(path))
    found = {path: Path(os.path.realpath(path)) for path in paths}
    found = {path: real for path, real in found.items() if real.name == path.name or _is_header(real)}
    inside = {path: real.suffix.lower() for path, real in found.items() if root and real.is_relative_to(root)}
    # Of the problem's files, one without an extension may be a test, and a source a solution, unless it is
    # in a folder below that was named for it.
    is_library = root and Path(os.path.realpath(folder)).parent.is_relative_to(root)
    unsafe: tuple[str, ...] = () if is_library else _SOURCES
    if problem and "" in inside.values() and _has_directives_in_tests(problem):
        unsafe += ("",)
    return [path for path in found if inside.get(path) not in unsafe]


def check_apart(include_dirs: Iterable[str], secrets: Sequence[Path]) -> None:
    """Refuse a folder from which one student could include another's work, or another problem's files."""
    for folder in include_dirs:
        for path in secrets:
            if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
                raise InputError(
                    f"{folder}: an include folder must not hold {path}; give the headers their own"
                )


def headers_named(
    include_dirs: Sequence[Mapping[str, bytes]], sources: Iterable[bytes]
) -> dict[str, CleanSource]:
    """All that the sources may include. Each path starts with its folder's number."""
    offered = {f"{n}/{name}": text for n, files in enumerate(include_dirs) for name, text in files.items()}
    folders = list(map(str, range(len(include_dirs))))
    taken: dict[str, CleanSource] = {}
    unscanned = [(".", source) for source in sources] if offered else []
    while unscanned:
        here, text = unscanned.pop()
        if _NAMED_BY_MACRO.search(text):
            return {path: _cleaned(path.partition("/")[2], content) for path, content in offered.items()}
        for name in map(os.fsdecode, set(_NAMED.findall(text))):
            for path in (posixpath.normpath(f"{folder}/{name}") for folder in (here, *folders)):
                if path in offered and path not in taken:
                    taken[path] = _cleaned(path.partition("/")[2], offered[path])
                    unscanned.append((posixpath.dirname(path), taken[path].content))
    return taken


def _cleaned(name: str, content: bytes, encoding: str | None = None) -> CleanSource:
    return clean_source(content, get_language("cpp"), name, encoding)


def _files_below(folder: Path, problem_root: str | None, check: Check) -> Iterator[Path]:
    """A folder above the problem's does not open that one too."""
    entries = 0
    for parent, folders, names in os.walk(folder, followlinks=True):
        entries += len(folders) + len(names)
        if entries > MAX_ENTRIES:
            raise InputError(f"{folder}: an include folder may hold at most {MAX_ENTRIES} files")
        here = Path(os.path.realpath(parent))
        real = {name: Path(os.path.realpath(here / name)) for name in sorted(folders) if not is_ignored(name)}
        folders[:] = (
            name for name, path in real.items() if str(path) != problem_root and not here.is_relative_to(path)
        )
        files = [Path(parent, name) for name in sorted(names) if not is_ignored(name)]
        for path in filter(os.path.islink, (*files, *(Path(parent, name) for name in folders))):
            check(path)
        yield from files


def _is_header(path: Path) -> bool:
    """Also a source without a main function; and a file like <atcoder/all>, by its directives."""
    suffix = path.suffix.lower()
    if suffix not in (*_HEADERS, *_SOURCES, "") or not os.path.isfile(path):
        return False
    if suffix in _HEADERS or not os.access(path, os.R_OK):
        return suffix in _HEADERS
    if suffix:
        return not _MAIN.search(Blob(path).read(MAX_PROGRAM_BYTES))
    opening = Blob(path).read(_OPENING_BYTES)
    return b"\0" not in opening and _DIRECTIVE.search(opening) is not None


def _has_directives_in_tests(problem: Problem) -> bool:
    contents = (each for case in problem.cases if not case.is_unmade for each in (case.input, case.answer))
    return any(_DIRECTIVE.search(content.read(_OPENING_BYTES)) for content in contents)
