"""Writes the plan's `copies`: single files that hold a solver and all the library code that it uses."""

import textwrap

from judge.authoring import detect_language
from judge.base.errors import PackageError
from testgen.modules import Modules, read_source
from testgen.plan import PLAN_FILE, Copy, Plan
from testgen.standalone.inline import inline
from testgen.standalone.layout import LINE_WIDTH

__all__ = ["make_copy"]


def make_copy(plan: Plan, copy: Copy) -> bytes:
    where = f"{plan.root / PLAN_FILE}: copies: {copy.target}"
    path, package = plan.root / copy.source, ""
    modules = Modules([path.parent], plan.libraries)
    if not path.is_file():
        modules = Modules([], plan.libraries)
        found = modules.file(copy.source)
        if found is None:
            raise PackageError(
                f"{where}: {copy.source} is no file of the package, nor a module of `libraries`"
            )
        path = found
        package = copy.source if path.name == "__init__.py" else copy.source.rpartition(".")[0]

    is_python = path.suffix == ".py"
    text = read_source(path)
    if is_python:
        text = inline(text, str(path), modules, package)
    for old, new in copy.replacements.items():
        if text.count(old) != 1:
            raise PackageError(f"{where}: {old!r} must occur once in the copy, not {text.count(old)} times")
        text = text.replace(old, new)
    if is_python and copy.replacements:  # they may have left definitions and imports unused
        text = inline(text, f"{where}, after `replace`", modules, package)
    if detect_language(path.name):
        text = _with_heading(text, copy, "# " if is_python else "// ")
    return text.encode()


def _with_heading(text: str, copy: Copy, marker: str) -> str:
    paragraphs = [copy.note, f"Written by `testgen build` from {copy.source}; do not edit."]
    heading = "".join(
        f"{marker}{line}\n"
        for paragraph in paragraphs
        for line in textwrap.wrap(paragraph, LINE_WIDTH - len(marker), break_on_hyphens=False)
    )
    start = text.find("\n") + 1 if text.startswith("#!/") else 0
    return text[:start] + heading + text[start:]
