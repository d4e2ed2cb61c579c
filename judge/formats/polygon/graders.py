"""The resources that are compiled with every submission."""

import re
from pathlib import PurePosixPath

from judge.formats.polygon.document import XmlNode
from judge.formats.polygon.sources import read_with_resources, resources_for
from judge.formats.writing.graders import LINKED, kind_of
from judge.languages.definitions import all_languages, get_language
from judge.model import GraderNames

Included = dict[str, dict[str, bytes]]
_PYTHON, _PYTHON_MAINS = "python3", ("main", "grader")
_SOLUTION = "solution"
"""The module that a submission in Python is to its grader."""
_IMPORTS_SOLUTION = re.compile(rb"(?m)^[ \t]*(from|import)\b.*\bsolution\b")


def read_graders(root: XmlNode) -> tuple[Included, GraderNames | None, tuple[str, ...] | None]:
    """The files by language, where a program starts in them, and the languages that can be judged."""
    included = _compiled_resources(root)
    python = included.get(_PYTHON, {})
    main = next(
        (name for name in _PYTHON_MAINS if _IMPORTS_SOLUTION.search(python.get(f"{name}.py", b""))), None
    )
    served = (*LINKED, _PYTHON) if main else LINKED
    unserved = [each for each in included if each not in served and _sources(included[each], each)]
    allowed, known = None, [key for key, language in all_languages().items() if key == language.counts_as]
    if unserved:
        root.tree.notice(
            f"judgebox cannot tell how the graders in {', '.join(unserved)} call a submission, "
            "so one in such a language is refused as CE"
        )
        allowed = tuple(language for language in known if kind_of(language) not in unserved)
    if main:
        _rename_for_python(included, main)
    by_dialect = {each: included[kind_of(each)] for each in allowed or known if kind_of(each) in included}
    return by_dialect, GraderNames(main, _SOLUTION) if main else None, allowed


def _rename_for_python(included: Included, main: str) -> None:
    """A problem's graders share one name, and their submissions another. Only Python minds which."""
    for language in included.keys() & {*LINKED, _PYTHON}:
        files = included[language]
        files.pop(
            _SOLUTION + get_language(language).extensions[0], None
        )  # It would replace every submission.
        sources = _sources(files, language)
        if sources and main not in (PurePosixPath(name).stem for name in sources):
            files[main + PurePosixPath(sources[0]).suffix] = files.pop(sources[0])


def _compiled_resources(root: XmlNode) -> Included:
    included: Included = {}
    for path, stages, languages in resources_for(root, "solution"):
        for language in sorted(languages & all_languages().keys()) if "compile" in stages else ():
            is_code = get_language(language).is_code(path.name)
            files = (
                read_with_resources(root, path, language).files
                if is_code
                else {path.name: root.tree.source(path)}
            )
            included.setdefault(language, {}).update(files)
    return included


def _sources(files: dict[str, bytes], language: str) -> list[str]:
    return list(filter(get_language(language).is_source, files))
