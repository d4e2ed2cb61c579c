"""From config.yaml to a Problem."""

import math
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from judge.base.blob import EMPTY, Blob
from judge.formats.common import case_name, file_io, statements_in
from judge.formats.hydro import schemas
from judge.formats.hydro.subtasks import Entry, find_subtasks, in_order, share_out
from judge.formats.materials import FolderMaterials
from judge.formats.programs import read_tool
from judge.formats.tree import Tree, exact
from judge.model import (
    Aggregation,
    Batch,
    Case,
    Checker,
    Group,
    Interactive,
    Interactor,
    Limits,
    Problem,
    Task,
)
from judge.model.scoring import combine

_LANGUAGES = {
    "c": ("c",),
    "cc": ("cpp", "cpp20"),
    "cpp": ("cpp", "cpp20"),
    "py": ("python3", "pypy3"),
    "py3": ("python3", "pypy3"),
    "java": ("java",),
    "rs": ("rust",),
    "go": ("go",),
    "js": ("javascript",),
    "pas": ("pascal",),
}
_CHECKER_TYPES = ("testlib", "kattis", "lemon", "syzoj", "hustoj", "qduoj")
_MILLISECONDS = {"": 1000, "s": 1000, "m": 1, "ms": 1, "u": 0.001, "us": 0.001}
_MEBIBYTES = {unit + b: size for unit, size in (("k", 1 / 1024), ("m", 1), ("g", 1024)) for b in ("", "b")}
_OUTPUT_MIB = 32
# What Hydro hands a checker beside the three files.
_EXTRAS = re.compile(rb"""HYDRO_[A-Z_]+|(?<=["'/])user_code(?=["'])|(?<=["'])code(?=["'])""")


def read_hydro(root: Path, problem_id: str, encoding: str | None = None) -> Problem:
    package = _HydroPackage(Tree(root, encoding))
    tree, config = package.tree, package.config
    groups = package.groups()
    about = tree.yaml("problem.yaml", schemas.ABOUT)
    name = config.get("filename") if not package.interactive else None
    codes = config.get("langs")
    return Problem(
        id=problem_id,
        title=str(about.get("title", problem_id)),
        secret=Group("secret", groups, Fraction(sum(group.max_score or 0 for group in groups))),
        limits=package.limits(config),
        format="hydro",
        root=tree.root,
        statements=statements_in(tree),
        file_io=file_io(tree, package.path, [f"{name}.in"], f"{name}.out") if name else None,
        task=package.task,
        languages=tuple(dict.fromkeys(id for code in codes for id in _language_ids(code))) if codes else None,
        included={"default": package.headers} if package.headers else {},
        notices=tree.notices(),
        materials=FolderMaterials(tree.root, "additional_file"),
    )


def _language_ids(code: str) -> tuple[str, ...]:
    """`cc.cc17o2` is a kind of `cc`."""
    return _LANGUAGES.get(code.partition(".")[0], (code,))


class _HydroPackage:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        folder = tree.find("testdata")
        self._folder = folder if folder and not tree.find("config.yaml") else tree.root
        self.path = tree.find(self._folder / "config.yml") or self._folder / "config.yaml"
        self.config: Entry = tree.yaml(self.path, schemas.CONFIG)
        self.interactive = self.config.get("type") == "interactive"
        self._refuse()
        self._checker = self._read_checker()
        self.task: Task = Batch()
        if self.interactive and self._checker.program:
            self.task = Interactive(Interactor(self._checker.name, self._checker.program))
            self._checker = Checker()
        extras = {Path(name).name: self._file(name) for name in self.config.get("user_extra_files", [])}
        self._files = {name: Blob(path) for name, path in extras.items()}
        self.headers = {
            name: tree.source(path) for name, path in extras.items() if path.suffix in (".h", ".hpp")
        }
        self._names: set[str] = set()

    def groups(self) -> tuple[Group, ...]:
        subtasks = in_order(self._subtasks())
        groups: dict[str, Group] = {}
        for number, (subtask, score) in enumerate(
            zip(subtasks, share_out(Fraction(100), subtasks), strict=True), 1
        ):
            name = f"subtask{subtask.get('id', number)}"
            requires = tuple(f"subtask{earlier}" for earlier in subtask.get("if", []))
            if name in groups or not subtask.get("cases"):
                raise self.tree.error(self.path, f"{name} is given twice, or has no cases")
            if later := [needed for needed in requires if needed not in groups]:
                raise self.tree.error(self.path, f"{name} depends on {later[0]}, which is not an earlier one")
            groups[name] = replace(self._group(name, subtask, score), requires=requires)
        return tuple(groups.values())

    def limits(self, *levels: Entry) -> Limits:
        """From the first level that gives each."""
        time = next((level["time"] for level in levels if level.get("time")), 1000)
        memory = next((level["memory"] for level in levels if level.get("memory")), 256)
        return Limits(
            cpu_seconds=self._amount("time", time, _MILLISECONDS, 86_400_000) / 1000,
            memory_mib=math.ceil(self._amount("memory", memory, _MEBIBYTES, 1 << 20)),
            output_mib=_OUTPUT_MIB,
        )

    def _amount(self, key: str, given: Any, units: dict[str, float], most: int) -> float:
        """A bare number is in milliseconds or mebibytes."""
        match = re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]*)?)([a-z]*)", str(given).lower())
        bare = not isinstance(given, str) or given.isdecimal()
        amount = float(match[1]) * (1 if bare else units.get(match[2], 0)) if match else 0
        if not 0 < amount <= most:
            example = "1500ms or 2s" if key == "time" else "256m"
            raise self.tree.error(self.path, f"{key}: `{given}` is not a limit such as {example}")
        return amount

    def _refuse(self) -> None:
        config = self.config
        if config.get("type", "default") not in ("default", "interactive"):
            raise self.tree.unsupported(self.path, f"problems of type {config['type']}")
        if config.get("multi_pass", 1) > 1:
            raise self.tree.unsupported(self.path, "Hydro's multi_pass")
        if config.get("redirect"):
            raise self.tree.unsupported(self.path, "test data that belongs to another problem (redirect)")
        for key in ("time_limit_rate", "memory_limit_rate"):
            if any(rate != 1 for rate in config.get(key, {}).values()):
                raise self.tree.unsupported(self.path, f"limits that depend on the language ({key})")
        for name in config.get("user_extra_files", []):
            if Path(name).suffix[1:] in ("sh", *_LANGUAGES):
                raise self.tree.unsupported(self.path, f"scripts or sources among user_extra_files ({name})")
        if self.tree.find(self._folder / "config.ini") and not config:
            raise self.tree.unsupported(self._folder / "config.ini", "Vijos's config.ini")

    def _file(self, name: str) -> Path:
        return self.tree.file(self._folder / name)

    def _read_checker(self) -> Checker:
        kind = "testlib" if self.interactive else self.config.get("checker_type", "default")
        if kind in ("default", "strict"):
            return Checker(f"hydro:{kind}")
        if kind not in _CHECKER_TYPES:
            raise self.tree.error(self.path, f"unknown checker_type `{kind}`")
        role = "interactor" if self.interactive else "checker"
        source = self.config.get(role)
        if not source:
            raise self.tree.error(self.path, f"no {role} is given")
        name, code = (
            (source, "auto") if isinstance(source, str) else (source["file"], source.get("lang", "auto"))
        )
        if "." not in name:
            feature = f"the checkers that come with Hydro ({name}); add {name}.cpp and testlib.h, and name it"
            raise self.tree.unsupported(self.path, feature)
        language = None if code == "auto" else _language_ids(code)["cc2" in code]
        extras = [self._file(extra) for extra in self.config.get("judge_extra_files", [])]
        program = read_tool(
            self.tree, self._file(name), language, [path for path in extras if path.name != name]
        )
        used = _EXTRAS.search(program.files[program.entry or ""])
        if used and (used[0] != b"code" or kind == "syzoj"):
            raise self.tree.unsupported(self._folder / name, f"a {role} that reads `{used[0].decode()}`")
        return Checker(f"hydro-{kind}", program=program)

    def _subtasks(self) -> list[Entry]:
        if self.config.get("cases"):
            return [{"type": "sum", "cases": self.config["cases"]}]
        declared: list[Entry] = self.config.get("subtasks", [])
        if any(subtask.get("cases") for subtask in declared):
            return declared
        names = {name for name, is_folder in self.tree.entries(self._folder).items() if not is_folder}
        for folder in ("input", "output"):
            if (self._folder / folder).is_dir():
                names |= {f"{folder}/{name}" for name in self.tree.entries(self._folder / folder)}
        found = find_subtasks(names, declared)
        used = {case["input"] for subtask in found for case in subtask["cases"]}
        if not used:
            raise self.tree.error(self.path, "lists no cases, and there are no files such as 1.in with 1.out")
        for name in sorted(name for name in names - used if name.lower().endswith(".in"))[:1]:
            self.tree.notice(f"{name} is not used: Hydro takes only inputs with a number and an answer")
        return found

    def _group(self, name: str, subtask: Entry, score: Fraction) -> Group:
        aggregation = Aggregation(subtask.get("type", "min"))
        entries = in_order(subtask["cases"])
        if aggregation is Aggregation.SUM:
            scores = share_out(score, entries)
        else:
            scores = [exact(entry.get("score", 0)) or score for entry in entries]
        cases = tuple(self._case(f"{name}/", *pair, subtask) for pair in zip(entries, scores, strict=True))
        if aggregation is Aggregation.MIN and min(scores) > score:
            raise self.tree.unsupported(
                self.path, f"cases that are all worth more than their subtask ({name})"
            )
        return Group(name, cases, combine(aggregation, scores), aggregation)

    def _case(self, prefix: str, entry: Entry, score: Fraction, subtask: Entry) -> Case:
        checker = self._checker
        if checker.name == "hydro-lemon":
            checker = replace(checker, args=(f"{float(score):g}", "score", "message"))
        data = [
            self.tree.test_file(self._file(name)) if name and name != "/dev/null" else EMPTY
            for name in (entry.get("input"), entry.get("output"))
        ]
        limits = self.limits(entry, subtask, self.config)
        name = case_name(prefix, entry.get("input"), self._names)
        return Case(name, data[0], data[1], score, limits, checker, files=self._files)
