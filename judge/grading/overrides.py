"""What the user changes about a problem from the command line."""

import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from judge.base.errors import InputError
from judge.model import Checker, FileIo, Limits, Problem, map_cases, map_limits


@dataclass(frozen=True)
class Overrides:
    time_limit: float | None = None
    time_scale: float = 1.0
    memory_limit: int | None = None
    checker: str | None = None
    """A built-in checker's name with any arguments, or the path of a program."""
    file_io: str | None = None


NO_OVERRIDES = Overrides()


def apply_overrides(problem: Problem, overrides: Overrides) -> Problem:
    if overrides.time_limit or overrides.memory_limit or overrides.time_scale != 1:
        problem = map_limits(problem, lambda limits: _changed_limits(limits, overrides))
    if overrides.time_limit:
        problem = replace(problem, infer_time_limit=False)
    if overrides.checker is not None:
        problem = _with_checker(problem, overrides.checker)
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


def _with_checker(problem: Problem, spec: str) -> Problem:
    from judge.checkers import BUILT_IN, check_arguments

    if spec not in BUILT_IN and spec and Path(spec).exists():
        from judge.checkers.external import is_interactor, load_checker

        checker = load_checker(Path(spec))
        interactive = is_interactor(checker)
    else:
        try:
            name, *args = shlex.split(spec)
        except ValueError:
            raise InputError(f"--checker {spec!r}: give a checker's name or a program's path") from None
        checker, interactive = Checker(name, tuple(args)), False
        check_arguments(checker)
    if (problem.interactive and not interactive) or problem.passes > 1:
        raise InputError(
            f"{problem.id} needs its own validator to talk to, so --checker {spec} cannot judge it"
        )
    return map_cases(replace(problem, interactive=interactive), lambda case: replace(case, checker=checker))


def _with_file_io(problem: Problem, name: str) -> Problem:
    stem, _, suffix = name.rpartition(".")
    if stem and suffix.lower() in ("in", "inp", "out"):
        name = stem
    if not name or "/" in name or len(name) > 60:
        raise InputError(f"--file-io {name!r}: give the files' name without a folder, such as TASK")
    if problem.interactive or problem.passes > 1:
        raise InputError(f"{problem.id} is interactive or has several passes, so --file-io cannot serve it")
    return replace(problem, file_io=FileIo((f"{name}.in", f"{name}.inp"), f"{name}.out"))
