"""Runs Typst, in a process of its own that can be limited and ended. It imports nothing of judgebox.

Arguments: the folder with the files, the template's name, the output's name, and any folders of fonts.
It prints JSON: the font `families`, and what Typst said of `glyphs` and of an `error`.
"""

import json
import resource
import sys
from contextlib import suppress
from pathlib import Path

import typst

MAX_MEMORY_MIB = 2048


def main(folder: str, template: str, output: str, *font_folders: str) -> None:
    with suppress(ValueError):  # A lower limit is in force already.
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_MIB << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    root = Path(folder)
    fonts = typst.Fonts(font_paths=list(font_folders))
    packages = root / "no-packages"
    compiler = typst.Compiler(
        root / template, root, fonts, package_path=packages, package_cache_path=packages
    )
    report = {"families": fonts.families(), "glyphs": "", "error": ""}
    try:
        compiler.compile(output=root / output)
    except typst.TypstError as error:
        report["error"] = error.message
    if output.endswith(".pdf") and not report["error"]:
        # Typst draws a box for a character that no font has, and objects only if it is to write PDF/A.
        # It then lists all its objections, of which only those are read.
        try:
            compiler.compile(pdf_standards="a-2b", pdf_tags=False)
        except typst.TypstError as error:
            report["glyphs"] = error.diagnostic
    print(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
