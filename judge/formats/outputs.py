"""Reading the outputs that are handed in for an output-only problem: a folder, a zip, or one file."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from judge.base.errors import InputError
from judge.base.junk import is_ignored
from judge.base.text import one_line
from judge.formats.textfiles import clean_file
from judge.formats.tree import Tree
from judge.languages import detect_language, load_program
from judge.model import OUTPUTS, Problem, Program

MAX_OUTPUTS_MIB = 256
"""For all the files together, which are held in memory."""
MAX_OUTPUTS = 10_000
EXTENSIONS = (".out", ".ans", ".txt", ".output", ".a", ".ok", ".sol", ".res")
_NO_OUTPUTS = (".in", ".inp", ".exe", ".o", ".class")


def load_submission(
    problem: Problem, path: Path | str, language: str | None = None, *, encoding: str | None = None
) -> Program:
    """Outputs for an output-only problem, and a program for any other."""
    path = Path(path)
    if problem.task.takes_outputs:
        return load_outputs(path, encoding=encoding)
    if path.suffix.lower() == ".zip" and path.is_file():
        cause = f"{problem.id} takes a program's source, not its outputs"
        raise InputError(f"{path}: {cause}; if the zip holds a program, unpack it")
    try:
        return load_program(path, language, encoding=encoding)
    except InputError as error:
        if language is None and path.exists() and holds_outputs(path):
            raise InputError(f"{error}; {problem.id} takes a program's source, not its outputs") from error
        raise


def load_outputs(path: Path | str, *, encoding: str | None = None) -> Program:
    """`encoding` is that of the names in a zip."""
    path = Path(path)
    name = Path(os.path.abspath(path)).name
    try:
        if not (path.is_dir() or path.is_file()):
            raise InputError(f"{path}: {'not a regular file' if path.exists() else 'no such file'}")
        if path.is_dir():
            return outputs_at(name, dict(_files_in(path)))
        if path.suffix.lower() != ".zip":
            return outputs_at(name, {name: path})
        from judge.base.archive import open_zip

        check_zip(path)
        folder, notices = open_zip(path, encoding, unwrap=False)
        return replace(outputs_at(name, dict(_files_in(folder))), notices=notices)
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror}") from error


def read_outputs(tree: Tree, path: Path) -> Program:
    """A package's example, which may lead nowhere outside the package."""
    if path.is_dir():
        return outputs_at(path.name, dict(tree.walk(path)))
    return load_outputs(tree.file(path), encoding=tree.encoding)


def outputs_at(name: str, paths: Mapping[str, Path]) -> Program:
    """`paths` are by the names that their author gave. Line ends and encodings become those of the tests."""
    kept = {file: path for file, path in paths.items() if may_be_output(file)}
    if not kept:
        held = "no output"
        if any(map(detect_language, paths)):
            held = "a program's source, but this problem takes the outputs themselves"
        raise InputError(f"{one_line(name)} holds {held}: give a folder or a zip with one for each test")
    try:
        _check_size(name, sum(path.stat().st_size for path in kept.values()), len(kept))
        return Program(name, OUTPUTS, {file: clean_file(path)[0].read() for file, path in kept.items()})
    except OSError as error:
        raise InputError(f"{error.filename or name}: {error.strerror}") from error


def may_be_output(name: str) -> bool:
    """People leave the inputs and their programs beside their outputs."""
    return not (detect_language(os.path.basename(name)) or name.lower().endswith(_NO_OUTPUTS))


def holds_outputs(path: Path) -> bool:
    """Whether a file or folder looks like outputs, rather than like a program."""
    names = [name for name, _ in _files_in(path)] if path.is_dir() else [path.name]
    is_program = any(detect_language(os.path.basename(name)) or name in ("build", "run") for name in names)
    return not is_program and any(name.lower().endswith((*EXTENSIONS, ".zip")) for name in names)


def check_zip(path: Path, most_mib: int | None = None) -> None:
    """Before it is unpacked. `open_zip` allows far more, and tells what is wrong with a damaged one."""
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            sizes = [entry.file_size for entry in archive.infolist()]
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return
    _check_size(str(path), sum(sizes), len(sizes), most_mib)


def _files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    count = 0
    for parent, folders, names in os.walk(folder, onerror=_raise):
        _check_size(str(folder), 0, count := count + len(folders) + len(names))
        folders[:] = sorted(name for name in folders if not is_ignored(name))
        paths = (Path(parent, name) for name in sorted(names) if not is_ignored(name))
        yield from ((path.relative_to(folder).as_posix(), path) for path in paths if path.is_file())


def _raise(error: OSError) -> None:
    raise InputError(f"{error.filename}: {error.strerror}") from error


def _check_size(name: str, size: int, count: int, most_mib: int | None = None) -> None:
    most_mib = most_mib or MAX_OUTPUTS_MIB
    if size > most_mib << 20 or count > MAX_OUTPUTS:
        raise InputError(f"{name}: outputs may have at most {MAX_OUTPUTS} files and {most_mib} MiB")
