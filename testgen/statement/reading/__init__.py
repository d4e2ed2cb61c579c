"""A statement's source into a `Document`."""

import json
from collections.abc import Mapping
from pathlib import Path

from judge import Problem
from judge.base.decoding import decode
from judge.base.errors import InputError
from judge.base.text import one_line
from testgen.statement.document import Document
from testgen.statement.pandoc import run_pandoc
from testgen.statement.reading.samples import sample_blocks


def read_document(problem: Problem, language: str | None = None, encoding: str | None = None) -> Document:
    """Without a language, it takes English, or else the first."""
    language = _chosen_language(problem.id, problem.statements, language)
    path = problem.statements[language]
    if path.suffix != ".md":
        raise InputError(f"{path}: only Markdown can be set")
    source = decode(problem.materials.statement(path).read(), str(path), encoding)
    dialect = "commonmark+pipe_tables+footnotes+tex_math_dollars+strikeout"
    blocks = json.loads(run_pandoc(source.text.encode(), f"--from={dialect}", "--to=json").output)["blocks"]
    title = problem.materials.titles.get(language, problem.title)
    return Document(language, title, [*blocks, *sample_blocks(problem)], {}, source.notices(str(path)))


def _chosen_language(name: str, statements: Mapping[str, Path], wanted: str | None) -> str:
    if not statements:
        raise InputError(one_line(f"{name} has no statement"))
    if wanted is None:
        return "en" if "en" in statements else next(iter(statements))
    if wanted not in statements:
        raise InputError(one_line(f"{name} has no statement in `{wanted}`, only in {', '.join(statements)}"))
    return wanted
