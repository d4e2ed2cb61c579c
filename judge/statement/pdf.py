"""A booklet as a PDF. Its looks are in templates/booklet.typ."""

import json
import re
from dataclasses import asdict
from typing import Any

from judge.base.errors import InputError
from judge.statement.booklet import Booklet, Chapter, PageStyle
from judge.statement.fonts import check_chosen_fonts, check_han_fonts, han_fonts, missing_glyphs
from judge.statement.typesetter import TypesettingError, picture_as_svg, run_typst


def as_pdf(booklet: Booklet, style: PageStyle) -> bytes:
    chapters = [_chapter(chapter) for chapter in booklet.chapters]
    front = {"title": booklet.title, "cover": booklet.cover and asdict(booklet.cover)}
    front |= _language(booklet.language)
    data = {**front, "paper": style.paper, "fonts": list(style.fonts), "chapters": chapters}
    pictures = {
        f"{chapter.letter}-{name}": picture
        for chapter in booklet.chapters
        for name, picture in chapter.pictures.items()
    }
    try:
        typeset = run_typst("booklet.typ", data, pictures, ".pdf", style.font_folders)
    except TypesettingError as error:
        for chapter in booklet.chapters:  # Typst does not say which picture is broken.
            for name, picture in chapter.pictures.items():
                picture_as_svg(name, picture, chapter.title)
        raise InputError(f"{booklet.title} cannot be set: {error}") from None
    check_chosen_fonts(style.fonts, typeset.families)
    if not style.fonts:
        for part in (front, *chapters):
            check_han_fonts(json.dumps(part, ensure_ascii=False), part["language"], typeset.families)
    if typeset.missing:
        raise missing_glyphs(typeset.missing, booklet.language)
    return typeset.output


def _chapter(chapter: Chapter) -> dict[str, Any]:
    own = {"letter": chapter.letter, "heading": chapter.heading, "facts": chapter.facts}
    return {**own, "blocks": chapter.blocks, **_language(chapter.language)}


def _language(language: str) -> dict[str, Any]:
    code = re.match("[a-z]{2,3}(?![a-z])", language.lower())
    fonts = han_fonts(language)
    region = "TW" if fonts.serif[0].endswith("TC") else None
    return {"language": language, "lang": code[0] if code else "en", "region": region, "han": fonts._asdict()}
