"""Captions and the numbers that labels stand for. Pandoc itself would keep only a figure's last caption."""

import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from judge.statement.document import CENTRED, Element
from judge.statement.reading.elements import LIFTED, children, div, node, rewrite, walk


def number_captions(blocks: list[Element]) -> dict[str, str]:
    """Puts a number before each caption, and gives the numbers by label."""
    numbers: dict[str, str] = {}
    counts: Counter[str] = Counter()
    latest = ""

    def visit(content: Any, kind: str, depth: int, letters: list[str]) -> None:
        nonlocal latest
        for element in children(content):
            if element["t"] == "Figure":
                inner = {each["t"] for each in walk(element["c"])} & {"Table", "Image"}
                if depth:
                    visit(element["c"], kind, depth + 1, letters)
                else:
                    visit(element["c"], "table" if inner == {"Table"} else "figure", 1, [*ascii_lowercase])
                    latest = ""
                continue
            if _is_caption(element):
                is_part = depth > 1 and letters
                counts[kind] += not is_part
                latest = f"{counts[kind] + 1}{letters.pop(0)}" if is_part else str(counts[kind])
                shown = f"({latest[-1]})" if is_part else f"{latest}."
                element["c"][1][:0] = [node("Strong", [node("Str", shown)]), {"t": "Space"}]
            elif element["t"].startswith("Raw") and latest:
                numbers.update(
                    dict.fromkeys(re.findall(r"^\\judgeboxlabel\{(.*?)\}", element["c"][1]), latest)
                )
            visit(element.get("c"), kind, depth, letters)

    visit(blocks, "figure", 0, [])
    return numbers


def with_captions_placed(blocks: list[Element]) -> list[Element]:
    """A figure's only caption goes below it. Any other stays where it stands."""

    def placed(element: Element) -> Sequence[Element] | None:
        if element["t"] != "Figure":
            return None
        body = element["c"][2]
        captions = [*filter(_is_caption, walk(body))]
        if len(captions) != 1:
            return [div(CENTRED, rewrite(body, _in_place))]
        body = rewrite(body, lambda each: [] if _is_caption(each) else None)
        return [node("Figure", [["", [], []], [None, [node("Plain", captions[0]["c"][1])]], body])]

    return rewrite(rewrite(blocks, placed), _in_place)


def _in_place(element: Element) -> Sequence[Element] | None:
    return [node(LIFTED, [node("Para", element["c"][1])])] if _is_caption(element) else None


def _is_caption(element: Element) -> bool:
    return bool(element["t"] == "Link" and element["c"][2][0] == "judgebox:caption")
