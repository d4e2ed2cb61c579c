"""Languages as data, reading source, and building it."""

from judge.languages.building import build
from judge.languages.definitions import detect_language, get_language
from judge.languages.executable import Executable
from judge.languages.language import Language
from judge.languages.loading import load_program, make_program
from judge.languages.toolchain import Toolchain, available_languages, find_toolchain

__all__ = [
    "Executable",
    "Language",
    "Toolchain",
    "available_languages",
    "build",
    "detect_language",
    "find_toolchain",
    "get_language",
    "load_program",
    "make_program",
]
