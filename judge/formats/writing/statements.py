"""A problem's statements, and the pictures and attachments that go with them."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.base.blob import EMPTY, Blob
from judge.base.junk import is_ignored
from judge.formats.tree import Tree
from judge.formats.writing.bundle import Bundle
from judge.formats.writing.latex import latex_body
from judge.formats.writing.phrases import phrases_in
from judge.model import Case, OutputOnly, Problem

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf")
_SAMPLE_MARKS = {
    ".md": re.compile(r"\{\{(nextsample|remainingsamples)\}\}"),
    # A comment, ICPC's marks, and Polygon's examples, whose files do not come along.
    ".tex": re.compile(
        r"(?<!\\)%.*|\\(nextsample|remainingsamples)\b(?:\{\})?"
        r"|(?:\\Examples?\s*)?\\begin\{example\}(?:\s*\\exmpfile\{.*)+\s*\\end\{example\}"
    ),
}
# Comments with words in them, and the editorial of CMS's booklets. Code is matched only to be passed over.
_UNPRINTED = {
    ".md": re.compile(r"(?s:```.*?(?:```|\Z))|(<!--\s*+[^\n]*)"),
    ".tex": re.compile(
        r"(?s:\\begin\{verbatim\}.*?(?:\\end|\Z))|%% plainproblemname.*"
        r"|(\\begin\{solution\}|%[^\w\n]*+\w.*)|%.*|\\."
    ),
}
_LATEX_TITLE = re.compile(r"(?m)^\\problemname\{.*\}[ \t]*$")
_LATEX_END = re.compile(r"(?m)^[ \t]*\\end\{(problem|document)\}")
_SHOWN_SAMPLE_BYTES = 1 << 14

ShowPair = Callable[[int, Case], str]


@dataclass(frozen=True)
class Statement:
    language: str
    title: str
    suffix: str
    content: bytes

    @property
    def file_name(self) -> str:
        return f"statement.{self.language}{self.suffix}"

    @property
    def is_editable(self) -> bool:
        return self.suffix in _SAMPLE_MARKS

    @property
    def text(self) -> str:
        return self.content.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def statements_of(problem: Problem) -> list[Statement]:
    titles, read = problem.materials.titles, problem.materials.statement
    return [
        Statement(language, titles.get(language, problem.title), path.suffix, read(path).read())
        for language, path in problem.statements.items()
    ]


def unprinted_line(statement: Statement) -> str | None:
    """The first text that its source has, and its printed page lacks."""
    found = _UNPRINTED[statement.suffix].finditer(statement.text) if statement.is_editable else ()
    return next((match[1] for match in found if match[1]), None)


def pictures_of(problem: Problem) -> dict[str, Blob]:
    """Only those that a statement names: others, such as an editorial, may be secret."""
    if problem.root is None:
        return {}
    tree, paths = Tree(problem.root), problem.statements.values()
    texts = b"".join(path.read_bytes() for path in paths if path.suffix != ".pdf")
    return {
        name: Blob(tree.file(folder / name))
        for folder in {path.parent for path in paths}
        for name in _named_pictures(folder, texts)
        if folder / name not in paths
    }


def _named_pictures(folder: Path, texts: bytes) -> Iterator[str]:
    """What is not named is left alone: it may be a link to a contest's logo, outside the package."""
    prefixes = [""]
    for prefix in prefixes:
        for name in (prefix + each for each in sorted(os.listdir(folder / prefix)) if not is_ignored(each)):
            stem, suffix = os.path.splitext(name)
            if _mentions(texts, f"{name}/") and os.path.isdir(folder / name):
                prefixes.append(f"{name}/")
            elif suffix.lower() in _PICTURES and os.path.isfile(folder / name):
                without_extension = f"{{{stem}}}"  # as LaTeX allows
                if _mentions(texts, name) or _mentions(texts, without_extension):
                    yield name


def _mentions(texts: bytes, name: str) -> bool:
    """`data.png` does not mention a.png."""
    wanted = name.encode(errors="replace")
    return wanted in texts and bool(re.search(rb"(?:(?=\{)|(?<![\w-]))" + re.escape(wanted), texts))


def without_folders(files: Mapping[str, Blob]) -> dict[str, Blob]:
    """For judges whose attachments are a flat list. A folder stays in the name only to tell two apart."""
    uses = Counter(Path(name).name for name in files)
    return {
        Path(name).name if uses[Path(name).name] == 1 else name.replace("/", "-"): content
        for name, content in files.items()
    }


def fenced(content: Blob, label: str = "") -> str:
    text = content.read(_SHOWN_SAMPLE_BYTES).decode("utf-8", "replace").removesuffix("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{label}\n{text}{'...' if content.size > _SHOWN_SAMPLE_BYTES else ''}\n{fence}"


def dialogues_of(problem: Problem) -> dict[int, Blob]:
    """By the number of the sample."""
    materials = problem.materials
    dialogues = [*map(materials.shown_dialogue, problem.samples), *materials.lone_dialogues]
    return {number: dialogue for number, dialogue in enumerate(dialogues, 1) if dialogue}


def shown_samples(problem: Problem, language: str, pair: ShowPair | None = None) -> list[str]:
    """Each sample as Markdown. `pair` shows an input with its output, for a judge that has its own way."""
    phrases = phrases_in(language)
    files = {number: public_files(problem, sample) for number, sample in enumerate(problem.samples, 1)}
    shown: dict[int, Case | Blob | None] = {**files, **dialogues_of(problem)}

    def under_heading(key: str, number: int, *parts: str) -> str:
        return "\n\n".join([f"## {phrases[key].format(number=number)}", *parts])

    def block(number: int, sample: Case | Blob) -> str:
        if isinstance(sample, Blob):
            has_runs = re.search(rb"(?m)^---\s*$", sample.read(_SHOWN_SAMPLE_BYTES))
            legend = [phrases["dialogue_legend"], *([phrases["dialogue_runs"]] if has_runs else [])]
            return under_heading("sample_dialogue", number, fenced(sample), " ".join(legend))
        if pair:
            return pair(number, sample)
        parts = (("sample_input", sample.input), ("sample_output", sample.answer))
        return "\n\n".join(under_heading(key, number, fenced(content)) for key, content in parts)

    return [block(number, sample) for number, sample in shown.items() if sample]


def public_files(problem: Problem, sample: Case, *, for_download: bool = False) -> Case | None:
    """The sample with the input and answer that contestants may see, if there are any."""
    public = problem.materials.public_sample(sample, for_download=for_download)
    if isinstance(problem.task, OutputOnly):  # The answer to a sample that is a test too would earn points.
        return None if any(_is_copy(sample.input, case.input) for case in problem.secret.cases()) else public
    if not problem.task.is_dialogue:
        return public
    # A dialogue's own files are for the jury's program alone.
    if public.input is sample.input:
        return None
    return replace(public, answer=EMPTY) if public.answer is sample.answer else public


def _is_copy(one: Blob, other: Blob) -> bool:
    return one.size == other.size and one.digest() == other.digest()


def with_shown_samples(statement: Statement, problem: Problem, pair: ShowPair | None = None) -> Statement:
    """For judges that do not add the samples themselves. They go at their marks, or else at the end."""
    if not statement.is_editable or "\\exmp{" in statement.text:
        return statement
    waiting = shown_samples(problem, statement.language, pair)

    def take(mark: re.Match[str]) -> str:
        if mark[0].startswith("%"):
            return mark[0]
        count = 1 if mark[1] == "nextsample" else len(waiting)
        taken, waiting[:count] = waiting[:count], []
        return _in_markup_of(statement, taken)

    text = _SAMPLE_MARKS[statement.suffix].sub(take, _source(statement))
    return with_ending(_with_source(statement, text), waiting)


def without_sample_marks(statement: Statement) -> Statement:
    """For where the samples always follow the text."""
    marks, text = _SAMPLE_MARKS.get(statement.suffix), _source(statement)
    if marks is None or not any(mark[1] for mark in marks.finditer(text)):
        return statement
    return _with_source(statement, marks.sub(lambda mark: "" if mark[1] else mark[0], text))


def with_ending(statement: Statement, blocks: Sequence[str]) -> Statement:
    """A Markdown or LaTeX statement, with blocks of Markdown after its text."""
    text = _source(statement)
    end = _LATEX_END.search(text) if statement.suffix == ".tex" else None
    cut = end.start() if end else len(text)
    parts = (text[:cut].rstrip(), _in_markup_of(statement, blocks), text[cut:].rstrip())
    return _with_source(statement, "\n\n".join(filter(None, parts)) + "\n")


def _in_markup_of(statement: Statement, blocks: Sequence[str]) -> str:
    markdown = "\n\n".join(blocks)
    return latex_body(markdown).strip() if statement.suffix == ".tex" else markdown


def _source(statement: Statement) -> str:
    """Unlike `text`, it keeps bytes that are not UTF-8."""
    return statement.content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")


def _with_source(statement: Statement, source: str) -> Statement:
    return replace(statement, content=source.encode(errors="surrogateescape"))


def for_reading(statement: Statement, problem: Problem) -> Statement:
    """A Markdown or LaTeX statement, complete with its title, limits and samples."""
    limits = problem.cases[0].limits
    line = phrases_in(statement.language)["limits"]
    line = line.format(seconds=f"{limits.cpu_seconds:g}", memory=limits.memory_mib)
    lines = [] if isinstance(problem.task, OutputOnly) else [line]
    text = _source(with_shown_samples(statement, problem))
    if statement.suffix == ".md":
        text = "\n\n".join([f"# {statement.title}", *lines, text])
    else:  # Polygon's \begin{problem} states the limits itself.
        text = _LATEX_TITLE.sub(lambda title: "\n\n".join([title[0], *lines, ""]), text, count=1)
    return _with_source(statement, text)


def add_statements_for_reading(bundle: Bundle, problem: Problem) -> None:
    """As statement.en.md and so on."""
    for statement in statements_of(problem):
        complete = for_reading(statement, problem) if statement.is_editable else statement
        bundle.add(statement.file_name, complete.content)
    bundle.files |= pictures_of(problem)
