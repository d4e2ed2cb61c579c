"""From config.yaml to a Problem."""

import math
import os
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from judge.base.blob import EMPTY, Blob
from judge.formats.common import case_name, file_io, note_missing_answers, statements_in
from judge.formats.datafiles import first_and_others
from judge.formats.hydro import schemas
from judge.formats.hydro.config import (
    BUILT_IN_CHECKERS,
    OUTPUT_MIB,
    is_script_or_source,
    language_ids,
    read_config,
)
from judge.formats.hydro.graders import LANGUAGES, SCRIPT, Graders, graders_in
from judge.formats.hydro.subtasks import Entry, find_subtasks, in_order, share_out
from judge.formats.materials import FolderMaterials
from judge.formats.programs import read_tool
from judge.formats.tree import Tree, exact
from judge.formats.unused_programs import CHECKER, program_notices
from judge.model import (
    Aggregation,
    Batch,
    Case,
    Checker,
    GraderNames,
    Group,
    Interactive,
    Interactor,
    Limits,
    Problem,
    Program,
    Task,
)
from judge.model.scoring import combine

_CHECKER_TYPES = ("testlib", "kattis", "lemon", "syzoj", "hustoj", "qduoj")
_MILLISECONDS = {"": 1000, "s": 1000, "m": 1, "ms": 1, "u": 0.001, "us": 0.001}
_MEBIBYTES = {unit + b: size for unit, size in (("k", 1 / 1024), ("m", 1), ("g", 1024)) for b in ("", "b")}
_LIKE_A_TEST = re.compile(r"(?i)\.(in|inp|out|ans)(\d*|\.txt)$")
# What Hydro hands a checker beside the three files.
_EXTRAS = re.compile(rb"""HYDRO_[A-Z_]+|(?<=["'/])user_code(?=["'])|(?<=["'])code(?=["'])""")
_STANDARD = re.compile(r"\.(cc\.cc\w+)$")
_BUILD = b"#!/bin/sh\ncd hydro && exec bash compile.sh\n"
_RUN = b'#!/bin/sh\ncp "$(dirname "$0")"/hydro/* . && exec bash execute.sh "$@"\n'


def read_hydro(root: Path, problem_id: str, encoding: str | None = None) -> Problem:
    package = _HydroPackage(Tree(root, encoding))
    tree, config = package.tree, package.config
    groups = package.groups()
    secret = Group("secret", groups, Fraction(sum(group.max_score or 0 for group in groups)))
    note_missing_answers(tree, secret, package.task)
    about = tree.yaml("problem.yaml", schemas.ABOUT)
    name = config.get("filename") if not package.interactive else None
    codes = config.get("langs")
    return Problem(
        id=problem_id,
        title=str(about.get("title", problem_id)),
        secret=secret,
        limits=package.limits(config),
        format="hydro",
        root=tree.root,
        statements=statements_in(tree),
        file_io=file_io(tree, package.path, [f"{name}.in"], f"{name}.out") if name else None,
        task=package.task,
        languages=tuple(dict.fromkeys(id for code in codes for id in language_ids(code))) if codes else None,
        included=package.included,
        grader=package.grader,
        notices=tree.notices(),
        materials=FolderMaterials(tree.root, "additional_file"),
    )


def _with_usual_name(program: Program) -> Program:
    """`check.cc.cc17` as `check.cpp`, which compilers know."""
    files = {_STANDARD.sub(".cpp", name): content for name, content in program.files.items()}
    return replace(program, files=files, entry=_STANDARD.sub(".cpp", program.entry or ""))


class _HydroPackage:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        folder = tree.find("testdata")
        self._folder = folder if folder and not tree.find("config.yaml") else tree.root
        self.path, self.config = read_config(tree, self._folder)
        self.interactive = self.config.get("type") == "interactive"
        self._checker = self._read_checker()
        self.task: Task = Batch()
        if self.interactive and self._checker.program:
            self.task = Interactive(Interactor(self._checker.name, self._checker.program))
            self._checker = Checker()
        extras = {Path(name).name: self._file(name) for name in self.config.get("user_extra_files", [])}
        self.included, self.grader = self._read_included(extras)
        self._files = {name: Blob(path) for name, path in extras.items() if not is_script_or_source(name)}
        self._names: set[str] = set()

    def _read_included(self, extras: dict[str, Path]) -> tuple[Graders, GraderNames | None]:
        tree = self.tree
        found = (
            graders_in({name: tree.source(path) for name, path in extras.items()})
            if SCRIPT in extras
            else None
        )
        known = {SCRIPT, *(name for files in found[0].values() for name in files)} if found else set()
        for name in filter(is_script_or_source, sorted(extras.keys() - known)):
            raise tree.unsupported(self.path, f"scripts or sources among user_extra_files ({name})")
        if found:
            return {
                each: files for name, files in found[0].items() for each in language_ids(LANGUAGES[name][0])
            }, found[1]
        headers = {name: tree.source(path) for name, path in extras.items() if path.suffix in (".h", ".hpp")}
        return {"default": headers} if headers else {}, None

    def groups(self) -> tuple[Group, ...]:
        subtasks = in_order(self._subtasks())
        groups: dict[str, Group] = {}
        # What depending on each subtask comes to. One that is not run only passes on what it depends on.
        gates: dict[str, tuple[str, ...]] = {}
        for number, (subtask, score) in enumerate(
            zip(subtasks, share_out(Fraction(100), subtasks), strict=True), 1
        ):
            name = f"subtask{subtask.get('id', number)}"
            named = [f"subtask{earlier}" for earlier in subtask.get("if", [])]
            if name in gates:
                raise self.tree.error(self.path, f"{name} is given twice")
            if later := [needed for needed in named if needed not in gates]:
                raise self.tree.error(self.path, f"{name} depends on {later[0]}, which is not an earlier one")
            gates[name] = requires = tuple(dict.fromkeys(each for needed in named for each in gates[needed]))
            if self._is_run(name, subtask, score):
                groups[name] = replace(self._group(name, subtask, score), requires=requires)
                gates[name] = (name,)
            for needed in requires:
                if groups[needed].aggregation is Aggregation.MAX and groups[needed].children[1:]:
                    self.tree.notice(
                        f"what depends on {needed} needs all its tests to pass; "
                        "Hydro stops a `max` subtask at full points, and may overlook a later failure"
                    )
        return tuple(groups.values())

    def _is_run(self, name: str, subtask: Entry, score: Fraction) -> bool:
        """Hydro stops a `min` subtask at 0 points and a `max` one at full points, even before any test."""
        if not subtask.get("cases"):
            if score:
                raise self.tree.error(self.path, f"{name} has points, but no cases")
            return False
        if score or subtask.get("type") == "sum":
            return True
        self.tree.notice(
            f"{name} is worth 0 points, so, as in Hydro, it is not run and holds no other subtask back; "
            "give it `type: sum` to have it judged"
        )
        return False

    def limits(self, *levels: Entry) -> Limits:
        """From the first level that gives each."""
        time = next((level["time"] for level in levels if level.get("time")), 1000)
        memory = next((level["memory"] for level in levels if level.get("memory")), 256)
        return Limits(
            cpu_seconds=self._amount("time", time, _MILLISECONDS, 86_400_000) / 1000,
            memory_mib=math.ceil(self._amount("memory", memory, _MEBIBYTES, 1 << 20)),
            output_mib=OUTPUT_MIB,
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

    def _file(self, name: str) -> Path:
        return self.tree.file(self._folder / name)

    def _read_checker(self) -> Checker:
        kind = "testlib" if self.interactive else self.config.get("checker_type", "default")
        if kind in BUILT_IN_CHECKERS:
            if "checker" not in self.config:
                self.tree.notice(*program_notices(os.listdir(self._folder), [CHECKER]))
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
        if code == "auto" and (ending := _STANDARD.search(name)):
            code = ending[1]
        language = (
            None if code == "auto" else language_ids(code.removesuffix(".jvm"))[-1 if "cc2" in code else 0]
        )
        extras = [self._file(extra) for extra in self.config.get("judge_extra_files", [])]
        main = self._file(name)
        if {SCRIPT, "execute.sh"} <= {path.name for path in extras}:
            program = self._scripted(main, extras)
        else:
            program = read_tool(self.tree, main, language, [path for path in extras if path.name != name])
            program = _with_usual_name(program)
        used = _EXTRAS.search(self.tree.source(main))
        if used and (used[0] != b"code" or kind == "syzoj"):
            raise self.tree.unsupported(self._folder / name, f"a {role} that reads `{used[0].decode()}`")
        return Checker(f"hydro-{kind}", program=program)

    def _scripted(self, main: Path, extras: list[Path]) -> Program:
        """A checker that its own scripts build and start. They get it as foo.EXT, and pass on `foo`."""
        files = {f"hydro/{path.name}": self.tree.source(path) for path in extras}
        files[f"hydro/foo{'.cc' if main.suffix == '.cpp' else main.suffix}"] = self.tree.source(main)
        return Program(main.name, "script", {**files, "build": _BUILD, "run": _RUN})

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
        used = {case[role] for subtask in found for case in subtask["cases"] for role in ("input", "output")}
        if not used:
            raise self.tree.error(self.path, "lists no cases, and there are no files such as 1.in with 1.out")
        if declared:
            self.tree.notice(
                "the subtasks list no cases, so each gets those whose file names have its id; "
                "Hydro would pass over their settings"
            )
        if unused := sorted(filter(_LIKE_A_TEST.search, names - used - self._files.keys())):
            rule = "Hydro takes only numbered inputs with answers"
            self.tree.notice(f"not used: {first_and_others(unused)}; {rule}")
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
        if aggregation is Aggregation.MAX and max(scores) > score:
            self.tree.notice(
                f"{name} has a case worth more than itself, and scores as its best case; "
                "Hydro may stop at the subtask's own score"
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
