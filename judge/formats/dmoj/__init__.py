"""DMOJ's init.yml, and that of its fork VNOJ."""

from typing import TYPE_CHECKING

from judge.base.lazy import lazy_names
from judge.formats.format import Format, holds

if TYPE_CHECKING:
    from judge.formats.dmoj.reader import read_dmoj
else:
    __getattr__ = lazy_names(__name__, {".reader": "read_dmoj"})

__all__ = ["read_dmoj"]

CONFIG = "init.yml"
FORMAT = Format(
    config_files=(CONFIG,),
    recognises=lambda folder: holds(folder, CONFIG),
    reader=f"{__name__}.reader:read_dmoj",
    writers={"dmoj": f"{__name__}.writer:as_dmoj"},
)
