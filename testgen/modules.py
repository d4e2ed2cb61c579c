"""Finds the Python modules that a package's programs import, without running any of them."""

import ast
import importlib.util
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from judge.base.errors import PackageError


def read_source(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise PackageError(f"{path}: is not UTF-8 text; save it as UTF-8") from error


def parse(source: str | bytes, name: str) -> ast.Module:
    try:
        return ast.parse(source, name)
    except SyntaxError as error:
        raise PackageError(f"{name}: line {error.lineno or 1}: {error.msg}") from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise PackageError(f"{name}: cannot be read as Python ({error})") from error


def library_path(name: str) -> Path:
    """The folder of an installed top-level package, or the file of a module."""
    try:
        spec = importlib.util.find_spec(name)
    except ValueError:
        spec = None
    if spec is None or not (spec.origin or "").endswith(".py"):
        raise PackageError(f"libraries: {name} is not an installed package or module in pure Python")
    origin = Path(str(spec.origin))
    return origin.parent if spec.submodule_search_locations else origin


def source_files(top: Path) -> Iterator[Path]:
    """A module's file, or the Python files of a package."""
    yield from sorted(top.rglob("*.py")) if top.is_dir() else [top]


class Modules:
    """The modules in some folders, and in the libraries. The standard library comes before both."""

    def __init__(self, folders: Sequence[Path], libraries: Iterable[str]) -> None:
        self._folders = folders
        self._libraries = {name: library_path(name) for name in libraries}

    def top(self, name: str) -> Path | None:
        """The file or folder of the top-level part of a dotted name."""
        first = name.partition(".")[0]
        if not first or first in sys.stdlib_module_names:
            return None
        for folder in self._folders:
            if (folder / f"{first}.py").is_file():
                return folder / f"{first}.py"
            if (folder / first / "__init__.py").is_file():
                return folder / first
        return self._libraries.get(first)

    def file(self, name: str) -> Path | None:
        top, inner = self.top(name), name.split(".")[1:]
        if top is None:
            return None
        if top.is_file():
            return None if inner else top
        path = top.joinpath(*inner)
        candidates = [path / "__init__.py", *([path.with_name(f"{path.name}.py")] if inner else [])]
        return next(filter(Path.is_file, candidates), None)
