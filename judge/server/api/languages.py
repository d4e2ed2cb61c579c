"""Judge0's language ids, and which of our languages serves each."""

import re
from dataclasses import dataclass
from functools import cache

from judge.base.errors import InputError, MissingToolchainError
from judge.languages import Language, Toolchain, find_toolchain
from judge.languages.definitions import all_languages

# Our id, and what Judge0 calls the source file.
_BUILT_IN = {
    **dict.fromkeys((48, 49, 50), ("c", "main.c")),
    51: ("csharp", "Main.cs"),
    **dict.fromkeys((52, 53, 54), ("cpp", "main.cpp")),
    60: ("go", "main.go"),
    62: ("java", "Main.java"),
    63: ("javascript", "script.js"),
    67: ("pascal", "main.pas"),
    71: ("python3", "script.py"),
    73: ("rust", "main.rs"),
    78: ("kotlin", "Main.kt"),
}
# These are served once the operator's languages.toml defines them.
_ADDED = {
    46: ("bash", "script.sh"),
    56: ("d", "main.d"),
    59: ("fortran", "main.f90"),
    61: ("haskell", "main.hs"),
    64: ("lua", "script.lua"),
    65: ("ocaml", "main.ml"),
    68: ("php", "script.php"),
    72: ("ruby", "script.rb"),
    74: ("typescript", "script.ts"),
    80: ("r", "script.r"),
    81: ("scala", "Main.scala"),
    83: ("swift", "Main.swift"),
    85: ("perl", "script.pl"),
}
_KNOWN = dict(sorted((_BUILT_IN | _ADDED).items()))
_MULTI_FILE = 89


@dataclass(frozen=True)
class Judge0Language:
    id: int
    source_file: str
    toolchain: Toolchain

    @property
    def definition(self) -> Language:
        return self.toolchain.language

    @property
    def name(self) -> str:
        """With the version that is installed, whichever one the id stands for in Judge0."""
        version = re.search(r"\d+(\.\d+)+", self.toolchain.description)
        return f"{self.definition.name} ({version[0]})" if version else self.definition.name

    @property
    def is_compiled(self) -> bool:
        """The others may have a step that checks the syntax."""
        return "{flags}" in self.definition.compile


@cache
def served_languages() -> dict[int, Judge0Language]:
    served = {}
    for number, (ours, source_file) in _KNOWN.items():
        try:
            if ours in all_languages():
                served[number] = Judge0Language(number, source_file, find_toolchain(ours))
        except MissingToolchainError:
            continue
    return served


def language_with_id(number: int) -> Judge0Language:
    if language := served_languages().get(number):
        return language
    cause = "doesn't exist"
    if number in _KNOWN:
        cause = f"({_KNOWN[number][0]}) is not installed on this server"
    elif number == _MULTI_FILE:
        cause = "(multi-file program) is not supported: send source_code, and the rest as additional_files"
    raise InputError(f"language with id {number} {cause}")
