"""Names and statements, which Polygon keeps under the English names of their languages."""

import re
from pathlib import Path

from judge.base.blob import Blob
from judge.formats.language_codes import LANGUAGE_CODES
from judge.formats.polygon.document import XmlNode
from judge.formats.tree import Tree

# The files of statement-sections/ that contestants read, in order.
_SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")


def _code(node: XmlNode) -> str:
    name = node.get("language").lower()
    if not re.fullmatch("[a-z][a-z-]{1,30}", name):
        raise node.error(f"`{name[:40]}` is not the name of a language")
    return LANGUAGE_CODES.get(name, name)


def read_titles(root: XmlNode) -> dict[str, str]:
    return {_code(name): name.get("value") for name in root.all("names/name") if name.get("value")}


def statement_files(root: XmlNode) -> dict[str, Path]:
    """For each language, the LaTeX or else the PDF. Packages often come without some that they list."""
    found: dict[str, Path] = {}
    for suffix in (".tex", ".pdf"):
        for statement in root.all("statements/statement"):
            path = root.tree.find(statement.get("path"))
            if path and path.suffix == suffix and path.is_file():
                found.setdefault(_code(statement), path)
    return found


def tutorial_files(root: XmlNode) -> dict[str, Blob]:
    """By their names in a native package's solution/. One in LaTeX comes with its section's pictures."""
    tree, found = root.tree, {}
    for tutorial in root.all("tutorials/tutorial"):
        name, path = f"solution.{_code(tutorial)}", tree.find(tutorial.get("path"))
        if path and path.suffix == ".pdf" and path.is_file():
            found[f"{name}.pdf"] = Blob(path)
        sections = dict(tree.walk(f"statement-sections/{tutorial.get('language')}"))
        if "tutorial.tex" in sections:
            text = _section(tree, sections["tutorial.tex"])
            found[f"{name}.tex"] = Blob(f"{text}\n".encode())
            pictures = (each for each in sections if not each.endswith(".tex") and each in text)
            found |= {each: Blob(sections[each]) for each in pictures}
    return found


def shown_examples(tree: Tree, statement: Path) -> list[tuple[Path, Path]]:
    """The inputs and outputs that it prints. The setter may have put them in the place of the samples'."""
    entries = tree.entries(statement.parent)
    names = [name for name in entries if re.fullmatch(r"example\.[0-9]+", name) and f"{name}.a" in entries]
    return [(tree.file(statement.parent / name), tree.file(statement.parent / f"{name}.a")) for name in names]


def as_plain_latex(tree: Tree, statement: Path, title: str) -> str | None:
    """The statement from its sections, if the package has them. problem.tex itself needs olymp.sty."""
    from judge.formats.writing.latex import escaped
    from judge.formats.writing.phrases import phrases_in

    language = statement.parent.name
    paths = {name: tree.find(f"statement-sections/{language}/{name}.tex") for name in _SECTIONS}
    if paths["legend"] is None:
        return None
    phrases, parts = (
        phrases_in(LANGUAGE_CODES.get(language, language)),
        [f"\\problemname{{{escaped(title)}}}"],
    )
    for name, path in paths.items():
        if path and (text := _section(tree, path)):
            heading = "" if name == "legend" else f"\\section*{{{phrases[f'section_{name}']}}}\n"
            # The notes explain the samples, so they follow them.
            parts += ["\\remainingsamples"] * (name == "notes") + [heading + text]
    return "\n\n".join(parts) + "\n"


def _section(tree: Tree, path: Path) -> str:
    return re.sub(r"(?<!\\)\\t\{", r"\\texttt{", tree.text(path).strip().replace("\r\n", "\n"))
