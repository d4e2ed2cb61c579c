"""LaTeX's optional arguments and the starts of its lists, in forms that pandoc does not drop or misread."""

import re
from collections.abc import Iterator

_OPTION = r"\[((?:[^][{}]|\{[^{}]*\}){0,300}+)\]"
_GROUP = r"(?:[^{}]|\{[^{}]*\}){0,300}+"
_COUNTERS = {"alph": "a", "Alph": "A", "roman": "i", "Roman": "I", "arabic": "1"}
# Pandoc takes whatever groups follow such a command for its arguments. \/ prints nothing, and ends them.
_BEFORE_GROUP = re.compile(
    r"\\(?:(?:[hv]space\*?|h?phantom|label|color|[cC]?ref)\{[^{}]*\}|q?quad|hfill|(?:page|line)break(?!\[))"
    r"(?=\s*[{\[])"
)
# Pandoc would take the [1, n] that starts a row or a paragraph for an option, and drop it.
_BEFORE_BRACKET = re.compile(r"\\(?:\\|par)(?=\s*\[(?![-+\s0-9.]*(?:[a-z]{2}|\\\w+)\s*\]))")
_LIST_START = re.compile(
    rf"\\begin\s*\{{(?:(?:itemize|enumerate|description|compactitem|compactenum)\}}(?:\s*{_OPTION})?"
    rf"|list\}}(?:\s*\{{{_GROUP}\}}){{2}})(?:\s*\\setcounter\{{enum\w+\}}\{{[0-9]+\}})?"
)


def with_plain_options(source: str) -> str:
    source = re.sub(rf"\\item\s*{_OPTION}", _item, source)
    source = re.sub(rf"(\\begin\{{enumerate\}})\s*{_OPTION}", _numbering, source)
    # Pandoc drops all that precedes the first item, so that gets an item, which latex.py takes out again.
    source = _LIST_START.sub(r"\g<0>\\item\\href{judgebox:start}{}", source)
    source = re.sub(rf"(\\includegraphics)\*?\s*{_OPTION}", _scale, source)
    source = re.sub(r"(\\begin\{minipage\})(?:\s*\[[^][]*\]){1,3}", r"\1", source)
    return _BEFORE_GROUP.sub(r"\g<0>\\/", _BEFORE_BRACKET.sub(r"\g<0>{}", source))


def lost_options(source: str) -> Iterator[str]:
    """Those that would print words in LaTeX, and do not here."""
    for option in re.findall(rf"\\begin\{{(?:enumerate|itemize)\}}\s*{_OPTION}", source):
        label = re.search(r"label\s*=([^,]*)", option) or re.fullmatch(r"([^=]* [^=]*)", option)
        if label and re.search(r"(?<![\\\w])[^\W\d]{2}", label[1]):
            yield label[1]
    for columns in re.findall(rf"\\begin\{{tabular\}}\s*\{{({_GROUP})\}}", source):
        yield from re.findall(r"[@!]\{\s*[^\\{}\s][^{}]*\}", columns)


def _item(found: re.Match[str]) -> str:
    is_bullet = re.fullmatch(r"(?:[-$*\s]|\\(?:\w*bullet|[lL]arge|ding\{\w+\}))*", found[1])
    return r"\item{}" if is_bullet else rf"\item\href{{judgebox:item}}{{{found[1]}}} "


def _numbering(found: re.Match[str]) -> str:
    """enumitem's label=(\\alph*) is (a)."""
    label = re.search(rf"(\(?)\\({'|'.join(_COUNTERS)})\*([.)]?)", found[2])
    start = re.search(r"start\s*=\s*([0-9]{1,6})", found[2])
    begin = f"{found[1]}[{label[1]}{_COUNTERS[label[2]]}{label[3] or '.'}]" if label else found[0]
    return rf"{begin}\setcounter{{enumi}}{{{int(start[1]) - 1}}}" if start else begin


def _scale(found: re.Match[str]) -> str:
    """As a width in a unit of our own, the picture's natural width."""
    scale = re.fullmatch(r"\s*scale\s*=\s*([0-9.]+)\s*", found[2])
    return f"{found[1]}[width={scale[1]}natural]" if scale else found[0]
