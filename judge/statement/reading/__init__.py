"""A statement's source into a `ParsedStatement`. See docs/statement-sources.md."""

from collections.abc import Mapping
from pathlib import Path

from judge.base.errors import InputError
from judge.base.text import one_line
from judge.model import Problem
from judge.statement.document import ParsedStatement
from judge.statement.pandoc import PandocError
from judge.statement.reading.cleaning import Cleaner
from judge.statement.reading.files import StatementFiles, UnusableFileError
from judge.statement.reading.latex import LatexReader
from judge.statement.reading.markdown import read_markdown
from judge.statement.reading.pictures import Pictures
from judge.statement.reading.samples import SampleQueue

_SOURCES = (".md", ".tex")


def read_document(
    problem: Problem, language: str | None = None, encoding: str | None = None
) -> ParsedStatement:
    """Without a language, it takes English, or else the first."""
    language = _chosen_language(problem.id, problem.statements, language)
    files = StatementFiles(problem, _source_of(problem.statements[language]), encoding)
    try:
        files.find(files.statement.name)
        return _read(problem, language, files)
    except (PandocError, UnusableFileError) as error:
        raise files.error(str(error)) from None
    except OSError as error:
        raise files.error(f"cannot read {error.filename}: {error.strerror}") from error


def _read(problem: Problem, language: str, files: StatementFiles) -> ParsedStatement:
    title = problem.materials.titles.get(language, problem.title)
    samples, pictures = SampleQueue(problem, files), Pictures(files)
    if files.statement.suffix == ".md":
        is_dmoj = problem.format in ("dmoj", "vnoj")
        blocks, folders = read_markdown(files, samples, title, is_dmoj=is_dmoj), [""]
    else:
        latex = LatexReader(files, samples, language)
        blocks, folders = latex.read(), latex.picture_folders
        title = latex.title or title
    blocks = Cleaner(files, pictures, folders).clean([*blocks, *samples.remaining()])
    return ParsedStatement(language, title, blocks, pictures.by_name, files.notices)


def _chosen_language(name: str, statements: Mapping[str, Path], wanted: str | None) -> str:
    if not statements:
        raise InputError(one_line(f"{name} has no statement"))
    if wanted is None:
        return "en" if "en" in statements else next(iter(statements))
    if wanted not in statements:
        raise InputError(one_line(f"{name} has no statement in `{wanted}`, only in {', '.join(statements)}"))
    return wanted


def _source_of(statement: Path) -> Path:
    """CMS names the PDF even where its source lies beside it."""
    for path in (statement, *map(statement.with_suffix, _SOURCES)):
        if path.suffix in _SOURCES and path.is_file():
            return path
    raise InputError(one_line(f"{statement} is already a PDF, and has no source in Markdown or LaTeX to set"))
