"""Problem packages. Each format has a module of its own, and all end in the same Problem."""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from judge.base.errors import InputError, PackageError
from judge.languages.preparing import prepare_program
from judge.model import Problem

__all__ = ["prepare_program", "read_problem"]

# The first name that a folder holds picks the reader. Hydro's exports have a problem.yaml too.
_READERS = (
    ("testdata/config.yaml", "hydro", "read_hydro"),
    ("problem.yaml", "icpc.reader", "read_icpc"),
    ("domjudge-problem.ini", "icpc.reader", "read_icpc"),
    ("init.yml", "dmoj", "read_dmoj"),
    ("config.yaml", "hydro", "read_hydro"),
    ("config.yml", "luogu", "read_luogu"),
    (".", "plain", "read_plain"),
)
PACKAGE_FILES = frozenset(os.path.basename(marker) for marker, _, _ in _READERS) - {"."}


def read_problem(path: Path) -> Problem:
    """The problem in a folder or a zip, whatever its format."""
    try:
        if path.is_dir():
            folder, problem_id = path, Path(os.path.abspath(path)).name
        elif path.is_file():
            from judge.base.archive import unpack

            folder, problem_id = unpack(path), path.stem
        else:
            raise InputError(f"{path}: no such folder or zip")
        return _reader_for(folder)(folder, problem_id)
    except OSError as error:
        raise PackageError(f"{error.filename or path}: {error.strerror}") from error


def _reader_for(folder: Path) -> Callable[[Path, str], Problem]:
    marker, module, name = next(entry for entry in _READERS if os.path.lexists(folder / entry[0]))
    if marker == "problem.yaml" and (folder / "testdata").is_dir() and not (folder / "data").is_dir():
        _, module, name = _READERS[0]
    reader: Callable[[Path, str], Problem] = getattr(import_module(f"{__name__}.{module}"), name)
    return reader
