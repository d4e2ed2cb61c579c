"""Which fonts set a language, and what to install when one is missing."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from judge.base.errors import InputError
from judge.base.text import one_line

_HAN = re.compile("[\u3400-\u9fff]")
_SHOWN_CHARACTERS = 5
_ADVICE = "Or choose a font with --font, and its folder with --font-folder"
# The families that come with macOS and Windows.
_SYSTEM_FAMILIES = {
    "SC": (("Songti SC", "SimSun"), ("PingFang SC", "Microsoft YaHei", "WenQuanYi Micro Hei")),
    "TC": (("Songti TC", "PMingLiU"), ("PingFang TC", "Microsoft JhengHei")),
    "JP": (("Hiragino Mincho ProN", "Yu Mincho"), ("Hiragino Sans", "Yu Gothic")),
    "KR": (("AppleMyungjo", "Batang"), ("Apple SD Gothic Neo", "Malgun Gothic")),
}


class HanFonts(NamedTuple):
    """Families in the order of choice. One character has different forms in China, Japan and Korea."""

    serif: list[str]
    sans: list[str]


def han_fonts(language: str) -> HanFonts:
    code, *variants = re.split("[-_]", language.lower())
    is_traditional = code == "zh" and {"tw", "hk", "mo", "hant"} & set(variants)
    region = "TC" if is_traditional else {"ja": "JP", "ko": "KR"}.get(code, "SC")
    serif, sans = (
        [f"Noto {style} CJK {region}", f"Noto {style} {region}", f"Source Han {style} {region}", *others]
        for style, others in zip(("Serif", "Sans"), _SYSTEM_FAMILIES[region], strict=True)
    )
    return HanFonts([*serif, *sans], [*sans, *serif])


def check_chosen_fonts(chosen: Sequence[str], installed: Collection[str]) -> None:
    for name in chosen:
        if not _is_among([name], installed):
            raise InputError(one_line(f"--font {name}: no such font is installed, or in a --font-folder"))


def check_han_fonts(text: str, language: str, installed: Collection[str]) -> None:
    """Typst would take any font that has the character, in another country's form."""
    families = han_fonts(language).serif
    if (found := _HAN.search(text)) and not _is_among(families, installed):
        raise _missing([found[0]], families[0], "fonts-noto-cjk")


def missing_glyphs(characters: Sequence[str], language: str) -> InputError:
    """Names the font for the first of them, and those others that it would serve too."""
    font = _font_for(characters[0], language)
    return _missing([each for each in characters if _font_for(each, language) == font], *font)


def _is_among(families: Iterable[str], installed: Collection[str]) -> bool:
    return not {name.lower() for name in installed}.isdisjoint(name.lower() for name in families)


def _font_for(character: str, language: str) -> tuple[str, str]:
    """A family, and its package in Debian and Ubuntu. Both are empty for what no common font has."""
    code, category = ord(character), unicodedata.category(character)
    if category in ("Co", "Cn"):
        return "", ""
    if code >= 0x20000:
        return "HanaMinB", "fonts-hanazono"
    if category in ("So", "Sk") and (code >= 0x1F000 or unicodedata.east_asian_width(character) == "W"):
        return "Noto Color Emoji", "fonts-noto-color-emoji"
    if unicodedata.east_asian_width(character) in "WFH":
        return han_fonts(language).serif[0], "fonts-noto-cjk"
    script = unicodedata.name(character, "").partition(" ")[0].title() if category[0] in "LM" else "Symbols"
    is_common = script in ("Latin", "Greek", "Cyrillic", "Combining")
    return "Noto Sans" if is_common else f"Noto Sans {script}", "fonts-noto-core"


def _missing(characters: Sequence[str], family: str, package: str) -> InputError:
    shown = ", ".join(f"{each} (U+{ord(each):04X})" for each in characters[:_SHOWN_CHARACTERS])
    more = " and more" if characters[_SHOWN_CHARACTERS:] else ""
    remedy = f"install the font {family} (apt install {package})" if family else "it is no standard character"
    return InputError(one_line(f"a font is missing for {shown}{more}: {remedy}. {_ADVICE}"))
