"""What every dialect's tree goes through: only what a `ParsedStatement` allows comes out."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from judge.statement.document import CENTRED, Element
from judge.statement.reading.elements import (
    LIFTED,
    OwnName,
    div,
    gap,
    is_space,
    node,
    rewrite,
    text_of,
    walk,
)
from judge.statement.reading.files import COLOUR_NOTICE, StatementFiles, UnusableFileError, quoted
from judge.statement.reading.formulas import COLOUR, DEFINITION, RULE, plain_formula
from judge.statement.reading.pictures import Pictures

_POINTS = {"": 0.75, "px": 0.75, "pt": 1, "bp": 1, "mm": 2.835, "cm": 28.35, "in": 72, "em": 11, "ex": 5}
_MAX_POINTS = 600


class Cleaner:
    def __init__(self, files: StatementFiles, pictures: Pictures, picture_folders: Sequence[str]) -> None:
        self._files, self._pictures, self._folders = files, pictures, picture_folders

    def clean(self, blocks: list[Element]) -> list[Element]:
        blocks = rewrite(blocks, self._cleaned)
        if any(element["t"] == LIFTED for element in walk(blocks)):
            raise self._files.error("a sample or a listing stands in a heading or a list's label")
        top = min((each["c"][0] for each in walk(blocks) if each["t"] == "Header"), default=2)
        for each in walk(blocks):
            if each["t"] == "Header":
                each["c"][0] = min(each["c"][0] - top + 2, 6)
        return blocks

    def _cleaned(self, element: Element) -> Sequence[Element] | None:
        content = element.get("c", [])
        match element["t"]:
            case "Para" | "Plain":
                return _split(element)
            case "Div" | "Span" if _is_hidden(dict(content[0][2])):
                return []
            case "Div":
                return _known_div(element)
            case "Span":
                if re.search(r"(?<![\w-])color", dict(content[0][2]).get("style", "")):
                    self._files.notice(COLOUR_NOTICE)
                return list(content[1])
            case "Cite":
                return list(content[1])
            case "Link":
                return self._link(content[1], content[2][0])
            case "Image":
                return [self._image(dict(content[0][2]), content[1], content[2][0])]
            case "Math":
                return self._formula(*content)
            case "RawInline" | "RawBlock":
                self._files.notice(f"{quoted(content[1])} is left out")
                return []
            case "Header" if not content[2]:
                return []
            case "Header" | "Code" | "CodeBlock" | "Figure" | "Table":
                return [node(element["t"], _without_attributes(content))]
        return None

    def _formula(self, kind: Element, source: str) -> list[Element]:
        formula = plain_formula(source)
        if DEFINITION.search(formula):
            raise self._files.error(f"the formula {quoted(source)} may not define a command")
        if COLOUR.search(source):
            self._files.notice(COLOUR_NOTICE)
        if RULE.search(source):
            self._files.notice(f"the formula {quoted(source)} is set without the lines of its array")
        return [node("Math", [kind, formula])] if formula.strip() else []

    def _link(self, text: list[Element], target: str) -> list[Element]:
        if re.fullmatch(r"(?i)(https?://|mailto:)\S+", target):
            return [node("Link", [["", [], []], text, [target, ""]])]
        if target and not target.startswith("#"):
            self._files.notice(f"the link to {quoted(target)} is set as plain text")
        return text

    def _image(self, attributes: dict[str, str], description: list[Element], target: str) -> Element:
        try:
            name = self._pictures.add(target, self._folders)
        except UnusableFileError as error:
            self._files.notice(f"the picture {quoted(target)} is left out: it {error}")
            return gap(text_of(description) or quoted(target).strip("`"))
        units = _POINTS | {"natural": self._pictures.natural_width(name)}
        stated = ((key, _size(key, attributes.get(key, ""), units)) for key in ("width", "height"))
        sizes = [[key, size] for key, size in stated if size]
        words = [node("Str", text)] if (text := text_of(description)) else []
        return node("Image", [["", [], sizes[:1]], words, [name, ""]])


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    return "hidden" in attributes or bool(re.search(r"display:\s*none", attributes.get("style", "")))


def _size(key: str, stated: str, units: Mapping[str, float | None]) -> str | None:
    found = re.fullmatch(r"\s*([0-9]{1,6}\.?[0-9]{0,20}|\.[0-9]{1,20})\s*([a-z]*|%)\s*", stated)
    if not found or not (number := float(found[1])):
        return None
    if found[2] == "%":
        return f"{min(number, 100):.1f}%" if key == "width" else None
    points = units.get(found[2])
    return f"{min(number * points, _MAX_POINTS):.1f}pt" if points else None


def _without_attributes(content: Any) -> Any:
    """A table's rows and cells have attributes too, though they are no elements."""
    match content:
        case [str(), list(), list()]:
            return ["", [], []]
        case list():
            return [*map(_without_attributes, content)]
    return content


def _known_div(element: Element) -> Sequence[Element] | None:
    (name, classes, attributes), blocks = element["c"]
    if isinstance(name, OwnName):
        return None
    stated = dict(attributes)
    is_centred = stated.get("align") == "center" or re.search(
        r"text-align:\s*center", stated.get("style", "")
    )
    return [div(CENTRED, blocks)] if blocks and (CENTRED in classes or is_centred) else list(blocks)


def _split(paragraph: Element) -> list[Element]:
    """At the blocks that stand in it. Spaces at the ends go, and so does a paragraph with nothing else."""
    items: list[Element] = []
    for inline in paragraph["c"]:
        lifted = [each for each in walk(inline) if each["t"] == LIFTED]
        items += [*rewrite([inline], _drop_lifted), *lifted] if lifted else [inline]
    blocks: list[Element] = []
    for is_lifted, run in groupby(items, lambda item: item["t"] == LIFTED):
        parts = list(run)
        if is_lifted:
            blocks += [block for part in parts for block in part["c"]]
        elif seen := [index for index, part in enumerate(parts) if not is_space(part)]:
            blocks.append(node(paragraph["t"], parts[seen[0] : seen[-1] + 1]))
    return blocks


def _drop_lifted(element: Element) -> list[Element] | None:
    return [] if element["t"] == LIFTED else None
