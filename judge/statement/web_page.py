"""A booklet as one HTML file. Its looks are in templates/."""

import base64
import mimetypes
import re
from functools import cache

import jinja2
from markupsafe import Markup

from judge.base.errors import InputError
from judge.statement.booklet import Booklet, Chapter, PageStyle
from judge.statement.document import ILLUSTRATION, Element
from judge.statement.fonts import han_fonts
from judge.statement.formulas import as_xml
from judge.statement.pandoc import PandocError, as_pandoc_json, run_pandoc
from judge.statement.reading.elements import div, node, rewrite, walk
from judge.statement.typesetter import TEMPLATES, picture_as_svg

# A browser would end a line between a formula and its comma.
_FORMULA = re.compile(r'(?s)[(（]?<math display="inline">.*?</math>[,.;:)，。；：、）]*')


def as_web_page(booklet: Booklet, style: PageStyle) -> bytes:
    bodies = [body_of(chapter) for chapter in booklet.chapters]
    page = _templates().get_template("booklet.html")
    return page.render(booklet=booklet, style=style, bodies=bodies).encode()


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"families": _families, "han_fonts": han_fonts, "language_tag": _language_tag}
    return templates


def body_of(chapter: Chapter) -> Markup:
    """Without its heading and facts. It holds its pictures, and needs templates/statement.css."""
    sample = _templates().get_template("sample.html")

    @cache
    def address(name: str) -> str:
        picture = chapter.pictures[name]
        if name.endswith(".pdf"):
            kind, content = "image/svg+xml", picture_as_svg(name, picture, chapter.title)
        else:
            kind, content = mimetypes.types_map.get(name[name.rindex(".") :], "image/webp"), picture.read()
        return f"data:{kind};base64,{base64.b64encode(content).decode()}"

    def change(element: Element) -> list[Element] | None:
        match element:
            case {"t": "Formula", "mathml": tree}:
                return [node("RawInline", ["html", as_xml(tree)])]
            case {"t": "Sample" | "Dialogue"}:
                return [node("RawBlock", ["html", sample.render(sample=element)])]
            case {"t": "Image", "c": [attributes, description, [name, _]]}:
                return [node("Image", [attributes, description, [address(name), ""]])]
            case {"t": "Div", "c": [[name, classes, _], [picture, *caption]]} if ILLUSTRATION in classes:
                sizes = [pair for each in walk(picture) if each["t"] == "Image" for pair in each["c"][0][2]]
                width = f"width: {dict(sizes).get('width', '40%')}"
                return [node("Div", [[name, classes, [["style", width]]], [picture, *caption]])]
            case {"t": "Table"}:
                return [div("scrolling", [element])]
        return None

    tree = as_pandoc_json(rewrite(list(chapter.blocks), change))
    try:
        page = run_pandoc(tree, "--from=json", "--to=html", "--wrap=none", f"--id-prefix={chapter.letter}-")
    except PandocError as error:
        raise InputError(f"{chapter.title} cannot be set: {error}") from None
    return Markup(_FORMULA.sub(r'<span class="unbroken">\g<0></span>', page.output.decode()))


def _families(names: list[str]) -> Markup:
    """As CSS strings, each followed by a comma."""
    escaped = (re.sub(r"[^\w ]", lambda mark: f"\\{ord(mark[0]):06x}", name) for name in names)
    return Markup("".join(f'"{name}", ' for name in escaped))


def _language_tag(language: str) -> str:
    return language.replace("_", "-")
