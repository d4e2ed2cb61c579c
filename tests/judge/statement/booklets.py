"""Small packages, and the booklets made of them."""

import io

import pypdf

from judge.contest.definition import open_contest
from judge.statement.booklet import PageStyle, make_booklet
from judge.statement.pdf import as_pdf
from tests.support import write_tree

HEAD = "problem_format_version: 2025-09\nname: Task\nlimits: {time_limit: 1, memory: 256}\n"


def package(root, text="Do it.\n", files=None, language="en"):
    tests = {"data/secret/1.in": "SECRET\n", "data/secret/1.ans": "SECRET\n"}
    own = {"problem.yaml": HEAD, f"statement/problem.{language}.md": text, **tests}
    return write_tree(root, own | (files or {}))


def sample(given, answer="1\n", name="1"):
    return {f"data/sample/{name}.in": given, f"data/sample/{name}.ans": answer}


def booklet_of(*specs, language=None, has_cover=False):
    return make_booklet(open_contest([*map(str, specs)]), language, has_cover=has_cover)


def pages_of(content):
    return pypdf.PdfReader(io.BytesIO(content)).pages


def printed(*specs, **options):
    return pages_of(as_pdf(booklet_of(*specs, **options), PageStyle()))


def text_of(pages):
    return "\n".join(page.extract_text() for page in pages)


def squeezed(text):
    """A PDF's blanks are a reader's guess."""
    return "".join(text.split())
