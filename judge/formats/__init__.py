"""Problem packages. Each format has a folder of its own, and all end in the same Problem."""

import os
import shlex
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from judge.base.errors import InputError, PackageError
from judge.base.text import one_line
from judge.formats import cms, dmoj, hydro, icpc, luogu, plain, polygon
from judge.formats.format import Format, UnbuiltPackageError, holds
from judge.languages.preparing import prepare_program
from judge.model import Problem

__all__ = ["prepare_program", "read_problem"]

FORMATS = (hydro.FORMAT, icpc.FORMAT, dmoj.FORMAT, polygon.FORMAT, cms.FORMAT, luogu.FORMAT, plain.FORMAT)
"""The first that claims a folder reads it. Hydro's exports have a problem.yaml, and any folder is plain."""


def read_problem(
    path: Path, encoding: str | None = None, *, unbuilt: bool = False, unanswered: bool = False
) -> Problem:
    """The problem in a folder or a zip, whatever its format.

    If `unbuilt`, tests may be `Unmade`. If `unanswered`, a plain folder's inputs may lack their answers.
    """
    notices: tuple[str, ...] = ()
    try:
        if path.is_dir():
            folder, problem_id = path, Path(os.path.abspath(path)).name
        elif path.is_file():
            from judge.base.archive import open_zip

            _refuse_foreign_file(path)
            (folder, notices), problem_id = open_zip(path, encoding), path.stem
        else:
            raise InputError(f"{path}: no such folder or zip")
        found = _format_of(folder, encoding)
        if found is not plain.FORMAT and holds(folder, plain.MANIFEST):
            notices += (f"{plain.MANIFEST} is not used: this package has its own format's settings",)
        reader = (
            (unbuilt and found.unbuilt_reader) or (unanswered and found.unanswered_reader) or found.reader
        )
        problem: Problem = resolve_name(reader)(folder, problem_id, encoding)
    except UnbuiltPackageError as error:
        command = shlex.join(("testgen", "import", str(path), "--out", f"{problem_id}-built"))
        raise PackageError(one_line(f"{path}: {error}; run `{command}`, and use that folder")) from error
    except OSError as error:
        raise PackageError(f"{error.filename or path}: {error.strerror}") from error
    return replace(problem, notices=(*notices, *problem.notices))


def has_settings(folder: Path, encoding: str | None = None) -> bool:
    """Whether the folder says that it is a problem, in any format. Nothing below it is searched."""
    return holds(folder, plain.MANIFEST) or _format_of(folder, encoding) is not plain.FORMAT


def include_folders(problem: Problem, encoding: str | None = None) -> list[Path]:
    """Where the problem's own headers came from."""
    if not (problem.root and problem.format in ("plain", "kit") and holds(problem.root, plain.MANIFEST)):
        return []
    from judge.formats.plain.manifest import read_include_dirs

    return read_include_dirs(problem.root, encoding)


def naming_stray_tests(problem: Problem, *, unanswered: bool) -> Problem:
    """With a notice of a test that a contestant has put where the format does not look."""
    if problem.format != "kit":
        return problem
    from judge.formats.plain.strays import with_stray_notice

    return with_stray_notice(problem, unanswered=unanswered)


def _refuse_foreign_file(path: Path) -> None:
    from judge.formats.foreign import config_at

    if config := config_at(path):
        raise PackageError(f"{path}: this is {config.description}; give a problem's folder or zip instead")


def _format_of(folder: Path, encoding: str | None) -> Format:
    recognised = next((each for each in FORMATS if each.recognises(folder)), None)
    return recognised or next(each for each in FORMATS if each.resembles(folder, encoding))
