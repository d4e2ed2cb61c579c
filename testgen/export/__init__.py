"""Writing a problem for another judge. A format is a function from a Problem to a Bundle of files."""

from collections.abc import Callable, Mapping
from pathlib import Path

from judge.formats.dmoj.writer import as_dmoj
from judge.formats.hydro.writer import as_hydro
from judge.formats.icpc.legacy_writer import as_legacy
from judge.formats.icpc.writer import as_icpc
from judge.formats.plain.writer import as_plain
from judge.formats.writing.bundle import Bundle, check_destination
from judge.formats.writing.refusal import NotExportableError
from judge.model import Problem

__all__ = ["FORMATS", "export_problem"]

FORMATS: Mapping[str, Callable[[Problem], Bundle]] = {
    "icpc": as_icpc,
    "icpc-legacy": as_legacy,
    "hydro": as_hydro,
    "dmoj": as_dmoj,
    "plain": as_plain,
}


def export_problem(problem: Problem, format_name: str, out: Path) -> tuple[str, ...]:
    """Write a folder, or a zip if `out` ends in .zip. Returns what the setter should know about it."""
    check_destination(out)
    try:
        bundle = FORMATS[format_name](problem)
    except NotExportableError as error:
        raise NotExportableError(f"{problem.id}: an export as {format_name} cannot hold {error}") from None
    bundle.write(out)
    return tuple(bundle.notices)
