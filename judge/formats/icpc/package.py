"""What problem.yaml says, in the same terms for every version of the format."""

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from judge.base.documents import MAX_BYTES, Schema, read_bounded
from judge.base.errors import InputError, PackageError
from judge.checkers import check_arguments
from judge.formats.icpc import CONFIG, DOMJUDGE_CONFIG, schemas
from judge.formats.icpc.judging_programs import JudgingPrograms
from judge.formats.programs import read_program
from judge.formats.tree import Tree, exact
from judge.languages.definitions import counts_as
from judge.model import (
    Case,
    Checker,
    Interactive,
    Limits,
    Problem,
    Program,
    Task,
)

CURRENT, DRAFT, LEGACY = "2025-09", "2023-07", "legacy"
_VERSIONS = {
    CURRENT: CURRENT,
    "2025-09-draft": CURRENT,
    DRAFT: DRAFT,
    "2023-07-draft": DRAFT,
    LEGACY: LEGACY,
    "legacy-icpc": LEGACY,
}
_TYPES = ("pass-fail", "scoring", "multi-pass", "interactive", "submit-answer")
_LANGUAGES = {"cpp": ("cpp", "cpp20"), "python3": ("python3", "pypy3")}
_VALID_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.+-]*")
_PYTHON2 = re.compile(rb"#!.*python2")
_CONSTANT = re.compile(rb"\{\{(\w+)(?:\.(\w+))?\}\}")
_LATEX_CONSTANT = re.compile(rb"\\constant\s*\{(\w+)(?:\.(\w+))?\}")


class Package:
    """An ICPC package whose test data need not exist yet."""

    def __init__(self, source: Problem | Path, encoding: str | None = None) -> None:
        root = source if isinstance(source, Path) else source.root
        if root is None:
            raise InputError("this problem was not read from a package")
        self.tree = Tree(root, encoding)
        if not self.tree.find(DOMJUDGE_CONFIG):
            self.tree.file(CONFIG)
        declared = str(self.tree.yaml(CONFIG, {"type": "object"}).get("problem_format_version", LEGACY))
        if declared not in _VERSIONS:
            raise self.tree.unsupported(CONFIG, f"problem_format_version {declared}")
        self.version = _VERSIONS[declared]
        schema = schemas.LEGACY_PROBLEM if self.version == LEGACY else schemas.PROBLEM
        stated = self.tree.yaml(CONFIG, schema)
        self.config: dict[str, Any] = {key: value for key, value in stated.items() if value is not None}
        self.settings: dict[str, Any] = self.config.get("limits") or {}
        self.types = {*self._stated_types(), *self.config.get("validation", "").split()}
        self.extensions: dict[str, Any] = self.config.get(schemas.OURS, {})
        """What the format cannot say."""
        self.judging = JudgingPrograms(self)
        self._checkers: dict[tuple[str | None, tuple[str, ...]], Checker] = {}

    def _stated_types(self) -> list[str]:
        """DOMjudge and BAPCtools write several in one string: `pass-fail interactive`."""
        words = " ".join(as_list(self.config.get("type", []))).replace(",", " ").split()
        for word in words:
            if word not in _TYPES:
                raise self.tree.error(CONFIG, f"type: `{word[:40]}` is not one of {', '.join(_TYPES)}")
        return words

    @property
    def scoring(self) -> bool:
        return "scoring" in self.types

    @property
    def time_resolution(self) -> Fraction:
        return exact(self.settings.get("time_resolution", 1))

    @property
    def time_multipliers(self) -> tuple[Fraction, Fraction]:
        """From the slowest accepted run to the limit, and from the limit to the fastest one too slow."""
        if self.version == LEGACY:
            found = self.settings
            return exact(found.get("time_multiplier", 5)), exact(found.get("time_safety_margin", 2))
        found = self.settings.get("time_multipliers", {})
        return exact(found.get("ac_to_time_limit", 2)), exact(found.get("time_limit_to_tle", 1.5))

    @cached_property
    def time_limit(self) -> float | None:
        """From problem.yaml, or from the files in which DOMjudge and Kattis keep a legacy one."""
        given: dict[str, float] = {}
        if "time_limit" in self.settings:
            limit = self.settings["time_limit"]
            if self.version == CURRENT and exact(limit) % self.time_resolution:
                step = float(self.time_resolution)
                raise self.tree.error(CONFIG, f"time_limit is not a multiple of time_resolution ({step:g})")
            given[CONFIG] = float(limit)
        for name, key in ((DOMJUDGE_CONFIG, r"timelimit\s*="), (".timelimit", "")):
            if text := self.ini_value(name, key):
                if re.fullmatch(r"[0-9]{1,4}(\.[0-9]*)?|\.[0-9]+", text) and float(text):
                    given[name] = float(text)
                elif not given:
                    raise self.tree.error(name, f"`{text[:40]}` is not a time limit in seconds")
        if len(set(given.values())) > 1:
            limits = ", ".join(f"{seconds:g} s in {name}" for name, seconds in given.items())
            self.tree.notice(f"the time limits differ, and the first is used: {limits}")
        return next(iter(given.values()), None)

    def ini_value(self, name: str, key: str) -> str:
        """What follows the pattern `key` on the first line that has it, without quotes or a comment."""
        path = self.tree.find(name)
        for line in self.tree.text(path).splitlines() if path else ():
            if found := re.match(rf"{key}([^;#]+)", line.strip(), re.IGNORECASE):
                return found[1].strip().strip("'\"")
        return ""

    @cached_property
    def limits(self) -> Limits:
        return Limits(
            cpu_seconds=self.time_limit or float(self.time_resolution),
            memory_mib=int(self.settings.get("memory", 2048)),
            output_mib=int(self.settings.get("output", 8)),
        )

    def entries(self, folder: Path | str) -> dict[str, bool]:
        """As `Tree.entries`, without the names that the format tells a judge to pass over."""
        found = self.tree.entries(folder)
        for name in [name for name in found if not _VALID_NAME.fullmatch(name)]:
            path = self.tree.name_of(self.tree.root / folder / name)
            self.tree.notice(f"{path} is left out: names may hold only A-Z, a-z, 0-9, `_`, `.` and `-`")
            del found[name]
        return found

    def statement_with_constants(self, content: bytes, path: Path) -> bytes:
        """LaTeX also has `\\constant{name}`."""
        content = self.with_constants(content, path)
        return content if path.suffix == ".md" else self.with_constants(content, path, _LATEX_CONSTANT)

    def with_constants(self, content: bytes, path: Path | str, mark: re.Pattern[bytes] = _CONSTANT) -> bytes:
        """The content with each `{{name}}` and `{{name.variant}}` filled in."""
        constants = self.config.get("constants", {})

        def value_of(match: re.Match[bytes]) -> bytes:
            variants = constants.get(match[1].decode(), {})
            if not isinstance(variants, dict):
                variants = {"value": variants}
            value = variants.get((match[2] or b"value").decode())
            text = match[0] if value is None else str(value).encode("utf-8", "replace")
            self.tree.reserve(path, len(text))
            return text

        return mark.sub(value_of, content) if constants else content

    def yaml(self, name: Path | str, schema: Schema) -> Any:
        """As `Tree.yaml`, with constants."""
        path = self.tree.find(name)
        if path is None:
            return {}
        content = self.with_constants(read_bounded(path), path)
        if len(content) > MAX_BYTES:
            raise self.tree.error(path, "too large once its constants are filled in")
        return self.tree.parse_yaml(content, path, schema)

    def stated_about(self, program: Path) -> Mapping[str, Any]:
        """Its entry in `judgebox.programs`."""
        stated: Mapping[str, Any] = self.extensions.get("programs", {}).get(self.tree.name_of(program), {})
        return stated

    def program(
        self, path: Path, language: str | None = None, entry: str | None = None, *, trusted: bool = True
    ) -> Program:
        stated = self.stated_about(path)
        language, entry = language or stated.get("language"), entry or stated.get("entrypoint")
        program = read_program(self.tree, path, language, entry=entry, trusted=trusted)
        if (
            language is None
            and counts_as(program.language) == "python3"
            and any(map(_PYTHON2.match, program.files.values()))
        ):
            program = read_program(self.tree, path, "python2", entry=entry, trusted=trusted)
        files = {name: self.with_constants(content, path) for name, content in program.files.items()}
        return replace(program, files=files)

    @cached_property
    def output_validator(self) -> Program | None:
        makes_passes = "multi-pass" in self.types and not self.judging.has_own_interactor
        is_needed = "custom" in self.types or makes_passes or self.judging.validator_talks
        names = ("output_validator", "output_validators")
        folder = next((self.tree.root / name for name in names if self.entries(name)), None)
        if folder is None:
            if is_needed:
                raise self.tree.error(CONFIG, "this type of problem needs an output validator")
            return None
        if self.version == LEGACY and not is_needed:
            if folder.name == "output_validators":
                raise self.tree.error(CONFIG, "there is an output validator, but no `validation: custom`")
            self.tree.notice(f"{folder.name}/ is used, as in DOMjudge 9, without `validation: custom`")
        return self.judging.program_in(folder)

    def checker(self, args: tuple[str, ...], source: Path | str, comparison: str | None = None) -> Checker:
        """The checker for the `output_validator_args` and the `judgebox.checker` that `source` gave."""
        if (comparison, args) not in self._checkers:
            try:
                checker = self.judging.checker(args, comparison)
                check_arguments(checker)
            except PackageError:
                raise
            except InputError as error:
                raise self.tree.error(source, str(error)) from error
            self._checkers[comparison, args] = checker
        return self._checkers[comparison, args]

    @property
    def task(self) -> Task:
        return self.judging.task

    def for_task(self, case: Case) -> Case:
        """In an interactive problem, what the format calls the output validator is the interactor."""
        if not self.judging.validator_talks:
            if case.checker.program is None:
                return case
            from judge.checkers.testlib import with_group_for_checker

            return with_group_for_checker(case)
        is_checked = isinstance(self.task, Interactive) and self.task.is_checked
        checker = Checker("tokens", ("case_sensitive",)) if is_checked else Checker()
        return replace(case, checker=checker, interactor_args=case.checker.args)


def as_package(source: Package | Problem | Path) -> Package:
    return source if isinstance(source, Package) else Package(source)


def language_ids(code: str) -> tuple[str, ...]:
    """Our languages for a code of the format."""
    return _LANGUAGES.get(code, (code,))


def as_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def as_words(values: list[str | float]) -> tuple[str, ...]:
    return tuple(map(str, values))


def validator_arguments(given: list[Any] | Mapping[str, list[Any]]) -> dict[str, tuple[str, ...]]:
    """`input_validator_args` as a Case holds them."""
    if isinstance(given, list):
        return {"*": as_words(given)} if given else {}
    return {name: as_words(words) for name, words in given.items()}
