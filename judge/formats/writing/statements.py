"""A problem's statements, and the pictures and attachments that go with them."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.base.blob import Blob
from judge.formats.tree import Tree
from judge.formats.writing.bundle import Bundle
from judge.model import Case, Problem

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf")
_SAMPLE_MARK = re.compile(r"\{\{(nextsample|remainingsamples)\}\}")
_SHOWN_SAMPLE_BYTES = 1 << 14


@dataclass(frozen=True)
class Statement:
    language: str
    title: str
    suffix: str
    content: bytes

    @property
    def text(self) -> str:
        return self.content.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def statements_of(problem: Problem) -> list[Statement]:
    titles, read = problem.materials.titles, problem.materials.statement
    return [
        Statement(language, titles.get(language, problem.title), path.suffix, read(path).read())
        for language, path in problem.statements.items()
    ]


def pictures_of(problem: Problem) -> dict[str, Blob]:
    """Only those that a statement names: others, such as an editorial, may be secret."""
    if problem.root is None:
        return {}
    tree, paths = Tree(problem.root), problem.statements.values()
    texts = b"".join(path.read_bytes() for path in paths if path.suffix != ".pdf")
    return {
        name: Blob(path)
        for folder in {path.parent for path in paths}
        for name, path in tree.walk(folder)
        if path.suffix.lower() in _PICTURES and path not in paths and _is_named(Path(name), texts)
    }


def _is_named(picture: Path, texts: bytes) -> bool:
    # LaTeX lets the extension be left out.
    names = (picture.as_posix(), f"{{{picture.with_suffix('').as_posix()}}}")
    return any(name.encode(errors="replace") in texts for name in names)


def without_folders(files: Mapping[str, Blob]) -> dict[str, Blob]:
    """For judges whose attachments are a flat list. A folder stays in the name only to tell two apart."""
    uses = Counter(Path(name).name for name in files)
    return {
        Path(name).name if uses[Path(name).name] == 1 else name.replace("/", "-"): content
        for name, content in files.items()
    }


def with_samples(
    statement: Statement, samples: Sequence[Case], show: Callable[[int, Case], str]
) -> Statement:
    """For judges that do not add the samples themselves. They go at their marks, or else at the end."""
    if statement.suffix != ".md":
        return statement
    waiting = [show(number, case) for number, case in enumerate(samples, 1)]

    def take(mark: re.Match[str]) -> str:
        count = 1 if mark[1] == "nextsample" else len(waiting)
        taken, waiting[:count] = waiting[:count], []
        return "\n\n".join(taken)

    text = _SAMPLE_MARK.sub(take, statement.text).rstrip()
    return replace(statement, content=("\n\n".join([text, *waiting]) + "\n").encode())


def fenced(content: Blob, label: str = "") -> str:
    text = content.read(_SHOWN_SAMPLE_BYTES).decode("utf-8", "replace").removesuffix("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{label}\n{text}{'...' if content.size > _SHOWN_SAMPLE_BYTES else ''}\n{fence}"


def sample_under_headings(number: int, case: Case) -> str:
    parts = (("input", case.input), ("output", case.answer))
    return "\n\n".join(f"## Sample {kind} {number}\n\n{fenced(content)}" for kind, content in parts)


def add_statements_for_reading(bundle: Bundle, problem: Problem) -> None:
    """As statement.en.md and so on, each complete with its title, limits and samples."""
    limits = problem.cases[0].limits
    for statement in statements_of(problem):
        content = with_samples(statement, problem.samples, sample_under_headings).content
        if statement.suffix == ".md":
            heading = f"# {statement.title}\n\n{limits.cpu_seconds:g} s, {limits.memory_mib} MiB\n\n"
            content = heading.encode() + content
        bundle.add(f"statement.{statement.language}{statement.suffix}", content)
    bundle.files |= pictures_of(problem)
