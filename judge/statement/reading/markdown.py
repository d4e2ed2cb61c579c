"""Markdown as the ICPC format defines it: CommonMark with formulas, tables and footnotes."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import dollarmath_plugin
from mdit_py_plugins.footnote.index import footnote_plugin

from judge.statement.document import Element
from judge.statement.reading.elements import LIFTED, node, parse, rewrite, text_of
from judge.statement.reading.files import StatementFiles, quoted
from judge.statement.reading.html import with_html_read
from judge.statement.reading.samples import SampleQueue

_DIALECT = "commonmark+pipe_tables+footnotes+tex_math_dollars+tex_math_gfm+strikeout"
_SAMPLE_MARK = re.compile(r"(\{\{(?:nextsample|remainingsamples)\}\})")
# Code, escapes and formulas, which are matched only to be passed over.
_LITERAL = r"(?s)(?<!`)(`++).*?(?:\1|\Z)|\\.|\$\$.*?\$\$|\$[^$\n]+\$"
_TILDES = re.compile(rf"{_LITERAL}|~~+|~(?P<formula>[^~`\n]+)~")
_BOLD = re.compile(rf"{_LITERAL}|\*{{3,}}|\*\*(?P<bold>[^*\s][^*\n]*+)(?<!\s)\*\*")
_WIDE_EDGE = re.compile("^[（《“「【]|[。，：；！？）》”」】]$")
# Markup that CommonMark does not take as such, with the advice for it.
_SLIPS = {
    r"\$[^$]{0,80}\\[a-z]{2,20}[^$]{0,80}\$|\\[a-z]{2,20}.{0,30}|\$\$.{0,30}": (
        "a formula stands between dollars, with no space just inside them"
    ),
    r"\*\*[^*\s][^*]{0,80}(?<!\s)\*\*": "bold text with punctuation at its edge needs a space there",
}


def read_markdown(files: StatementFiles, samples: SampleQueue, title: str, *, is_dmoj: bool) -> list[Element]:
    source = files.source(files.statement)
    if is_dmoj:
        source = _TILDES.sub(_dollars, source)
    source = _BOLD.sub(_wide_bold, source)
    parser = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table")
    parser.use(dollarmath_plugin, allow_blank_lines=False).use(footnote_plugin, move_to_end=False)
    lines, outline = source.split("\n"), parser.disable("inline").parse(source)
    _check_tables(lines, outline, files)
    _notice_unused_definitions(outline, files)
    blocks = parse(_with_formulas_joined(lines, outline), _DIALECT)
    blocks = _with_own_samples(with_html_read(blocks, files), samples)

    def at_marks(element: Element) -> Sequence[Element] | None:
        if element["t"] != "Str" or "{{" not in element["c"]:
            return None
        takers = {"{{nextsample}}": samples.next, "{{remainingsamples}}": samples.remaining}
        parts = filter(None, _SAMPLE_MARK.split(element["c"]))
        return [node(LIFTED, takers[part]()) if part in takers else node("Str", part) for part in parts]

    blocks = rewrite(blocks, at_marks)
    _notice_slips(blocks, files)
    repeats_title = blocks and blocks[0]["t"] == "Header" and text_of(blocks[0]).lower() == title.lower()
    return blocks[1:] if repeats_title else blocks


def _dollars(found: re.Match[str]) -> str:
    return f"${found['formula'].strip()}$" if found["formula"] else found[0]


def _wide_bold(found: re.Match[str]) -> str:
    """CommonMark wants a space beside stars that touch punctuation, and Chinese has none."""
    return f"<b>{found['bold']}</b>" if _WIDE_EDGE.search(found["bold"] or "") else found[0]


def _with_formulas_joined(lines: list[str], outline: Sequence[Token]) -> str:
    """Or a line of a formula that starts with a minus would start a list."""
    for token in reversed(outline):
        if token.type == "math_block" and token.map:
            start, end = token.map
            is_quoted = lines[start].lstrip().startswith(">")
            rest = (line.lstrip(" ").removeprefix(">" * is_quoted) for line in lines[start + 1 : end])
            lines[start:end] = [" ".join([lines[start], *rest])]
    return "\n".join(lines)


def _check_tables(lines: Sequence[str], outline: Sequence[Token], files: StatementFiles) -> None:
    """Markdown drops the cells that a row has too many, as when a formula holds a bar."""
    width = 0
    for token in outline:
        if token.type == "table_open":
            width = 0
        elif token.type == "th_open":
            width += 1
        elif token.type == "tr_open" and width and token.map:
            row = lines[token.map[0]].lstrip("> \t").removeprefix("|")
            if "".join(re.split(r"(?<!\\)\|", row)[width:]).strip():
                advice = r"write a bar within a cell as \|"
                raise files.error(f"line {token.map[0] + 1} has more cells than its table; {advice}")


def _notice_unused_definitions(outline: Sequence[Token], files: StatementFiles) -> None:
    """Of footnotes and links. `[Hint]: sort` is one too, though its writer may not know that."""
    prose = " ".join(re.sub("`[^`]*`", "", token.content) for token in outline if token.type == "inline")
    awaited = {label.lower() for label in re.findall(r"\[([^][]+)\]", " ".join(prose.split()))}
    for token in outline:
        is_footnote = token.type == "footnote_reference_open"
        # A link to nowhere is the usual way to write a comment.
        if is_footnote or (token.type == "definition" and token.meta["url"] not in ("#", "")):
            label = "^" * is_footnote + token.meta["label"]
            if label.lower() not in awaited:
                files.notice(f"what follows {quoted(f'[{label}]:')} is left out: nothing refers to it")
            awaited.discard(label.lower())


def _with_own_samples(blocks: list[Element], samples: SampleQueue) -> list[Element]:
    """Hydro's statements hold them, as code that is labelled input1 and output1."""

    def label(block: Element) -> str:
        return " ".join(block["c"][0][1]).rstrip("0123456789") if block["t"] == "CodeBlock" else ""

    result: list[Element] = []
    for block in blocks:
        if result and (label(result[-1]), label(block)) == ("input", "output"):
            result[-1:] = samples.own(result[-1]["c"][1], block["c"][1])
        else:
            result.append(block)
    return result


def _notice_slips(blocks: list[Element], files: StatementFiles) -> None:
    def text_without(*kinds: str) -> str:
        return text_of(
            rewrite(blocks, lambda each: [] if each["t"] in ("Code", "CodeBlock", *kinds) else None)
        )

    for name in re.findall(r"\{\{[a-zA-Z_][\w.]+\}\}", text_without()):
        files.notice(f"{quoted(name)} is no constant of the problem")
    prose = text_without("Math")
    for pattern, advice in _SLIPS.items():
        if slip := re.search(pattern, prose):
            files.notice(f"{quoted(slip[0])} is set as text: {advice}")
