"""A plain folder of tests, with a judgebox.yaml for what the files alone cannot say."""

import shlex
import string
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from judge.base.text import as_number
from judge.checkers import BUILT_IN
from judge.formats.plain import MANIFEST, schemas
from judge.formats.plain.reader import TOTAL
from judge.formats.writing.bundle import Bundle
from judge.formats.writing.checkers import TESTLIB, only_checker, standalone_source
from judge.formats.writing.refusal import Feature, notes_on_submissions, refuse_features
from judge.formats.writing.statements import add_statements_for_reading
from judge.formats.writing.subtasks import numbered, shares_equally, subtasks_of, total_of
from judge.languages.definitions import counts_as
from judge.model import BuildSettings, Case, Problem, Program


def as_plain(problem: Problem) -> Bundle:
    refuse_features(problem, {Feature.FILE_IO})
    lost = BuildSettings(python_env=problem.build_settings.python_env)
    bundle = Bundle(notices=notes_on_submissions(replace(problem, build_settings=lost)))
    subtasks = subtasks_of(problem)
    needs_groups = not shares_equally(subtasks) or total_of(subtasks) != TOTAL
    _add_cases(bundle, f"{schemas.SAMPLES}/", numbered(problem.samples))
    for subtask in subtasks:
        _add_cases(bundle, f"{subtask.name}/" if needs_groups else "", subtask.cases)
    groups = [
        {
            "name": subtask.name,
            "points": as_number(subtask.points),
            "aggregation": subtask.aggregation.value,
            "requires": subtask.requires,
        }
        for subtask in subtasks
    ]
    add_manifest(bundle, problem, groups=groups if needs_groups else None)
    checker = only_checker(problem)
    if checker.name in BUILT_IN and checker.name != "lines":
        bundle.add("checker.py", standalone_source(checker, TESTLIB))
    add_statements_for_reading(bundle, problem)
    return bundle


def add_manifest(bundle: Bundle, problem: Problem, **more: Any) -> None:
    """judgebox.yaml, and the checker if it is a program."""
    checker, limits, files = only_checker(problem), problem.cases[0].limits, problem.file_io
    settings: dict[str, Any] = {"name": checker.name, "args": checker.args}
    if checker.program:
        settings |= add_program(bundle, schemas.CHECKER_FOLDER, checker.program)
    config = {
        "version": schemas.VERSION,
        "id": problem.id,
        "title": problem.title,
        "limits": {name: value for name, value in asdict(limits).items() if name != "wall_seconds"},
        "checker": settings,
        "file_io": files and {**asdict(files), "optional": files.optional or None},
        "macro": None if problem.macro == Problem.macro else problem.macro,
        **add_build_settings(bundle, problem.build_settings),
    }
    bundle.add_yaml(MANIFEST, {**config, **more}, schemas.SETTINGS)


def add_build_settings(bundle: Bundle, settings: BuildSettings) -> dict[str, Any]:
    """Returns the keys with which the flags and the headers are read back."""
    filled = [headers for headers in settings.include_dirs if headers]
    # A digit would make <atcoder/all> look like a test.
    letters = str.maketrans(string.digits, string.ascii_lowercase[:10])
    folders = [f"{schemas.HEADERS_FOLDER}/{str(n).translate(letters)}" for n in range(len(filled))]
    for folder, headers in zip(folders, filled, strict=True):
        bundle.add_all(folder, headers)
    flags = {language: shlex.join(words) for language, words in settings.flags.items()}
    return {"flags": flags or None, "include_dirs": folders or None}


def add_program(bundle: Bundle, folder: str, program: Program) -> dict[str, Any]:
    """Returns the settings with which it is read back."""
    bundle.add_all(folder, program.files)
    return {"language": counts_as(program.language), "entry": program.entry}


def _add_cases(bundle: Bundle, prefix: str, cases: Iterable[Case]) -> None:
    for case in cases:
        bundle.add(f"{prefix}{case.name}.in", case.input)
        bundle.add(f"{prefix}{case.name}.ans", case.answer)
