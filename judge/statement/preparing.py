"""Readies a statement's blocks for either output: clean text, and samples with their headings.

It adds two elements to pandoc's. A `Sample` has `boxes`, each a `heading` and a `text`. A `Dialogue` has a
`heading`, two `labels` and `turns`, each a `side` (`reads`, `writes` or `between`) and a `text`.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import groupby

from judge.base.text import printable
from judge.statement.document import CENTRED, DIALOGUE, ILLUSTRATION, SAMPLE, Element
from judge.statement.reading.elements import div, node, rewrite, walk

_SIDES = {"<": "reads", ">": "writes"}
_WIDE_PUNCTUATION = "[\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]"
_WIDE = "[\u2014\u2018-\u201d\u2026\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_HAN = "[\u2e80-\u9fff]"
# The two characters between which a line's end or a space stands for no blank. Korean has blanks.
_JOINED = {
    "SoftBreak": f"{_WIDE_PUNCTUATION}.|.{_WIDE_PUNCTUATION}|{_HAN}{_WIDE}|{_WIDE}{_HAN}",
    "Space": f"{_WIDE_PUNCTUATION}{_HAN}",  # Markdown needs it after bold text that ends in a stop.
}


def plain_text(text: str) -> str:
    """Accents are composed, since fonts place a loose one badly."""
    return unicodedata.normalize("NFC", printable(" ".join(re.split("[\t\n]", text))))


def prepare_blocks(blocks: Sequence[Element], phrases: Mapping[str, str]) -> list[Element]:
    def change(element: Element) -> list[Element] | None:
        match element:
            case {"t": "Str", "c": text}:
                return [node("Str", plain_text(text))]
            case {"t": "Code" | "CodeBlock" as kind, "c": [_, text]}:
                return [node(kind, [["", [], []], printable(text)])]
            case {"t": "Div", "c": [[_, classes, pairs], parts]} if SAMPLE in classes or DIALOGUE in classes:
                make = _sample if SAMPLE in classes else _dialogue
                return [make(dict(pairs)["number"], [part["c"][1] for part in parts], phrases)]
            case {"t": "Div", "c": [[_, classes, _], parts]} if ILLUSTRATION in classes:
                has_picture = [each["t"] for each in walk(parts[:1])][1:2] == ["Image"]
                return None if has_picture and len(parts[0]["c"]) == 1 else [div(CENTRED, parts)]
        return None

    prepared = rewrite(list(blocks), change)
    _join_wide_lines(prepared)
    return prepared


def _sample(number: str, texts: Sequence[str], phrases: Mapping[str, str]) -> Element:
    headings = [phrases[key].format(number=number) for key in ("sample_input", "sample_output")]
    boxes = [{"heading": heading, "text": text} for heading, text in zip(headings, texts, strict=True)]
    return {"t": "Sample", "boxes": boxes}


def _dialogue(number: str, texts: Sequence[str], phrases: Mapping[str, str]) -> Element:
    turns = []
    for side, lines in groupby(texts[0].split("\n"), lambda line: _SIDES.get(line[:1], "between")):
        if side == "between":
            shown = [phrases["next_run"] if line.strip() == "---" else line for line in lines if line.strip()]
        else:
            shown = [line[1:] for line in lines]
        if shown:
            turns.append({"side": side, "text": "\n".join(shown)})
    heading = phrases["sample_dialogue"].format(number=number)
    labels = [phrases["program_reads"], phrases["program_writes"]]
    return {"t": "Dialogue", "heading": heading, "labels": labels, "turns": turns}


def _join_wide_lines(blocks: list[Element]) -> None:
    """Pandoc's own extension for this keeps the blank beside bold text and formulas."""
    leaves = [each for each in walk(blocks) if each["t"] in ("Str", "Space", "SoftBreak", "Code", "Math")]
    texts = [each["c"] if each["t"] == "Str" else "x" for each in leaves]
    for before, leaf, after in zip(texts, leaves[1:], texts[2:], strict=False):
        joined = _JOINED.get(leaf["t"])
        if joined and re.fullmatch(joined, before[-1:] + after[:1]):
            leaf.update(t="Str", c="")
