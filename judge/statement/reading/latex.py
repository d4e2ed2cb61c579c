"""The LaTeX of ICPC, Polygon and CMS statements. Pandoc parses it, and hands back what it does not know."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from judge.formats.writing.phrases import phrases_in
from judge.statement.document import ILLUSTRATION, Element
from judge.statement.pandoc import PandocError
from judge.statement.reading.elements import (
    LIFTED,
    TYPEWRITER,
    code,
    code_block,
    div,
    gap,
    node,
    parse,
    rewrite,
    text_of,
    walk,
)
from judge.statement.reading.files import COLOUR_NOTICE, StatementFiles, UnusableFileError, quoted
from judge.statement.reading.latex_figures import number_captions, with_captions_placed
from judge.statement.reading.latex_layout import LAYOUT_MACROS, SILENT, SPACE
from judge.statement.reading.latex_source import UNPRINTED, Held, LatexSource
from judge.statement.reading.samples import SampleQueue

_SECTIONS = {
    "input": "InputFile",
    "output": "OutputFile",
    "interaction": "Interaction",
    "scoring": "Scoring",
    "notes": "Note Notes",
    "constraints": "Constraints",
    "explanation": "Explanation Explanations",
    "implementation": "Implementation",
}
_DRAWING = re.compile(r"\w*picture|\w*tikz\w*|asy|forest|algorithm\w*|dot2tex|filecontents\*?")
_STRUCTURE = re.compile(r"tabular.?|longtable|itemize|enumerate")
_LEAVES = ("Str", "Code", "Math", "Space", "SoftBreak", "LineBreak", "Para", "Plain")
_ROUNDS = 4
"""An unknown environment hides those within it, so each round opens one more level."""
_SHARE = re.compile(r"\s*([0-9]{0,3}\.?[0-9]{0,9})\s*\\(?:text|line|column)width\s*")
_HELD_IN_FORMULA = re.compile(r"\\href\{judgebox:held:([0-9]+)\}\{\}")


class LatexReader:
    def __init__(self, files: StatementFiles, samples: SampleQueue, language: str) -> None:
        self._files, self._samples, self._language = files, samples, language
        self._source = LatexSource(files)
        self._numbers: Mapping[str, str] = {}
        self._box_shares = [1.0]
        self.picture_folders = self._source.picture_folders
        self.title: str | None = None
        """What \\problemname says, if that is plain text."""

    def read(self) -> list[Element]:
        blocks = self._parsed()
        if re.search(r"\\(?:auto|[cC])?ref\b", self._source.text):
            self._numbers = number_captions(blocks)
        blocks = rewrite(with_captions_placed(blocks), self._rule)
        _open_quotations(blocks)
        return blocks

    def _parsed(self) -> list[Element]:
        macros = LAYOUT_MACROS + _class_macros(self._language)
        for _ in range(_ROUNDS):
            blocks = self._parsed_with(macros)
            found = (_environment(each["c"][1]) for each in walk(blocks) if each["t"].startswith("Raw"))
            unknown = {
                name for name in found if name and name not in UNPRINTED and not _DRAWING.fullmatch(name)
            }
            if not unknown:
                break
            for name in sorted(unknown):
                if _STRUCTURE.fullmatch(name):
                    raise self._files.error(f"cannot read a {quoted(name)}; look at its cells or items")
                self._files.notice(f"the environment {quoted(name)} is unknown, so its text is set plainly")
                macros += rf"\renewenvironment{{{name}}}{{\par{{}}}}{{\par}}"
        return blocks

    def _parsed_with(self, macros: str) -> list[Element]:
        try:
            return parse(f"{macros}%\n{self._source.text}", "latex+raw_tex-auto_identifiers")
        except PandocError as error:
            place = re.search(r"\(line ([0-9]+), column [0-9]+\)", str(error))
            if not place:
                raise
            # Pandoc's own words are about its tokens, and may quote our macros.
            number, lines = max(int(place[1]) - 1, 1), self._source.text.split("\n")
            shown = re.sub(r"\\href\{judgebox:held:[0-9]+\}\{\}", "...", "".join(lines[number - 1 : number]))
            where = f"at line {number}, {quoted(shown)}" if shown.strip("% ") else f"near line {number}"
            advice = "look for a brace, a `$` or an environment that is not closed"
            raise self._files.error(f"cannot read the LaTeX {where}; {advice}") from None

    def _rule(self, element: Element) -> Sequence[Element] | None:
        content = element.get("c", [])
        match element["t"]:
            case "Str":
                return [node("Str", content.replace("<<", "«").replace(">>", "»"))]
            case "Code":
                return [code(content[1].translate(TYPEWRITER))]
            case "Math":
                return [node("Math", [content[0], _HELD_IN_FORMULA.sub(self._code_in_formula, content[1])])]
            case "Image":
                return [self._image(dict(content[0][2]), content[2][0])]
            case "Div" if content[0][0] == "judgebox-illustration":
                return [div(ILLUSTRATION, content[1])]
            case "Div" if content[0][0] == "judgebox-lines":
                return [each for each in walk(content) if each["t"] in ("Plain", "Para")]
            case "BulletList" | "OrderedList":
                return _list(element)
            case "Link" if content[2][0].startswith("judgebox:"):
                return self._mark(content[2][0].removeprefix("judgebox:"), content[1])
            case "RawInline":
                return self._unknown(content[1])
            case "RawBlock":
                return [node("Para", self._unknown(content[1]))]
        return None

    def _code_in_formula(self, mark: re.Match[str]) -> str:
        held = self._source.held.get(mark[1])
        if held is None or held.kind != "code":
            raise self._files.error(
                held.texts[0] if held and held.kind == "error" else "a formula holds a listing"
            )
        return (
            r"\texttt{"
            + re.sub("[#$%&_{}]", r"\\\g<0>", held.texts[0].replace("\\", r"\textbackslash "))
            + "}"
        )

    def _image(self, sizes: dict[str, str], target: str) -> Element:
        width = sizes.get("width", "")
        share = float(width[:-1]) / 100 if re.fullmatch(r"[0-9]{1,4}(\.[0-9]+)?%", width) else _share(width)
        if share:
            sizes["width"] = f"{100 * share * self._box_shares[-1]:.1f}%"
        return node("Image", [["", [], [*map(list, sizes.items())]], [], [target.replace("%", "%25"), ""]])

    def _mark(self, mark: str, text: list[Element]) -> list[Element]:
        match mark.split(":", 2):
            case ["title"] if self.title is None:
                is_plain = not any(each["t"] in ("Math", "Code") for each in walk(text))
                self.title = text_of(rewrite(text, _with_quotation_marks)) if is_plain else ""
                return []
            case ["title"]:
                return [node("Strong", text)]
            case ["item" | "start" as kind]:
                return [node("Span", [["", [kind], []], [node("Strong", text)] if text else []])]
            case ["next"]:
                return [node(LIFTED, self._samples.next())]
            case ["remaining"]:
                return [node(LIFTED, self._samples.remaining())]
            case ["files", given, answer]:
                return [node(LIFTED, self._sample_from_files(given.strip(), answer.strip()))]
            case ["listing", options, name]:
                return [node(LIFTED, [self._listing(options, name.strip())])]
            case ["box", width]:
                self._box_shares.append(self._box_shares[-1] * (_share(width) or 1))
                return []
            case ["unbox"] if len(self._box_shares) > 1:
                self._box_shares.pop()
                return []
            case ["held", key] if key in self._source.held:
                return [self._released(self._source.held[key])]
        raise self._files.error(f"cannot read {quoted(mark)}")

    def _released(self, held: Held) -> Element:
        match held.kind:
            case "code":
                return code(*held.texts)
            case "listing":
                return node(LIFTED, [code_block(*held.texts)])
            case "sample":
                return node(LIFTED, self._samples.own(*held.texts))
        raise self._files.error(*held.texts)

    def _sample_from_files(self, *names: str) -> list[Element]:
        """The package's own sample stands in for files that did not come along, and for a dialogue's."""
        if self._samples.has_dialogues and self._samples:
            return self._samples.next()
        paths = []
        for name in names:
            try:
                paths.append(self._files.find(name, ("", ".txt")))
            except UnusableFileError as error:
                if self._samples:
                    return self._samples.next()
                raise self._files.error(f"the sample's file {quoted(name)} {error}") from None
        return self._samples.own(*map(self._files.text, paths))

    def _listing(self, options: str, name: str) -> Element:
        lines = self._files.named_text(name).splitlines()
        if "range" in options:
            raise self._files.error(f"choose the lines of {quoted(name)} with firstline and lastline")
        stated = dict(re.findall(r"(firstline|lastline)\s*=\s*\{?([0-9]{1,9})", options))
        first, last = int(stated.get("firstline", 1)), int(stated.get("lastline", len(lines)))
        return code_block("\n".join(lines[max(first - 1, 0) : last]))

    def _unknown(self, raw: str) -> list[Element]:
        environment, bare = _environment(raw), raw.strip()
        found = re.match(r"(?s)\\([a-zA-Z@]+|.)\*?\s*(?:\{([^{}]*)\})?", raw)
        name, argument = (found[1], found[2] or "") if found else (raw, "")
        if environment in UNPRINTED or SILENT.fullmatch(bare):
            return []
        if SPACE.fullmatch(bare):
            return [{"t": "Space"}]
        if name in ("ref", "autoref", "cref", "Cref") and argument in self._numbers:
            return [node("Str", self._numbers[argument])]
        if name in ("color", "rowcolor", "cellcolor") and raw.count("{") == 1:
            self._files.notice(COLOUR_NOTICE)
            return []
        if name == "constant":
            raise self._files.error(f"{quoted(argument)} is no constant of the problem")
        if name.startswith("if") or name in ("input", "include", "subfile", "import"):
            raise self._files.error(f"judgebox cannot tell what {quoted(raw)} would print")
        if environment or name == "tikz":
            self._files.notice(f"{quoted(environment or name)} is left out: save the drawing as a picture")
        else:
            self._files.notice(f"{quoted(raw)} is left out: the command or its label is unknown")
        return [gap(environment or f"\\{name}")]


def _class_macros(language: str) -> str:
    """On one line, so that the statement's lines keep their numbers."""
    lines = Path(__file__).with_name("macros.tex").read_text("utf-8").splitlines()
    phrases = phrases_in(language)
    sections = (
        rf"\def\{command}{{\section*{{{phrases[f'section_{key}']}}}}}"
        for key, commands in _SECTIONS.items()
        for command in commands.split()
    )
    subtask = rf"\def\judgeboxsubtask{{{phrases['subtask']}}}"
    return "".join([*sections, subtask, *(line for line in lines if not line.startswith("%"))])


def _environment(raw: str) -> str | None:
    found = re.match(r"\\begin\s*\{([\w*-]+)\}", raw)
    return found[1] if found else None


def _list(element: Element) -> list[Element]:
    """What precedes the first item goes before it. Items with labels of their own are not numbered."""
    is_ordered = element["t"] == "OrderedList"
    items = element["c"][1] if is_ordered else element["c"]
    before = items.pop(0) if items and _has_mark(items[0], "start") else []
    if is_ordered and all(_has_mark(item, "item") for item in items):
        element = node("BulletList", items)
    return [*before, element] if items else before


def _has_mark(item: list[Element], kind: str) -> bool:
    return any(each["t"] == "Span" and each["c"][0][1] == [kind] for each in walk(item[:1]))


def _share(width: str) -> float | None:
    """Of the line, as in 0.5\\textwidth."""
    found = _SHARE.fullmatch(width)
    return (float(found[1]) if found[1].strip(".") else 1) if found else None


def _open_quotations(blocks: list[Element]) -> None:
    """Pandoc, like LaTeX, starts 'YES' with a closing mark."""
    leaves = (each for each in walk(blocks) if each["t"] in _LEAVES)
    for before, leaf in pairwise(leaves):
        if leaf["t"] == "Str" and before["t"] not in ("Str", "Code", "Math"):
            leaf["c"] = re.sub(r"^(\(?)”", r"\1“", re.sub(r"^(\(?)’(?![0-9]0s)", r"\1‘", leaf["c"]))


def _with_quotation_marks(element: Element) -> Sequence[Element] | None:
    if element["t"] != "Quoted":
        return None
    opening, closing = "“”" if element["c"][0]["t"] == "DoubleQuote" else "‘’"
    return [node("Str", opening), *element["c"][1], node("Str", closing)]
