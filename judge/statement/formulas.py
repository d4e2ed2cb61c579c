"""TeX formulas into MathML, from which both outputs are set.

A `Math` element becomes a `Formula`, whose `mathml` is a tree of `tag`, `attributes`, `text` and `children`.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from judge.base.errors import InputError
from judge.base.text import one_line, printable
from judge.statement.document import Element
from judge.statement.pandoc import PandocError, as_pandoc_json, run_pandoc
from judge.statement.reading.elements import TYPEWRITER, code, rewrite, walk

MathNode = dict[str, Any]

MAX_NESTING = 40
_SHOWN_CHARACTERS = 200
# Pandoc writes these styles with Unicode's mathematical alphabets, which lack accents and cannot be copied.
_STYLES = ("monospace", "sans-serif", "bold", "italic")
_ALPHABETS = re.compile("[\u210e\U0001d400-\U0001d7ff]")
_ATTRIBUTES = {
    *("mathvariant", "display", "displaystyle", "accent", "stretchy", "form", "minsize", "maxsize"),
    *("width", "linethickness", "notation", "columnalign"),
}
_BARS = {"∣": "|", "∥": "‖"}
# Browsers set a combining accent to the left of its letter.
_SPACING_ACCENTS = {"\u0302": "\u02c6", "\u0303": "\u02dc", "\u0307": "\u02d9", "\u0308": "\u00a8"}
_APPLICATION = "\N{FUNCTION APPLICATION}"


def with_mathml(blocks: Sequence[Element], name: str) -> tuple[list[Element], list[str]]:
    """With a notice for each formula that pandoc does not know. Those are shown as their source."""
    sources = list(dict.fromkeys(_source(each) for each in walk(list(blocks)) if each["t"] == "Math"))
    try:
        converted = dict(zip(sources, _converted(sources), strict=True))
    except PandocError as error:
        raise InputError(one_line(f"{name}: the formulas cannot be set: {error}")) from None

    def change(element: Element) -> list[Element] | None:
        if element["t"] != "Math":
            return None
        tree = converted[_source(element)]
        return [{"t": "Formula", "mathml": tree} if tree else code(" ".join(_source(element)[1].split()))]

    notices = [
        f"the formula ${' '.join(tex.split())[:_SHOWN_CHARACTERS]}$ cannot be set, so its source is printed"
        for (_, tex), tree in converted.items()
        if tree is None
    ]
    return rewrite(list(blocks), change), notices


def as_xml(node: MathNode) -> str:
    def built(node: MathNode) -> ElementTree.Element:
        element = ElementTree.Element(node["tag"], node["attributes"])
        element.text = node["text"]
        element.extend(map(built, node["children"]))
        if node["tag"] == "mover" and element[0].tag == "mi" and element[1].text in _SPACING_ACCENTS:
            element[1].text = _SPACING_ACCENTS[element[1].text]
        return element

    return ElementTree.tostring(built(node), "unicode", short_empty_elements=False)


def _source(element: Element) -> tuple[str, str]:
    kind, tex = element["c"]
    tex = tex.replace("{,}", r"\text{,}")  # Pandoc would put a blank after it, within a number.
    return kind["t"], unicodedata.normalize("NFC", printable(re.sub("[\ufffe\uffff]", "\ufffd", tex)))


def _converted(sources: Sequence[tuple[str, str]]) -> list[MathNode | None]:
    if not sources:
        return []
    blocks = [{"t": "Para", "c": [{"t": "Math", "c": [{"t": kind}, tex]}]} for kind, tex in sources]
    page = run_pandoc(as_pandoc_json(blocks), "--from=json", "--to=html", "--mathml", "--wrap=none").output
    found = [each.find("{*}math") for each in ElementTree.fromstring(b"<page>%b</page>" % page)]
    return [
        None if math is None or _is_too_deep(math) else _node(math, has_array=r"\begin{array}" in tex)
        for math, (_, tex) in zip(found, sources, strict=True)
    ]


def _is_too_deep(math: ElementTree.Element) -> bool:
    level = [math]
    for _ in range(MAX_NESTING):
        level = [child for each in level for child in each]
    return bool(level)


def _is_aligned(rows: Sequence[MathNode]) -> bool:
    """Pandoc writes `aligned` just as an array{rl}, whose columns must stay apart."""
    return any(
        [cell["attributes"].get("columnalign") for cell in row["children"][:2]] == ["right", "left"]
        for row in rows
    )


def _node(element: ElementTree.Element, *, has_array: bool) -> MathNode:
    tag = element.tag.rpartition("}")[2]
    if tag == "semantics":  # The formula, and then its source.
        return _node(element[0], has_array=has_array)
    text = element.text or ""
    attributes = {key: value for key, value in element.attrib.items() if key in _ATTRIBUTES}
    children = [_node(child, has_array=has_array) for child in element]
    style = attributes.get("mathvariant")
    if style == "monospace" or (tag == "mtext" and style in _STYLES):
        text = _ALPHABETS.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)
    if tag == "mtext":
        text = text.strip(" ")  # Pandoc adds a space element for the blanks at each end.
    if tag == "mtext" and style == "monospace":
        text = text.translate(TYPEWRITER)
    if "stretchy" in attributes:
        text = _BARS.get(text, text)  # Pandoc writes the relations, which do not grow.
    if text in _BARS.values() and attributes.get("stretchy") == "false":
        tag = "mi"  # Pandoc cannot tell which bar opens, and which closes.
    if tag == "mtable" and not has_array and _is_aligned(children):
        attributes["class"] = "aligned"
    if tag in ("mover", "munder") and children[1]["text"] in ("¯", "_"):
        attributes["class"] = "line"
    if tag == "mrow" and [child["text"] for child in children[1:]] == [_APPLICATION]:
        attributes["class"] = "function"
    return {"tag": tag, "attributes": attributes, "text": text, "children": children}
