"""Reads generators/plan.yaml, which docs/plan.md describes."""

import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from judge import Problem
from judge.base.blob import digest_of
from judge.base.documents import read_yaml
from judge.base.errors import PackageError

PLAN_FILE = "generators/plan.yaml"
SECTIONS = ("sample", "secret", "invalid_input", "invalid_output", "valid_output")

_SETTINGS = ("description", "hint", "args", "input_validator_args", "output_validator_args", "full_feedback")
# The package format's rule for names, less the room that an extension takes.
_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,240}")
_MAX_DEPTH = 10


@dataclass(frozen=True)
class GeneratorLine:
    generator: str
    """A file or folder in generators/."""
    args: tuple[str, ...] = ()

    def __str__(self) -> str:
        return shlex.join((self.generator, *self.args)).replace("'{seed}'", "{seed}")


@dataclass(frozen=True)
class PlannedTest:
    name: str
    source: GeneratorLine | bytes
    """How the input is made, or the input itself."""
    answer: bytes | None = None
    output: bytes | None = None
    naive: bool = True
    settings: Mapping[str, object] = field(default_factory=dict)
    """The content of the test's own YAML file."""


@dataclass(frozen=True)
class Copy:
    target: str
    source: str
    """A file in the package, or a module of a library."""
    note: str = ""
    replacements: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    root: Path
    """The package."""
    seed: str
    solution: Path
    naive: Path | None
    naive_seconds: float
    input_schema: Path | None
    libraries: tuple[str, ...]
    copies: tuple[Copy, ...]
    tests: tuple[PlannedTest, ...]
    stress: tuple[GeneratorLine, ...]
    stress_like: str | None
    encoding: str | None = None
    """What `--encoding` gave, for the programs that the plan names."""
    notices: tuple[str, ...] = ()


def derive_seed(*parts: str | int) -> int:
    """A seed that depends on every part, and fits the `int` of every language."""
    return int(digest_of(*map(str, parts)), 16) % 2**31


def has_plan(root: Path) -> bool:
    return (root / PLAN_FILE).exists()


def read_plan(root: Path, encoding: str | None = None) -> Plan:
    path = root / PLAN_FILE
    if not has_plan(root):
        raise PackageError(f"{path}: there is no plan; `testgen new DIR` writes a problem that has one")
    schema = json.loads(Path(__file__).with_name("plan.schema.json").read_bytes())
    document, notices = read_yaml(path, schema, encoding)
    try:
        return replace(_plan(root, document), encoding=encoding, notices=notices)
    except ValueError as error:
        raise PackageError(f"{path}: {error}") from error


def plan_of(problem: Problem, encoding: str | None = None) -> Plan | None:
    folder = problem.materials.setters_folder
    return read_plan(folder, encoding) if folder and has_plan(folder) else None


def _checked_path(name: str, where: str) -> str:
    """A relative path that the package format allows, and that therefore cannot lead outside."""
    parts = name.split("/")
    if len(parts) > _MAX_DEPTH:
        raise ValueError(f"{where}: a path may have at most {_MAX_DEPTH} parts")
    if not all(map(_NAME.fullmatch, parts)):
        raise ValueError(
            f"{where}: {name!r} must be a relative path of letters, digits, '_', '.' and '-', "
            "with no part that starts with '.' or '-'"
        )
    return name


def _plan(root: Path, document: dict[str, Any]) -> Plan:
    copies = tuple(_copy(target, entry) for target, entry in document.get("copies", {}).items())

    def file(key: str) -> Path:
        name = _checked_path(document[key], key)
        if not (root / name).exists() and all(copy.target != name for copy in copies):
            raise ValueError(f"{key}: {name} does not exist")
        return root / name

    tests = tuple(_test(root, name, entry) for name, entry in document["tests"].items())
    _check_names([test.name for test in tests])
    return Plan(
        root=root,
        seed=str(document.get("seed", 0)),
        solution=file("solution"),
        naive=file("naive") if "naive" in document else None,
        naive_seconds=document.get("naive_seconds", 5),
        input_schema=file("input_schema") if "input_schema" in document else None,
        libraries=tuple(document.get("libraries", ())),
        copies=copies,
        tests=tests,
        stress=tuple(_line(root, line, "stress") for line in document.get("stress", ())),
        stress_like=document.get("stress_like"),
    )


def _copy(target: str, entry: str | dict[str, Any]) -> Copy:
    keys: dict[str, Any] = {"from": entry} if isinstance(entry, str) else entry
    where = f"copies: {target}"
    if _checked_path(target, "copies").split("/")[0] in ("data", "generators") or "/" not in target:
        raise ValueError(f"{where}: a copy goes into a folder such as submissions/")
    if target == keys["from"]:
        raise ValueError(f"{where}: a file cannot be a copy of itself")
    return Copy(target, _checked_path(keys["from"], where), keys.get("note", ""), keys.get("replace", {}))


def _test(root: Path, name: str, entry: str | dict[str, Any]) -> PlannedTest:
    keys: dict[str, Any] = {"run": entry} if isinstance(entry, str) else entry
    where = f"tests: {name}"
    section, _, rest = _checked_path(name, "tests").partition("/")
    if section not in SECTIONS or not rest:
        raise ValueError(f"{where}: a name starts with one of {', '.join(s + '/' for s in SECTIONS)}")
    if PurePosixPath(name).name == "test_group":
        raise ValueError(f"{where}: the package format keeps the name test_group for groups")
    if ("run" in keys) == ("input" in keys):
        raise ValueError(f"{where}: give either `run` or `input`")
    if ("output" in keys) != section.endswith("_output"):
        raise ValueError(f"{where}: tests in invalid_output/ and valid_output/, and only they, have `output`")
    if "answer" in keys and section == "invalid_input":
        raise ValueError(f"{where}: an invalid input has no `answer`")

    def literal(key: str) -> bytes:
        text: str = keys[key]
        if text and not text.endswith("\n") and not keys.get("exact"):
            text += "\n"
        return text.encode("utf-8", "surrogatepass")

    return PlannedTest(
        name=name,
        source=_line(root, keys["run"], where) if "run" in keys else literal("input"),
        answer=literal("answer") if "answer" in keys else None,
        output=literal("output") if "output" in keys else None,
        naive=keys.get("naive", True),
        settings={key: keys[key] for key in _SETTINGS if key in keys},
    )


def _line(root: Path, text: str, where: str) -> GeneratorLine:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise ValueError(f"{where}: {str(error).lower()}") from error
    if not words or "\0" in text:
        raise ValueError(f"{where}: a generator line is a generator's name, then its arguments")
    if not (root / "generators" / _checked_path(words[0], where)).exists():
        raise ValueError(f"{where}: generators/{words[0]} does not exist")
    return GeneratorLine(words[0], tuple(words[1:]))


def _check_names(names: list[str]) -> None:
    """Refuse names that would be one file on a file system that ignores case, or both test and folder."""
    seen: dict[str, str] = {}
    for name in names:
        if seen.setdefault(name.lower(), name) != name:
            raise ValueError(f"tests: {name} and {seen[name.lower()]} differ only in letter case")
    for name in names:
        for folder in PurePosixPath(name.lower()).parents:
            if str(folder) in seen:
                raise ValueError(f"tests: {seen[str(folder)]} is both a test and the folder of {name}")
