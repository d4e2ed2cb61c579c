"""Writing a problem for another judge."""

from collections.abc import Callable, Mapping
from pathlib import Path
from pkgutil import resolve_name

from judge.formats import FORMATS
from judge.formats.writing.bundle import Bundle, check_destination
from judge.formats.writing.refusal import NotExportableError
from judge.model import Problem

WRITERS: Mapping[str, Callable[[Problem], Bundle]] = {
    name: resolve_name(writer) for each in FORMATS for name, writer in each.writers.items()
}


def export_problem(problem: Problem, format_name: str, out: Path) -> tuple[str, ...]:
    """Write a folder, or a zip if `out` ends in .zip. Returns what the setter should know about it."""
    check_destination(out)
    try:
        bundle = WRITERS[format_name](problem)
    except NotExportableError as error:
        raise NotExportableError(f"{problem.id}: an export as {format_name} cannot hold {error}") from None
    bundle.write(out)
    return tuple(bundle.notices)
