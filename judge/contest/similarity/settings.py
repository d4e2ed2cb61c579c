"""What the search is told: the threshold, and the code that students were given."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judge.base.decoding import decode
from judge.base.errors import InputError
from judge.base.junk import is_ignored
from judge.languages import detect_language, get_language
from judge.languages.definitions import all_languages
from judge.languages.source_text import clean_source
from judge.model import Problem

DEFAULT_THRESHOLD = 0.5
MAX_COMPARED_KIB = 128
TOO_LARGE_TO_COMPARE = f"it is larger than {MAX_COMPARED_KIB} KiB"
_MOST_TEMPLATES = 1000


@dataclass(frozen=True)
class GivenCode:
    """A file of code that anyone may use."""

    name: str
    content: bytes
    language: str = ""
    """Empty if its name does not tell. It then counts for every language."""


@dataclass(frozen=True)
class SimilaritySettings:
    threshold: float = DEFAULT_THRESHOLD
    templates: tuple[GivenCode, ...] = ()
    """The grader's, for every problem."""
    starters: Mapping[str, tuple[GivenCode, ...]] = field(default_factory=dict)
    """By problem id, the code among its attachments, and the files that it includes."""
    notices: tuple[str, ...] = ()


def similarity_settings(
    problems: Iterable[Problem],
    templates: Sequence[Path] = (),
    encoding: str | None = None,
    threshold: float = DEFAULT_THRESHOLD,
) -> SimilaritySettings:
    """Each of the `templates` is a file, or a folder of sources."""
    if not 0 <= threshold <= 1:
        raise InputError(f"the threshold {threshold:g} is not a number from 0 to 1, such as 0.7")
    notices: list[str] = []
    given = tuple(_template(file, encoding, notices) for path in templates for file in _files_at(path))
    starters = {}
    for problem in problems:
        try:
            starters[problem.id] = tuple(_starters(problem, encoding))
        except (InputError, OSError) as error:  # Judging needs no attachment, so none may stop a grader.
            notices.append(f"{problem.id}: its starter is not discounted in similar sources: {error}")
    return SimilaritySettings(threshold, given, starters, tuple(notices))


def _files_at(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"--template {path}: {'not a regular file' if path.exists() else 'no such file'}")
    visible = (each for each in path.rglob("*") if not any(map(is_ignored, each.relative_to(path).parts)))
    files = sorted(each for each in visible if _language_of(each.name) and each.is_file())
    if not 0 < len(files) <= _MOST_TEMPLATES:
        raise InputError(f"--template {path}: a folder must hold from 1 to {_MOST_TEMPLATES} source files")
    return files


def _template(path: Path, encoding: str | None, notices: list[str]) -> GivenCode:
    if path.stat().st_size > MAX_COMPARED_KIB << 10:
        raise InputError(f"--template {path}: {TOO_LARGE_TO_COMPARE}")
    decoded = decode(path.read_bytes(), f"--template {path}", encoding)
    if "\0" in decoded.text:
        raise InputError(f"--template {path}: not a text file; give a source, or a folder of sources")
    notices += decoded.notices(str(path)) if decoded.text.strip() else [f"the template {path} is empty"]
    text = decoded.text.replace("\r\n", "\n").replace("\r", "\n")
    return GivenCode(str(path), text.encode(errors="replace"), _language_of(path.name))


def _starters(problem: Problem, encoding: str | None) -> Iterator[GivenCode]:
    files = [each for files in problem.included.values() for each in files.items()]
    files += [("preamble.cpp", problem.preamble)] * bool(problem.preamble)
    files += (
        (name, content.read())
        for name, content in problem.materials.attachments.items()
        if _language_of(name)
    )
    for name, content in files:
        if language := _language_of(name):
            yield GivenCode(
                name, clean_source(content, get_language(language), name, encoding).content, language
            )


def _language_of(name: str) -> str:
    by_header = (language.id for language in all_languages().values() if language.is_code(name))
    return detect_language(name) or next(by_header, "")
