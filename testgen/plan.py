"""Reads generators/plan.yaml, which docs/plan.md describes."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath
from typing import Any

from judge import Problem
from judge.authoring import get_language
from judge.base.blob import digest_of
from judge.base.documents import read_yaml
from judge.base.errors import InputError, PackageError

PLAN_FILE = "generators/plan.yaml"
SECTIONS = ("sample", "secret", "invalid_input", "invalid_output", "valid_output")

_SETTINGS = ("description", "hint", "args", "input_validator_args", "output_validator_args", "full_feedback")
# The package format's rule for names, less the room that an extension takes.
_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,240}")
_MAX_DEPTH = 10
_CONSTANT = re.compile(r"\{\{(\w+)(?:\.(\w+))?\}\}")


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
    source: GeneratorLine | bytes | Path
    """How the input is made, the input itself, or the file that holds it."""
    answer: bytes | None = None
    output: bytes | None = None
    naive: bool = True
    settings: Mapping[str, object] = field(default_factory=dict)
    """The content of the test's own YAML file."""
    file: str | None = None
    """The input is this file of the generator's, in place of what it prints."""
    series: str | None = None
    """The entry with a `count` that it comes from."""
    fixed_seed: int | None = None

    def seed(self, plan_seed: str) -> int:
        """The files of one line come from one run, and so from one seed."""
        if self.fixed_seed is not None:
            return self.fixed_seed
        return derive_seed(plan_seed, str(self.source) if self.file else self.name)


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
    solution: Path | None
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
    include: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The tests and folders that each folder takes in. A folder comes after those that it takes."""
    languages: Mapping[Path, str] = field(default_factory=dict)
    """Of the programs whose extension tells another."""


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
    lines = _LineReader(root, document["version"], encoding)
    try:
        plan = _plan(root, document, lines)
        return replace(plan, encoding=encoding, notices=(*notices, *dict.fromkeys(lines.notices)))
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


@dataclass
class _LineReader:
    root: Path
    version: int
    encoding: str | None
    notices: list[str] = field(default_factory=list)

    def read(self, text: str, where: str, *, is_counted: bool = False) -> GeneratorLine:
        if self.version > 1:  # A generator might take either for 0.
            if "{number}" in text.replace("{{number}}", "") and not is_counted:
                raise ValueError(f"{where}: {{number}} needs a `count`")
            if re.search(r"\{\{( +[\w.]+ *|[\w.]+ +)\}\}", text):
                raise ValueError(f"{where}: write a constant without blanks, as {{{{name}}}}")
        try:
            words = shlex.split(text)
        except ValueError as error:
            raise ValueError(f"{where}: {str(error).lower()}") from error
        args = tuple(_CONSTANT.sub(lambda match: self._value(match, where), word) for word in words[1:])
        if not words or "\0" in "".join((text, *args)):
            raise ValueError(f"{where}: a generator line is a generator's name, then its arguments")
        _generator_path(self.root, words[0], where)
        return GeneratorLine(words[0], args)

    def _value(self, match: re.Match[str], where: str) -> str:
        if self.version == 1:
            self.notices.append(
                f"{PLAN_FILE} has `version: 1`, so generators get {match[0]} as it is written; "
                "`version: 2` fills in constants"
            )
            return match[0]
        variants = self._constants.get(match[1])
        value = (variants if isinstance(variants, dict) else {"value": variants}).get(match[2] or "value")
        if value is None:
            raise ValueError(f"{where}: {match[0]} is not one of the `constants` in problem.yaml")
        return str(value)

    @cached_property
    def _constants(self) -> Mapping[str, object]:
        schema = {"type": "object", "properties": {"constants": {"type": ["object", "null"]}}}
        return read_yaml(self.root / "problem.yaml", schema, self.encoding)[0].get("constants") or {}


def _plan(root: Path, document: dict[str, Any], lines: _LineReader) -> Plan:
    copies = tuple(_copy(target, entry) for target, entry in document.get("copies", {}).items())

    def file(key: str) -> Path:
        name = _checked_path(document[key], key)
        if not (root / name).exists() and all(copy.target != name for copy in copies):
            raise ValueError(f"{key}: {name} does not exist")
        return root / name

    tests = tuple(test for entry in document.get("tests", {}).items() for test in _tests(lines, *entry))
    _check_names([test.name for test in tests])
    return Plan(
        root=root,
        seed=str(document.get("seed", 0)),
        solution=file("solution") if "solution" in document else None,
        naive=file("naive") if "naive" in document else None,
        naive_seconds=document.get("naive_seconds", 5),
        input_schema=file("input_schema") if "input_schema" in document else None,
        libraries=tuple(document.get("libraries", ())),
        copies=copies,
        tests=tests,
        stress=tuple(lines.read(line, "stress") for line in document.get("stress", ())),
        stress_like=document.get("stress_like"),
        include=_include(document.get("include", {})),
        languages=dict(_language(root, *entry) for entry in document.get("languages", {}).items()),
    )


def _generator_path(root: Path, name: str, where: str) -> Path:
    path = root / "generators" / _checked_path(name, where)
    if not path.exists():
        raise ValueError(f"{where}: generators/{name} does not exist")
    return path


def _language(root: Path, name: str, language: str) -> tuple[Path, str]:
    try:
        return _generator_path(root, name, "languages"), get_language(language).id
    except InputError as error:
        raise ValueError(f"languages: {name}: {error}") from error


def _copy(target: str, entry: str | dict[str, Any]) -> Copy:
    keys: dict[str, Any] = {"from": entry} if isinstance(entry, str) else entry
    where = f"copies: {target}"
    if _checked_path(target, "copies").split("/")[0] in ("data", "generators") or "/" not in target:
        raise ValueError(f"{where}: a copy goes into a folder such as submissions/")
    if target == keys["from"]:
        raise ValueError(f"{where}: a file cannot be a copy of itself")
    return Copy(target, _checked_path(keys["from"], where), keys.get("note", ""), keys.get("replace", {}))


def _include(entries: Mapping[str, list[str]]) -> dict[str, tuple[str, ...]]:
    for folder, names in entries.items():
        for name in (folder, *names):
            if _checked_path(name, "include").split("/")[0] not in ("sample", "secret"):
                raise ValueError(f"include: {name}: a name starts with sample or secret")
    taken = {
        folder: [other for other in entries for name in names if other != folder and is_within(other, name)]
        for folder, names in entries.items()
    }
    try:
        return {folder: tuple(entries[folder]) for folder in TopologicalSorter(taken).static_order()}
    except CycleError as error:
        raise ValueError(f"include: {' and '.join(error.args[1][1:])} include each other") from error


def is_within(name: str, path: str) -> bool:
    return f"{name}/".startswith(f"{path}/")


def _tests(lines: _LineReader, name: str, entry: str | dict[str, Any]) -> Iterator[PlannedTest]:
    keys: dict[str, Any] = {"run": entry} if isinstance(entry, str) else entry
    test = _test(lines, name, keys)
    if "count" not in keys:
        yield test
        return
    assert isinstance(test.source, GeneratorLine)
    for number in range(1, int(keys["count"]) + 1):
        args = tuple(arg.replace("{number}", str(number)) for arg in test.source.args)
        yield replace(
            test,
            name=f"{name}-{number:03}",  # of one width, so that a higher count renames no test
            source=replace(test.source, args=args),
            file=test.file and test.file.replace("{number}", str(number)),
            series=name,
        )


def _test(lines: _LineReader, name: str, keys: dict[str, Any]) -> PlannedTest:
    where = f"tests: {name}"
    section, _, rest = _checked_path(name, "tests").partition("/")
    if section not in SECTIONS or not rest:
        raise ValueError(f"{where}: a name starts with one of {', '.join(s + '/' for s in SECTIONS)}")
    if PurePosixPath(name).name == "test_group":
        raise ValueError(f"{where}: the package format keeps the name test_group for groups")
    sources = [key for key in ("run", "input", "copy") if key in keys]
    if len(sources) != 1:
        raise ValueError(f"{where}: give either `run` or `input`, or else `copy`")
    if "run" not in keys and keys.keys() & {"seed", "file", "count"}:
        raise ValueError(f"{where}: `seed`, `file` and `count` go with `run`, not with `{sources[0]}`")
    if "count" in keys and "seed" in keys:
        raise ValueError(f"{where}: the tests of a `count` cannot share one `seed`")
    if "count" in keys and "answer" in keys:
        raise ValueError(f"{where}: the tests of a `count` cannot share one `answer`")
    if ("output" in keys) != section.endswith("_output"):
        raise ValueError(f"{where}: tests in invalid_output/ and valid_output/, and only they, have `output`")
    if "answer" in keys and section == "invalid_input":
        raise ValueError(f"{where}: an invalid input has no `answer`")

    def literal(key: str) -> bytes:
        text: str = keys[key]
        if text and not text.endswith("\n") and not keys.get("exact"):
            text += "\n"
        return text.encode("utf-8", "surrogatepass")

    def source() -> GeneratorLine | bytes | Path:
        if "run" in keys:
            return lines.read(keys["run"], where, is_counted="count" in keys)
        if "input" in keys:
            return literal("input")
        path = lines.root / _checked_path(keys["copy"], where)
        if not keys["copy"].startswith("generators/") or not path.is_file():
            raise ValueError(f"{where}: {keys['copy']} is not a file under generators/")
        return path

    return PlannedTest(
        name=name,
        source=source(),
        answer=literal("answer") if "answer" in keys else None,
        output=literal("output") if "output" in keys else None,
        naive=keys.get("naive", True),
        settings={key: keys[key] for key in _SETTINGS if key in keys},
        file=str(keys["file"]) if "file" in keys else None,
        fixed_seed=int(keys["seed"]) if "seed" in keys else None,
    )


def _check_names(names: list[str]) -> None:
    """Refuse names that would be one file on a file system that ignores case, or both test and folder."""
    seen: dict[str, str] = {}
    for name in names:
        if seen.get(name.lower()) == name:
            raise ValueError(f"tests: {name} is also the name of a test that a `count` makes")
        if seen.setdefault(name.lower(), name) != name:
            raise ValueError(f"tests: {name} and {seen[name.lower()]} differ only in letter case")
    for name in names:
        for folder in PurePosixPath(name.lower()).parents:
            if str(folder) in seen:
                raise ValueError(f"tests: {seen[str(folder)]} is both a test and the folder of {name}")
