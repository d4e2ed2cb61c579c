"""The other files that a student's program uses: headers, modules and classes beside its main file."""

import re
import sys
from collections.abc import Iterator, Mapping
from os.path import splitext
from pathlib import Path

from judge.base.errors import InputError
from judge.contest.files import MAX_SOURCE_KIB, Node

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+\.(?:h|hh|hpp))"', re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w, \t]+))", re.MULTILINE)
_CLASS = re.compile(r"\bnew\s+([A-Z]\w*)|\b(?:extends|implements)\s+([A-Z]\w*)|\b([A-Z]\w*)\.\w")
_DECLARED = re.compile(r"\b(?:class|interface|enum|record)\s+(\w+)")


def helpers_of(main: Node, siblings: Mapping[str, Node]) -> list[Node]:
    """Those of `siblings`, by name, that `main` needs, itself or through another of them."""
    found = {main.name: main}
    pending = [main] if siblings.keys() - found.keys() else []
    size = 0
    while pending:
        content = Path(pending.pop().path).read_bytes()
        if (size := size + len(content)) > MAX_SOURCE_KIB << 10:
            raise InputError(f"{main.shown}, with the files that it uses, is over {MAX_SOURCE_KIB} KiB")
        text = content.decode("utf-8-sig", "replace")
        for name in _names_used(text, splitext(main.name)[1]):
            if name in siblings and name not in found:
                found[name] = siblings[name]
                pending.append(siblings[name])
    return list(found.values())[1:]


def _names_used(text: str, extension: str) -> Iterator[str]:
    if extension.lower() == ".py":
        for match in _IMPORT.finditer(text):
            modules = set(re.findall(r"\w+", match[1] or match[2])) - sys.stdlib_module_names
            yield from (f"{module}.py" for module in sorted(modules))
    elif extension.lower() == ".java":
        classes = {"".join(groups) for groups in _CLASS.findall(text)} - set(_DECLARED.findall(text))
        yield from (f"{name}.java" for name in sorted(classes))
    else:
        for header in _INCLUDE.findall(text):
            yield header
            yield splitext(header)[0] + extension
