"""LaTeX's optional arguments, which pandoc would drop or misread, in forms that it keeps."""

import re

_OPTION = r"\[((?:[^][{}]|\{[^{}]*\}){0,300}+)\]"
_COUNTERS = {"alph": "a", "Alph": "A", "roman": "i", "Roman": "I", "arabic": "1"}
# Pandoc takes whatever groups follow such a command for its arguments. \/ prints nothing, and ends them.
_BEFORE_GROUP = re.compile(
    r"\\(?:(?:[hv]space\*?|h?phantom|label|color|[cC]?ref)\{[^{}]*\}|q?quad|hfill|(?:page|line)break(?!\[))"
    r"(?=\s*[{\[])"
)


def with_plain_options(source: str) -> str:
    source = re.sub(rf"\\item\s*{_OPTION}", _item, source)
    source = re.sub(rf"(\\begin\{{enumerate\}})\s*{_OPTION}", _numbering, source)
    source = re.sub(rf"(\\includegraphics)\*?\s*{_OPTION}", _scale, source)
    source = re.sub(r"(\\begin\{minipage\})(?:\s*\[[^][]*\]){1,3}", r"\1", source)
    return _BEFORE_GROUP.sub(r"\g<0>\\/", source)


def _item(found: re.Match[str]) -> str:
    is_bullet = re.fullmatch(r"(?:[-$*\s]|\\(?:\w*bullet|[lL]arge|ding\{\w+\}))*", found[1])
    return r"\item{}" if is_bullet else rf"\item\href{{judgebox:item}}{{{found[1]}}} "


def _numbering(found: re.Match[str]) -> str:
    """enumitem's label=(\\alph*) is (a)."""
    label = re.search(rf"(\(?)\\({'|'.join(_COUNTERS)})\*([.)]?)", found[2])
    return f"{found[1]}[{label[1]}{_COUNTERS[label[2]]}{label[3] or '.'}]" if label else found[0]


def _scale(found: re.Match[str]) -> str:
    """As a width in a unit of our own, the picture's natural width."""
    scale = re.fullmatch(r"\s*scale\s*=\s*([0-9.]+)\s*", found[2])
    return f"{found[1]}[width={scale[1]}natural]" if scale else found[0]
