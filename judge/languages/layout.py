"""The names under which a program's files are compiled."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from os.path import splitext

from judge.base.errors import CompileError
from judge.base.text import natural_key
from judge.languages.language import Language
from judge.languages.templates import Values
from judge.languages.usage import pasted_files
from judge.model import Program

INCLUDE_FOLDER = "judgebox-include"


@dataclass(frozen=True)
class Layout:
    """A program's files, under the names that its compiler gets."""

    files: Mapping[str, bytes]
    entry: str
    sources: tuple[str, ...]
    main_class: str
    original_entry: str
    include_flags: tuple[str, ...] = ()

    def values(self) -> Values:
        # With `./` in front, no name can be taken for an option.
        sources = [f"./{name}" for name in self.sources]
        entry = f"./{self.entry}"
        others = [source for source in sources if source != entry]
        return {"entry": entry, "sources": sources, "other_sources": others, "main_class": self.main_class}


def lay_out(program: Program, language: Language) -> Layout:
    """A lone file is renamed: its own name may be an option (`-o.c`) or hide a library (`random.py`)."""
    files = dict(program.files)
    pasted = pasted_files(files, language)
    original = entry = _entry_of(program, language, pasted)
    main_class = ""
    if language.named_by_class:
        from judge.languages.java import java_names

        name, main_class = java_names(files[original])
        entry = original if name in files or "/" in original else name
    elif language.extensions and (len(files) == 1 or splitext(entry)[0] in language.library):
        entry = f"solution{language.extensions[0]}"
        while entry != original and entry in files:
            entry = f"_{entry}"
    files[entry] = files.pop(original)
    for function, source in language.stand_ins.items():
        if any(re.search(rb"\b%b\b" % re.escape(function.encode()), text) for text in program.files.values()):
            files[f"judgebox-{function}{splitext(entry)[1]}"] = source.encode()
    sources = sorted(
        name for name in files if name == entry or (language.is_source(name) and name not in pasted)
    )
    files |= {f"{INCLUDE_FOLDER}/{name}": content for name, content in program.headers.items()}
    numbers = sorted({name.partition("/")[0] for name in program.headers}, key=natural_key)
    include_flags = tuple(f"-I{INCLUDE_FOLDER}/{number}" for number in numbers)
    return Layout(files, entry, tuple(sources), main_class, original, include_flags)


def _entry_of(program: Program, language: Language, pasted: set[str]) -> str:
    files = program.files
    sources = [name for name in sorted(files) if len(files) == 1 or language.is_source(name)]
    sources.sort(key=pasted.__contains__)
    if program.entry:
        as_class = (program.entry.replace(".", "/"), program.entry.rpartition(".")[2])
        names = [program.entry, *(stem + extension for stem in as_class for extension in language.extensions)]
    elif len(sources) == 1 or not language.entries:
        names = sources
    else:
        names = list(language.entries)
    for name in names:
        if name in files:
            return name
    wanted = program.entry or " or ".join(language.entries) or f"{language.name} source"
    raise CompileError(program.name, f"there is no {wanted} to start from")
