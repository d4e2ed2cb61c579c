"""Markdown as LaTeX, the only source that the legacy ICPC format takes for a statement."""

import re

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath.index import dollarmath_plugin
from mdit_py_plugins.footnote.index import footnote_plugin

_LINE_CHARACTERS = 80
_ESCAPES = {
    **{char: "\\" + char for char in "#$%&_{}"},
    **{char: f"{{{char}}}" for char in "[]"},  # or they would be an option of \item or of a table's \\
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_AROUND = {
    "paragraph": ("", "\n\n"),
    "em": (r"\emph{", "}"),
    "strong": (r"\textbf{", "}"),
    "s": (r"\sout{", "}"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "ordered_list": ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
    "list_item": (r"\item ", ""),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "softbreak": ("\n", ""),
    "hardbreak": ("\\\\\n", ""),
    "hr": ("\\noindent\\hrulefill\n\n", ""),
    "table": ("\\begin{center}\n", "\\end{center}\n\n"),
    "thead": ("", "\\hline\n"),
}


def escaped(text: str) -> str:
    return re.sub("-(?=-)", "-{}", "".join(_ESCAPES.get(char, char) for char in text))


def as_latex(markdown: str, title: str) -> str:
    name = " ".join(title.split())
    return f"\\problemname{{{escaped(name)}}}\n%% plainproblemname: {name}\n\n{latex_body(markdown)}"


def latex_body(markdown: str) -> str:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, double_inline=True).use(footnote_plugin)
    root = SyntaxTreeNode(parser.parse(markdown))
    notes = {node.meta["id"]: node for node in root.walk() if node.type == "footnote"}
    return _render(root, notes).rstrip() + "\n"


def _render(node: SyntaxTreeNode, notes: dict[int, SyntaxTreeNode]) -> str:
    parts = [_render(child, notes) for child in node.children if child.type != "footnote_block"]
    inner = "".join(parts)
    match node.type:
        case "text":
            return escaped(node.content)
        case "code_inline":
            return rf"\texttt{{{escaped(node.content)}}}"
        case "fence" | "code_block":
            code = node.content.replace(r"\end{verbatim}", r"\end {verbatim}")
            return f"\\begin{{verbatim}}\n{code}\\end{{verbatim}}\n\n"
        case "math_inline":
            return f"${node.content}$"
        case "math_block" | "math_block_label" | "math_inline_double":
            return f"\\[{node.content.strip()}\\]\n"
        case "heading":
            return f"\\{'section' if node.tag in ('h1', 'h2') else 'subsection'}*{{{inner}}}\n\n"
        case "link":
            address = re.sub("[#%]", r"\\\g<0>", str(node.attrs["href"]))
            return rf"\href{{{address}}}{{{inner}}}"
        case "image":
            return rf"\includegraphics[width=0.6\textwidth]{{{node.attrs['src']}}}"
        case "footnote_ref" if node.meta["id"] in notes:
            return rf"\footnote{{{_render(notes[node.meta['id']], {}).strip()}}}"
        case "tr":
            return " & ".join(parts) + " \\\\\n"
        case "table":
            inner = f"\\begin{{tabular}}{{{_columns(node)}}}\n{inner}\\end{{tabular}}\n"
    opening, closing = _AROUND.get(node.type, ("", ""))
    return opening + inner + closing


def _columns(table: SyntaxTreeNode) -> str:
    """LaTeX breaks lines only in a column of a stated width, so the long ones share the page."""
    columns = list(zip(*(row.children for part in table.children for row in part.children), strict=True))
    lengths = [max(len(text.content) for cell in column for text in cell.children) for column in columns]
    if sum(lengths) > _LINE_CHARACTERS:
        weights = [min(max(length, 12), _LINE_CHARACTERS) for length in lengths]
        return "".join(rf"p{{{0.85 * weight / sum(weights):.2f}\textwidth}}" for weight in weights)
    return "".join(str(column[0].attrs.get("style", ":left")).partition(":")[2][0] for column in columns)
