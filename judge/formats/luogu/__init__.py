"""Luogu's test data: pairs of files, a config.yml that goes by their names, and perhaps a checker.cpp."""

from judge.formats.format import Format, holds

CONFIG = "config.yml"
FORMAT = Format(
    config_files=(CONFIG,),
    recognises=lambda folder: False,
    resembles=lambda folder, encoding: holds(folder, CONFIG),
    reader=f"{__name__}.reader:read_luogu",
    writers={},
)
