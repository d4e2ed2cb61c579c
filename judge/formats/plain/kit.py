"""A kit: a plain folder with the statements, the samples, and a program to start from."""

import json
from dataclasses import replace
from pathlib import Path

from judge.base.blob import Blob
from judge.base.errors import InputError
from judge.formats.plain.schemas import CHECKER_FOLDER, SAMPLES
from judge.formats.plain.writer import add_manifest
from judge.formats.writing.bundle import Bundle, safe_name
from judge.formats.writing.refusal import Feature, NotExportableError, refuse_features
from judge.formats.writing.statements import add_statements_for_reading
from judge.model import Group, Problem

_STARTERS = Path(__file__).with_name("starters")
_SUFFIXES = {"python3": ".py", "cpp": ".cpp"}


def write_kit(problem: Problem, out: Path) -> tuple[str, ...]:
    """Write a folder, or a zip if `out` ends in .zip. Returns what the setter should know about it."""
    if not problem.samples:
        raise InputError(f"{problem.id}: has no samples, and a kit never holds secret tests")
    # From here on, nothing can reach a secret test.
    problem = replace(problem, secret=Group("secret", (), None))
    bundle = Bundle(zip_folder=safe_name(problem.id) or "kit")
    try:
        refuse_features(problem, {Feature.FILE_IO})
        add_manifest(bundle, problem, kit=True)
    except NotExportableError as error:
        raise NotExportableError(f"{problem.id}: a kit cannot hold {error}") from None
    if problem.samples[0].checker.program:
        bundle.notices.append(
            f"{CHECKER_FOLDER}/ holds the checker's source: see that it gives no solution away"
        )
    if not problem.statements:
        bundle.notices.append("the problem has no statement")
    for number, case in enumerate(problem.samples, 1):
        bundle.add(f"{SAMPLES}/{number:02}.in", case.input)
        bundle.add(f"{SAMPLES}/{number:02}.out", case.answer)
    add_statements_for_reading(bundle, problem)
    _add_attachments_and_starters(bundle, problem)
    bundle.write(out)
    return tuple(bundle.notices)


def _add_attachments_and_starters(bundle: Bundle, problem: Problem) -> None:
    templates: dict[str, dict[str, Blob]] = {}
    for name, content in problem.materials.attachments.items():
        match name.split("/", 2):
            case ["templates", language, inner]:
                templates.setdefault(language, {})[inner] = content
            case _:
                bundle.add(f"attachments/{name}", content)
    speaks_json = _speaks_json(problem)
    templates.setdefault("python3", {"": Blob(_STARTERS / ("json.py.txt" if speaks_json else "text.py.txt"))})
    if not speaks_json:
        templates.setdefault("cpp", {"": Blob(_STARTERS / "text.cpp.txt")})
    for language, files in templates.items():
        for name, content in files.items():
            is_starter = len(files) == 1 and language in _SUFFIXES
            bundle.add(
                f"starter{_SUFFIXES[language]}" if is_starter else f"starters/{language}/{name}", content
            )
    if problem.file_io:
        names = " and ".join(filter(None, (*problem.file_io.inputs[:1], problem.file_io.output)))
        bundle.notices.append(f"the problem uses {names}, but a generic starter uses stdin and stdout")


def _speaks_json(problem: Problem) -> bool:
    if problem.samples[0].checker.name != "json":
        return False
    try:
        return isinstance(json.loads(problem.samples[0].input.read()), dict | list)
    except (ValueError, RecursionError):
        return False
