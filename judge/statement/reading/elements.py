"""Making, walking and rewriting pandoc's tree."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from judge.statement.document import Element
from judge.statement.pandoc import PandocError, run_pandoc

MAX_PARSING_SECONDS = 2
"""A statement takes a twentieth of a second. Macros that multiply, or deep braces, would take for ever."""
MAX_NESTING = 50
MAX_ELEMENTS = 100_000
LIFTED = "Lifted"
"""An element of our own: blocks that stand within a paragraph, until cleaning splits it there."""
TYPEWRITER = str.maketrans({"‘": "`", "’": "'", "“": '"', "”": '"', "–": "--", "—": "---", "\xa0": " "})
"""Pandoc makes dashes and quotation marks even in \\texttt, where LaTeX prints what is typed."""

Rule = Callable[[Element], Sequence[Element] | None]


class OwnName(str):
    """The empty id of a Div that we made. A statement cannot forge it, as it can a class."""


def parse(text: str, dialect: str) -> list[Element]:
    arguments = f"--from={dialect}", "--to=json", "--preserve-tabs"
    output = run_pandoc(text.encode(), *arguments, cpu_seconds=MAX_PARSING_SECONDS).output
    too_deep = PandocError(f"its parts are nested more than {MAX_NESTING} deep")
    if output.count(b'{"t":') > MAX_ELEMENTS:
        raise PandocError(f"it has more than {MAX_ELEMENTS} words, spaces and other parts")
    try:
        blocks: list[Element] = json.loads(output)["blocks"]
    except RecursionError:
        raise too_deep from None
    level = blocks
    for _ in range(MAX_NESTING):
        level = [child for each in level for child in children(each.get("c"))]
    if level:
        raise too_deep
    return blocks


def children(content: Any) -> Iterator[Element]:
    if isinstance(content, list):
        for each in content:
            yield from children(each)
    elif isinstance(content, dict) and "t" in content:
        yield content


def walk(content: Any) -> Iterator[Element]:
    """Every element, in the order of the text."""
    for element in children(content):
        yield element
        yield from walk(element.get("c"))


def rewrite(content: list[Any], rule: Rule) -> list[Any]:
    """Puts what the rule returns in the place of each element, inner ones first. None keeps it."""
    result: list[Any] = []
    for each in content:
        if isinstance(each, list):
            result.append(rewrite(each, rule))
        elif isinstance(each, dict) and "t" in each:
            inner = each.get("c")
            element = {**each, "c": rewrite(inner, rule)} if isinstance(inner, list) else each
            replacement = rule(element)
            result += [element] if replacement is None else replacement
        else:
            result.append(each)
    return result


def text_of(content: Any) -> str:
    def own_text(element: Element) -> str:
        if element["t"] in ("Code", "CodeBlock", "Math"):
            return str(element["c"][1])
        return element["c"] if element["t"] == "Str" else " " * is_space(element)

    return "".join(map(own_text, walk(content))).strip()


def is_space(element: Element) -> bool:
    return element["t"] in ("Space", "SoftBreak", "LineBreak")


def node(kind: str, content: Any) -> Element:
    return {"t": kind, "c": content}


def code(text: str) -> Element:
    return node("Code", [["", [], []], text])


def code_block(text: str) -> Element:
    return node("CodeBlock", [["", [], []], text])


def div(kind: str, blocks: Sequence[Element], **attributes: str) -> Element:
    return node("Div", [[OwnName(), [kind], [*map(list, attributes.items())]], list(blocks)])


def gap(name: str) -> Element:
    """Shows on the page where something was left out."""
    return code(f"[{name}]")
