"""What the user changes about a problem from the command line."""

import os
import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from judge.base.errors import InputError
from judge.checkers import BUILT_IN, check_arguments
from judge.formats.unused_programs import CHECKER, INTERACTOR
from judge.grading.strictness import with_exact_names
from judge.languages.flags import with_flag_lines
from judge.model import (
    Batch,
    BuildSettings,
    Case,
    Checker,
    FileIo,
    Interactive,
    Interactor,
    Limits,
    OutputOnly,
    Problem,
    Rules,
    map_cases,
    map_limits,
)


@dataclass(frozen=True)
class Overrides:
    """What the user sets in place of the problem's own settings."""

    time_limit: float | None = None
    time_scale: float = 1.0
    memory_limit: int | None = None
    checker: str | None = None
    """A built-in checker's name with any arguments, or a program as PATH or CONVENTION:PATH."""
    file_io: str | None = None
    """NAME, for NAME.in and NAME.out; or IN,OUT."""
    encoding: str | None = None
    """The code page of the problem's tests, programs, settings and names in a zip, in place of a guess."""
    rules: Rules | None = None
    flags: tuple[str, ...] = ()
    """Each is FLAGS, for C and C++, or LANGUAGE: FLAGS. They come after the problem's own."""
    include_dirs: tuple[str, ...] = ()
    """They are searched before the problem's own."""
    python_env: str | None = None


NO_OVERRIDES = Overrides()
_MAX_NAME = 60
_TRANSCRIPT_CHECKER = Checker("tokens", ("case_sensitive",))


def apply_overrides(problem: Problem, overrides: Overrides) -> Problem:
    if overrides.time_limit or overrides.memory_limit or overrides.time_scale != 1:
        problem = map_limits(problem, lambda limits: _changed_limits(limits, overrides))
        notices = (notice for notice in problem.notices if not _asks_for_given_limits(notice, overrides))
        problem = replace(problem, notices=tuple(notices))
    if overrides.time_limit:
        problem = replace(problem, infer_time_limit=False)
    if overrides.checker is not None:
        problem = _with_checker(problem, overrides.checker, overrides.encoding)
    if overrides.file_io is not None:
        problem = _with_file_io(problem, overrides.file_io)
    if overrides.flags or overrides.include_dirs or overrides.python_env is not None:
        problem = replace(problem, build_settings=_build_settings(problem, overrides))
    if overrides.rules is not None:
        problem = replace(problem, rules=Rules(overrides.rules))
    if problem.rules is Rules.STRICT:
        problem = with_exact_names(problem, overrides.file_io)
    return problem


def _build_settings(problem: Problem, overrides: Overrides) -> BuildSettings:
    """Added to the problem's own. Reads the headers, and the environment."""
    own = problem.build_settings
    include_dirs, env = own.include_dirs, own.python_env
    if overrides.include_dirs:
        from judge.languages.include_dirs import read_include_dir

        folders = dict.fromkeys(overrides.include_dirs)
        given = (read_include_dir(Path(folder), problem, overrides.encoding) for folder in folders)
        include_dirs = (*given, *include_dirs)
    if overrides.python_env is not None:
        from judge.languages.python_env import open_python_env

        env = open_python_env(Path(overrides.python_env))
    return BuildSettings(with_flag_lines(own.flags, overrides.flags), include_dirs, env)


def _asks_for_given_limits(notice: str, overrides: Overrides) -> bool:
    given = {"--time-limit": overrides.time_limit, "--memory-limit": overrides.memory_limit}
    asked = [value for option, value in given.items() if option in notice]
    return bool(asked) and all(asked)


def _changed_limits(limits: Limits, overrides: Overrides) -> Limits:
    seconds = round((overrides.time_limit or limits.cpu_seconds) * overrides.time_scale, 6)
    return replace(
        limits,
        cpu_seconds=seconds,
        wall_seconds=limits.wall_seconds and limits.wall_seconds * seconds / limits.cpu_seconds,
        memory_mib=overrides.memory_limit or limits.memory_mib,
    )


def _with_checker(problem: Problem, spec: str, encoding: str | None) -> Problem:
    convention, path = _program_in(spec)
    tool = load_checker(path, encoding, convention) if path else _built_in_checker(spec)
    task = problem.task
    if isinstance(tool, Interactor) and not isinstance(task, Batch | Interactive):
        raise InputError(f"{problem.id} is {task.description}, so the interactor {spec} cannot judge it")
    follows_interactor = isinstance(task, Interactive) and task.is_checked
    if problem.passes > 1 or (task.is_dialogue and not (isinstance(tool, Interactor) or follows_interactor)):
        raise InputError(
            f"{problem.id} needs its own validator to talk to, so --checker {spec} cannot judge it"
        )
    if tool.program:
        heeded = INTERACTOR if isinstance(tool, Interactor) else CHECKER
        notices = (notice for notice in problem.notices if not notice.endswith(heeded))
        problem = replace(problem, notices=(*notices, *tool.program.notices))
    if isinstance(tool, Interactor):
        problem = replace(problem, task=Interactive(tool, unbuffered=problem.unbuffered, is_checked=True))
    elif isinstance(problem.task, Batch | OutputOnly):
        problem = replace(problem, task=replace(problem.task, trusts_checker=convention == "testlib"))
    if isinstance(tool, Checker):
        return map_cases(problem, lambda case: replace(case, checker=tool))

    def with_interactor(case: Case) -> Case:
        checker = case.checker if follows_interactor else _TRANSCRIPT_CHECKER
        return replace(case, checker=checker, interactor_args=())

    return map_cases(problem, with_interactor)


def checker_path(spec: str | None) -> Path | None:
    """Of the program that `--checker` names."""
    return _program_in(spec)[1] if spec else None


def _program_in(spec: str) -> tuple[str | None, Path | None]:
    """The convention and the path in CONVENTION:PATH or PATH. A built-in checker has neither."""
    if spec.partition(" ")[0] in BUILT_IN and (spec in BUILT_IN or not os.path.exists(spec)):
        return None, None
    if os.path.exists(spec):
        return None, Path(spec)
    from judge.checkers.conventions import CONVENTIONS

    convention, _, path = spec.partition(":")
    path = os.path.expanduser(path)  # A shell leaves ~ alone after a colon.
    if path and convention.lower() in CONVENTIONS:
        return convention.lower(), Path(path)
    if os.path.isfile(path):
        raise InputError(f"--checker {spec}: the conventions are {', '.join(CONVENTIONS)}")
    if spec.lower().rstrip(":") in CONVENTIONS:
        raise InputError(f"--checker {spec}: give the program too, as in {convention}:check.cpp")
    return None, Path(spec) if re.fullmatch(r"[^:]*\.[A-Za-z+]+", spec) else None


def _built_in_checker(spec: str) -> Checker:
    try:
        name, *args = shlex.split(spec)
    except ValueError:
        raise InputError(f"--checker {spec!r}: give a checker's name or a program's path") from None
    checker = Checker(name, tuple(args))
    check_arguments(checker)
    return checker


def load_checker(
    path: Path, encoding: str | None = None, convention: str | None = None
) -> Checker | Interactor:
    """A checker or an interactor. Its convention is testlib's, unless another is named."""
    from judge.checkers.conventions import TESTLIB, TESTLIB_INTERACTOR
    from judge.checkers.testlib import calls
    from judge.formats.programs import read_tool
    from judge.formats.tree import Tree

    if not os.path.isfile(path):
        raise InputError(
            f"{path}: {'a checker is a single source file' if os.path.exists(path) else 'no such file'}"
        )
    path = path.resolve()
    program = read_tool(Tree(path.parent, encoding), path)
    talks = calls(program, "registerInteraction")
    if convention == TESTLIB_INTERACTOR or (talks and convention in (None, TESTLIB)):
        return Interactor(TESTLIB_INTERACTOR, program)
    return Checker(convention or TESTLIB, program=program)


def _with_file_io(problem: Problem, spec: str) -> Problem:
    file_io = _both_files(spec) if "," in spec else _files_called(spec)
    if not isinstance(problem.task, Batch):
        raise InputError(f"{problem.id} is {problem.task.description}, so --file-io cannot serve it")
    return replace(problem, file_io=file_io)


def _files_called(name: str) -> FileIo:
    stem, _, suffix = name.rpartition(".")
    if suffix.lower() == "txt":
        raise InputError(f"--file-io {name!r}: name both files, as in input.txt,output.txt")
    if stem and suffix.lower() in ("in", "inp", "out"):
        name = stem
    if not name or "/" in name or len(name) > _MAX_NAME:
        raise InputError(f"--file-io {name!r}: give the files' name without a folder, such as TASK")
    return FileIo((f"{name}.in", f"{name}.inp"), f"{name}.out")


def _both_files(spec: str) -> FileIo | None:
    """IN,OUT. `stdin` and `stdout` stand for themselves."""
    names = [name.strip() for name in spec.split(",")]
    is_plain = all(name.strip(".") and "/" not in name and len(name) <= _MAX_NAME for name in names)
    if len(names) != 2 or not is_plain or names[0].lower() == names[1].lower():
        raise InputError(
            f"--file-io {spec!r}: give two different names without a folder, as in input.txt,output.txt"
        )
    inputs, output = () if names[0] == "stdin" else (names[0],), None if names[1] == "stdout" else names[1]
    return FileIo(inputs, output) if inputs or output else None
