"""Reading the programs that a package holds."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from judge.base.errors import InputError
from judge.formats.tree import Tree
from judge.languages.preparing import C_FAMILY
from judge.model import Program

_ICPC_LANGUAGES = {"cpp": ("cpp", "cpp20"), "python3": ("python3", "pypy3")}
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n\0]{1,200})"|<(testlib\.h)>)', re.MULTILINE)


def language_ids(code: str) -> tuple[str, ...]:
    """Our languages for a code of the ICPC format."""
    return _ICPC_LANGUAGES.get(code, (code,))


def read_program(tree: Tree, path: Path, language: str | None = None, *, entry: str | None = None) -> Program:
    """A file or a folder. InputError, but not PackageError, means that it is no program we know."""
    from judge.languages import load_program

    # The loader trusts the path it is given, so first see that all of it lies in the package.
    for _, file in tree.walk(path) if path.is_dir() else [("", tree.file(path))]:
        tree.reserve(file, file.stat().st_size)
    return load_program(path, language, entry=entry)


def read_helper(tree: Tree, main: Path, language: str | None = None, others: Iterable[Path] = ()) -> Program:
    """A checker or interactor that lies among other files, with the headers beside it that it includes."""
    try:
        program = read_program(tree, main, language)
    except InputError as error:
        raise tree.error(main, str(error).removeprefix(f"{main}: ")) from error
    entry = next(iter(program.files))
    files = {**{path.name: tree.source(path) for path in others}, **program.files}
    pending = list(files.values()) if program.language in C_FAMILY else []
    while pending:
        for match in _INCLUDE.finditer(pending.pop()):
            name = (match[1] or match[2]).decode("utf-8", "replace")
            if name in files or name.startswith("/") or ".." in name.split("/"):
                continue
            if header := tree.find(main.parent / name) or tree.find(name):
                pending.append(files.setdefault(name, tree.source(tree.file(header))))
            elif name == "testlib.h":
                raise tree.error(main, "includes testlib.h, which is not beside it; put a copy there")
    if "testlib.h" in files:
        # The compiler looks for <testlib.h> among the system's headers only.
        files = {
            name: re.sub(rb"(include[ \t]*)<testlib\.h>", rb'\1"testlib.h"', files[name]) for name in files
        }
    return replace(program, files=files, entry=entry)
