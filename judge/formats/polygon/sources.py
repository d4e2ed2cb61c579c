"""A package's programs, and the resources that go with them."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.base.errors import InputError
from judge.formats.polygon.document import XmlNode
from judge.formats.programs import read_program, read_tool
from judge.formats.writing.graders import kind_of
from judge.languages.definitions import all_languages
from judge.languages.loading import listed_place
from judge.model import Program

# The first that fits a source type, such as cpp.gcc13-64-winlibs-g++20, names its language.
_LANGUAGES = {
    r"cpp\..*\+\+2[3-9].*": "cpp23",
    r"cpp\..*\+\+2[0-9].*": "cpp20",
    r"cpp\..*\+\+14\b.*": "cpp14",
    r"cpp\b.*": "cpp",
    r"c\b.*": "c",
    r"python\.(pypy)?2.*": "python2",
    r"python\.pypy.*": "pypy3",
    r"python\b.*": "python3",
    r"java(?!script).*": "java",
    r"(pas|pascal|delphi)\b.*": "pascal",
    r"(js|javascript)\b.*": "javascript",
}


class Resource(NamedTuple):
    path: Path
    stages: frozenset[str]
    languages: frozenset[str]
    """Without their dialects, so that `cpp` stands for cpp20 too."""


def language_of(source_type: str) -> str:
    """One that is not built in keeps Polygon's word for it, under which the user may add it."""
    fitting = (language for pattern, language in _LANGUAGES.items() if re.fullmatch(pattern, source_type))
    return next(fitting, re.split("[^a-z]", source_type)[0])


def source_of(program: XmlNode) -> tuple[Path, str]:
    """The file and its language. Raises InputError, but not PackageError, if we lack the language."""
    source = program.one("source")
    # Archives of contests often leave out files/, and keep the copy of the checker.
    places = (each for each in (source, *program.all("copy")) if program.tree.find(each.get("path")))
    path, source_type = next(places, source).file(), source.get("type")
    language = language_of(source_type)
    if language not in all_languages():
        name = program.tree.name_of(path)
        raise InputError(f"{name} is written in {source_type[:40]}, which judgebox does not know")
    return path, language


def read_asset(root: XmlNode, program: XmlNode, role: str) -> Program:
    """A checker, interactor, validator or generator."""
    path, language = source_of(program)
    return read_tool(root.tree, path, language, [each.path for each in resources_for(root, role)])


def read_solution(root: XmlNode, solution: XmlNode) -> Program:
    """Without the files that every submission gets."""
    program = read_with_resources(root, *source_of(solution))
    supplied = {each.path.name for each in resources_for(root, "solution") if "compile" in each.stages}
    own = program.files.keys() - (supplied - {program.name})
    return replace(program, files={name: program.files[name] for name in sorted(own)})


def read_with_resources(root: XmlNode, path: Path, language: str) -> Program:
    """A source and the resources that it includes or imports. Polygon links nothing else that lies near."""
    listed = common_resources(root)
    program = read_program(root.tree, path, language, trusted=False, more_places=[listed_place(listed)])
    files = {name: text for name, text in program.files.items() if name == path.name or name in listed}
    return replace(program, files=files)


def common_resources(root: XmlNode) -> dict[str, Path]:
    """Those that any program may use, such as testlib.h, by name."""
    paths = (root.tree.find(file.get("path")) for file in root.all("files/resources/file"))
    return {path.name: path for path in paths if path and path.is_file()}


def resources_for(root: XmlNode, role: str) -> list[Resource]:
    found = []
    for file in root.all("files/resources/file"):
        if role in (asset.get("name").lower() for asset in file.all("assets/asset")):
            file.allow("path type for-types", "stages assets")
            stages = (stage.choice("name", ("compile", "run")) for stage in file.all("stages/stage"))
            found.append(Resource(file.file(), frozenset(stages), _languages_in(file.get("for-types", "*"))))
    return found


def _languages_in(masks: str) -> frozenset[str]:
    """As in `cpp.*;java*`."""
    words = [mask for mask in re.split(r"[;,\s]+", masks) if mask]
    return frozenset(map(kind_of, all_languages() if "*" in words else map(language_of, words)))
