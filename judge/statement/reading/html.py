"""The HTML within Markdown. A tag may open in one block and close in another, so all is read anew."""

import re
from collections.abc import Sequence
from itertools import count

from judge.statement.document import Element
from judge.statement.pandoc import as_pandoc_json, run_pandoc
from judge.statement.reading.elements import (
    LIFTED,
    MAX_PARSING_SECONDS,
    gap,
    node,
    parse,
    rewrite,
    text_of,
    walk,
)
from judge.statement.reading.files import StatementFiles, quoted

_TEXT_TAGS = (
    "a|abbr|article|b|big|blockquote|br|caption|center|cite|code|col|colgroup|dd|del|details|div|dl|dt|em"
    "|figcaption|figure|font|h[1-6]|hr|i|img|ins|kbd|li|mark|nobr|ol|p|pre|q|s|samp|section|small|span|strike"
    "|strong|sub|summary|sup|table|tbody|td|tfoot|th|thead|tr|tt|u|ul|var|wbr"
)
_ACTIVE_TAGS = "script|style|iframe|object|embed|svg|video|audio|canvas|form|link|meta|base|template"
# An attribute needs a value, since `a<b and c>d` is no tag.
_ATTRIBUTES = r"""(?:\s++(?:[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++)|nowrap|open|hidden))*+"""
_MARKUP = re.compile(
    rf"(?is)(?P<comment><!--.*?(?:-->|\Z))|<(?P<end>/?)(?P<active>{_ACTIVE_TAGS})(?:\s[^<>]*)?>"
    rf"|</?(?P<tag>{_TEXT_TAGS}){_ATTRIBUTES}\s*/?>|<"
)
_EMPTY_TAGS = ("embed", "link", "meta", "base")
_HELD = "judgebox-held"


def with_html_read(blocks: list[Element], files: StatementFiles) -> list[Element]:
    raw = [each["c"][1] for each in walk(blocks) if each["t"] in ("RawInline", "RawBlock")]
    if not raw:
        return blocks
    # In `the line <a> <b>`, these are no tags.
    unclosed = {*"abiqsu"} - {*re.findall(r"</(\w+)", "".join(raw).lower())}
    held: dict[str, Element] = {}
    notes: dict[str, Element] = {}
    ending: list[Element] = []
    numbers = count()

    def markup(found: re.Match[str]) -> str:
        if found["comment"]:
            if not found[0].endswith("-->"):
                raise files.error("a comment that starts with `<!--` does not end")
            return ""
        if name := (found["active"] or "").lower():
            files.notice(f"the HTML element `{name}` is left out")
            if found["end"]:
                return "</script>"
            mark = "" if name in ("script", "style", "link", "meta", "base") else hold(gap(name))
            return mark if name in _EMPTY_TAGS or found[0].endswith("/>") else f"{mark}<script>"
        if (found["tag"] or "").lower() == "center":
            return "</div>" if found[0].startswith("</") else '<div class="center">'
        if found[0].strip("<>").lower() in unclosed:
            return f"&lt;{found[0][1:]}"
        return found[0] if found["tag"] else "&lt;"

    def hold(element: Element) -> str:
        held[key := f"{_HELD}-{next(numbers)}"] = element
        return f'<img src="{key}">'

    def outward(element: Element) -> Sequence[Element] | None:
        """What would not come back as it went is held aside."""
        kind, content = element["t"], element.get("c", [])
        if kind in ("RawInline", "RawBlock"):
            return [node(kind, ["html", _MARKUP.sub(markup, content[1])])]
        if kind == "Note":
            # Its text is read at the page's end, and then put back.
            notes[key := f"{_HELD}-note-{len(notes)}"] = note = node("Note", [])
            ending.append(node("Div", [[key, [], []], content]))
            return [node("RawInline", ["html", hold(note)])]
        if kind in ("Math", "Code", "Image") or (kind == "Str" and "$" in content):
            return [node("RawInline", ["html", hold(element)])]
        if kind == "CodeBlock":
            return [node("Para", [node("RawInline", ["html", hold(node(LIFTED, [element]))])])]
        return None

    def inward(element: Element) -> Sequence[Element] | None:
        match element:
            case {"t": "Image", "c": [_, _, [key, _]]} if key in held:
                return [held.pop(key)]
            case {
                "t": "Table",
                "c": [attributes, caption, columns, *parts],
            }:  # Equal widths are only a guess.
                free = [[alignment, {"t": "ColWidthDefault"}] for alignment, _ in columns]
                return [node("Table", [attributes, caption, free, *parts])]
            case {"t": "Div", "c": [[key, _, _], text]} if key in notes:
                notes.pop(key)["c"] = text
                return []
            case {"t": "Para", "c": [only]} if only["t"] == LIFTED:
                return list(only["c"])
        return None

    whole = as_pandoc_json([*rewrite(blocks, outward), *ending])
    page = run_pandoc(
        whole, "--from=json", "--to=html", "--wrap=preserve", cpu_seconds=MAX_PARSING_SECONDS
    ).output
    if page.count(b"<script>") > page.count(b"</script>"):
        raise files.error("an HTML element such as `script` or `svg` does not end")
    blocks = rewrite(parse(page.decode(), "html+tex_math_dollars-auto_identifiers"), inward)
    for element in held.values():
        files.notice(f"{quoted(text_of(element))} is left out: the HTML around it can hold only plain text")
    return blocks
