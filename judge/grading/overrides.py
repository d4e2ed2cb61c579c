"""What the user changes about a problem from the command line."""

import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from judge.base.errors import InputError
from judge.checkers import BUILT_IN, check_arguments
from judge.model import Checker, FileIo, Interactive, Interactor, Limits, Problem, map_cases, map_limits


@dataclass(frozen=True)
class Overrides:
    time_limit: float | None = None
    time_scale: float = 1.0
    memory_limit: int | None = None
    checker: str | None = None
    """A built-in checker's name with any arguments, or the path of a program."""
    file_io: str | None = None
    encoding: str | None = None
    """The code page of the problem's programs, settings and names in a zip, in place of a guess."""


NO_OVERRIDES = Overrides()
_TRANSCRIPT_CHECKER = Checker("tokens", ("case_sensitive",))


def apply_overrides(problem: Problem, overrides: Overrides) -> Problem:
    if overrides.time_limit or overrides.memory_limit or overrides.time_scale != 1:
        problem = map_limits(problem, lambda limits: _changed_limits(limits, overrides))
    if overrides.time_limit:
        problem = replace(problem, infer_time_limit=False)
    if overrides.checker is not None:
        problem = _with_checker(problem, overrides.checker, overrides.encoding)
    if overrides.file_io is not None:
        problem = _with_file_io(problem, overrides.file_io)
    return problem


def _changed_limits(limits: Limits, overrides: Overrides) -> Limits:
    seconds = round((overrides.time_limit or limits.cpu_seconds) * overrides.time_scale, 6)
    return replace(
        limits,
        cpu_seconds=seconds,
        wall_seconds=limits.wall_seconds and limits.wall_seconds * seconds / limits.cpu_seconds,
        memory_mib=overrides.memory_limit or limits.memory_mib,
    )


def _with_checker(problem: Problem, spec: str, encoding: str | None) -> Problem:
    is_program = spec not in BUILT_IN and spec and Path(spec).exists()
    tool = load_checker(Path(spec), encoding) if is_program else _built_in_checker(spec)
    if (problem.task.is_dialogue and not isinstance(tool, Interactor)) or problem.passes > 1:
        raise InputError(
            f"{problem.id} needs its own validator to talk to, so --checker {spec} cannot judge it"
        )
    problem = replace(problem, notices=(*problem.notices, *(tool.program.notices if tool.program else ())))
    if isinstance(tool, Interactor):
        problem = replace(problem, task=Interactive(tool, unbuffered=problem.unbuffered, is_checked=True))
    checker = _TRANSCRIPT_CHECKER if isinstance(tool, Interactor) else tool
    return map_cases(problem, lambda case: replace(case, checker=checker, interactor_args=()))


def _built_in_checker(spec: str) -> Checker:
    try:
        name, *args = shlex.split(spec)
    except ValueError:
        raise InputError(f"--checker {spec!r}: give a checker's name or a program's path") from None
    checker = Checker(name, tuple(args))
    check_arguments(checker)
    return checker


def load_checker(path: Path, encoding: str | None = None) -> Checker | Interactor:
    """A checker or an interactor in testlib's convention."""
    from judge.checkers.conventions import TESTLIB, TESTLIB_INTERACTOR
    from judge.formats.programs import read_tool
    from judge.formats.tree import Tree

    if not path.is_file():
        raise InputError(
            f"{path}: {'a checker is a single source file' if path.exists() else 'no such file'}"
        )
    path = path.resolve()
    program = read_tool(Tree(path.parent, encoding), path)
    if re.search(rb"(?m)^[^/\n]*\bregisterInteraction\s*\(", program.files[path.name]):
        return Interactor(TESTLIB_INTERACTOR, program)
    return Checker(TESTLIB, program=program)


def _with_file_io(problem: Problem, name: str) -> Problem:
    stem, _, suffix = name.rpartition(".")
    if stem and suffix.lower() in ("in", "inp", "out"):
        name = stem
    if not name or "/" in name or len(name) > 60:
        raise InputError(f"--file-io {name!r}: give the files' name without a folder, such as TASK")
    if problem.task.is_dialogue:
        raise InputError(f"{problem.id} is {problem.task.description}, so --file-io cannot serve it")
    return replace(problem, file_io=FileIo((f"{name}.in", f"{name}.inp"), f"{name}.out"))
