"""Hydro's config.yaml: a folder of test data, or an exported problem that has one as testdata/."""

from pathlib import Path
from typing import TYPE_CHECKING

from judge.base.lazy import lazy_names
from judge.formats.format import Format, holds

if TYPE_CHECKING:
    from judge.formats.hydro.reader import read_hydro
else:
    __getattr__ = lazy_names(__name__, {".reader": "read_hydro"})

__all__ = ["read_hydro"]


def _is_export(folder: Path) -> bool:
    has_only_testdata = (folder / "testdata").is_dir() and not (folder / "data").is_dir()
    return holds(folder, "testdata/config.yaml") or (holds(folder, "problem.yaml") and has_only_testdata)


def _is_test_data(folder: Path, encoding: str | None) -> bool:
    if holds(folder, "config.yaml") or not holds(folder, "config.yml"):
        return holds(folder, "config.yaml")
    from judge.formats.tree import Tree

    keys = Tree(folder, encoding).yaml("config.yml", {"type": "object"})
    return bool(keys) and not any("." in key for key in keys)  # Luogu's keys are the names of files.


FORMAT = Format(
    config_files=("config.yaml", "config.yml"),
    recognises=_is_export,
    resembles=_is_test_data,
    reader=f"{__name__}.reader:read_hydro",
    writers={"hydro": f"{__name__}.writer:as_hydro"},
)
