"""A package around one statement, and short ways to look at what is read from it."""

import struct
import zlib

from judge.authoring import read_problem
from judge.statement.pandoc import as_pandoc_json, run_pandoc
from judge.statement.reading import read_document
from judge.statement.reading.elements import walk
from tests.support import write_tree

CONFIG = "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 1}\nconstants: {max_n: 500}\n"
TESTS = {"data/secret/1.in": "CANARY\n", "data/secret/1.ans": "CANARY\n"}
SAMPLES = {f"data/sample/{n}.{end}": f"{end}{n}\n" for n in (1, 2) for end in ("in", "ans")}


def png(width=8, height=1):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, [header, b"IDAT" + zlib.compress(bytes(9)), b"IEND"]))


def write(folder, suffix, source, more=()):
    files = {"problem.yaml": CONFIG, f"statement/problem.en.{suffix}": source, "statement/a.png": png()}
    return write_tree(folder / "sum", {**files, **TESTS, **dict(more)})


def read(folder, suffix, source, more=()):
    return read_document(read_problem(write(folder, suffix, source, more)))


def shown(document):
    """As Markdown on one line."""
    dialect = "markdown-smart-simple_tables-multiline_tables"
    page = run_pandoc(as_pandoc_json(document.blocks), "--from=json", f"--to={dialect}", "--wrap=none")
    return " ".join(page.output.decode().split())


def contents(document, kind):
    return [element["c"] for element in walk(document.blocks) if element["t"] == kind]


def causes(document):
    return [notice.split(": ", 1)[1] for notice in document.notices]
