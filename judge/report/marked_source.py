"""A program as lines, cut where the passages that it shares begin and end."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from judge.contest.similarity.findings import Span
from judge.contest.similarity.texts import compared_files
from judge.model import Program


class MarkedText(NamedTuple):
    text: str
    passage: int
    """Its number, from 1. 0 for text that is not shared."""


def marked_source(program: Program, passages: Sequence[Sequence[Span]]) -> dict[str, list[list[MarkedText]]]:
    """By file name, the pieces of each line."""
    files = compared_files(program)
    numbers = [0] * sum(map(len, files.values()))
    for number, spans in enumerate(passages, 1):
        for span in spans:
            numbers[span.start : span.end] = [number] * (span.end - span.start)
    marked: dict[str, list[list[MarkedText]]] = {name: [] for name in files}
    start = 0
    for name, content in files.items():
        for line in content.split(b"\n")[:-1]:
            marked[name].append(_pieces(line, numbers[start : start + len(line)]))
            start += len(line) + 1
    return marked


def _pieces(line: bytes, numbers: list[int]) -> list[MarkedText]:
    indent = len(line) - len(line.lstrip())
    pieces, start = [], 0
    for number, run in groupby([0] * indent + numbers[indent:]):
        end = start + len(list(run))
        pieces.append(MarkedText(line[start:end].decode(errors="replace"), number))
        start = end
    return pieces
