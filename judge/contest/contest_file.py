"""Reads a contest file. docs/contest.md describes it, and contest.schema.json has its keys."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from judge.base.decoding import check_encoding
from judge.base.documents import read_yaml
from judge.base.errors import InputError
from judge.checkers import BUILT_IN
from judge.contest.choosing import languages_by_extension
from judge.contest.definition import Contest, own_paths
from judge.contest.files import clean_name
from judge.contest.headings import Headings
from judge.contest.names import ProblemNames
from judge.contest.policy import Counted, Policy, read_penalty
from judge.contest.site_rules import Feedback, Scoring, SiteRules
from judge.formats.catalog import bundled_ids, load_problem, locate_problem
from judge.formats.foreign import config_at
from judge.grading.overrides import Overrides, apply_overrides
from judge.languages.flags import flag_lines, with_flag_lines
from judge.model import Problem, Rules

SCHEMA_FILE = Path(__file__).with_name("contest.schema.json")
_OPTIONS = [option.name for option in fields(Overrides)]
# Other judges take these limits in smaller units.
_SUSPECT_LIMITS = {"time_limit": (100, "seconds"), "memory_limit": (32768, "MiB")}


class _Entry(NamedTuple):
    problem: Problem
    path: Path
    overrides: Overrides
    points: Fraction | None
    aliases: list[str]
    has_title: bool


class ListedProblem(NamedTuple):
    """A problem that has not been read, since its tests may still have to be built."""

    spec: str | Path
    id: str | None
    """If the contest gives it another."""
    encoding: str | None
    overrides: Callable[[], Overrides]
    """Reads the problem, to check them against it."""


def list_problems(path: Path, encoding: str | None = None) -> tuple[list[ListedProblem], tuple[str, ...]]:
    """The problems of a contest file, and its notices."""
    document, notices = _document(path, encoding)
    return _Reader(path, document, encoding).listed(), notices


def read_contest_file(path: Path, encoding: str | None = None) -> Contest:
    """`encoding` is the grader's --encoding, which goes before the file's."""
    document, notices = _document(path, encoding)
    return _Reader(path, document, encoding).contest(notices)


def _document(path: Path, encoding: str | None) -> tuple[Any, tuple[str, ...]]:
    try:
        return read_yaml(path, json.loads(SCHEMA_FILE.read_bytes()), encoding)
    except InputError:
        if path.stem.lower() in ("judgebox", "problem", "init") and config_at(path):
            raise InputError(
                f"{path}: this is one problem's file; give its folder, or a contest file"
            ) from None
        raise


@dataclass(frozen=True)
class _Reader:
    path: Path
    top: Mapping[str, Any]
    encoding: str | None

    def contest(self, notices: tuple[str, ...]) -> Contest:
        top = self.top
        self._check_settings()
        entries = [self._entry(f"problems[{index}]", each) for index, each in enumerate(top["problems"])]
        problems = [entry.problem for entry in entries]
        aliases = [(name, entry.problem.id) for entry in entries for name in entry.aliases]
        with self._key("problems"):
            ProblemNames([problem.id for problem in problems], aliases)
        with self._key("late_penalty"):
            penalty = read_penalty(str(top.get("late_penalty", 0)))
        points = {entry.problem.id: entry.points for entry in entries if entry.points is not None}
        return Contest(
            problems,
            own_paths(problems, self.path, *(entry.path for entry in entries)),
            {entry.problem.id: entry.overrides for entry in entries},
            title=str(top.get("title", "")),
            policy=Policy(points, Counted(top["attempts"]) if "attempts" in top else None, penalty),
            submissions=[self._path(name) for name in _names(top.get("submissions", []))],
            aliases=aliases,
            languages=_names(top.get("languages", [])),
            encoding=self.encoding or top.get("encoding"),
            roster=self._path(top["roster"]) if "roster" in top else None,
            roster_encoding=top.get("roster_encoding"),
            roster_columns=list(top.get("roster_columns", {}).items()),
            marks_column=str(top["marks_column"]) if "marks_column" in top else None,
            show_secret=top.get("show_secret", False),
            notices=notices,
            start=datetime.fromisoformat(top["start"]) if "start" in top else None,
            end=datetime.fromisoformat(top["end"]) if "end" in top else None,
            titles={entry.problem.id: entry.problem.title for entry in entries if entry.has_title},
            site=self._site_rules(problems),
        )

    def _site_rules(self, problems: Sequence[Problem]) -> SiteRules:
        top, scoring = self.top, Scoring(self.top.get("scoring", Scoring.POINTS))
        is_icpc = scoring is Scoring.ICPC
        if is_icpc and "start" not in top:
            raise InputError(f"{self.path}: scoring: ICPC rules count minutes, so give a `start`")
        with self._key("freeze"):
            freeze = _freeze(top) if "freeze" in top else None
        usual_feedback = Feedback.VERDICT if is_icpc else Feedback.TESTS if "end" in top else Feedback.REASONS
        entries = (each if isinstance(each, dict) else {} for each in top["problems"])
        return SiteRules(
            scoring,
            int(top.get("penalty_minutes", SiteRules.penalty_minutes)),
            freeze,
            freeze_follows_end=not isinstance(top.get("freeze", ""), str),
            feedback=Feedback(top.get("feedback", usual_feedback)),
            signup=top.get("signup", False),
            scoreboard=top.get("scoreboard", True),
            takes_late_work="late_penalty" in top,
            kits={
                problem.id: _names(own.get("publish", [])) if own.get("kit", True) else None
                for problem, own in zip(problems, entries, strict=True)
            },
        )

    def listed(self) -> list[ListedProblem]:
        self._check_settings()
        return [self._listed(f"problems[{index}]", each) for index, each in enumerate(self.top["problems"])]

    def _listed(self, place: str, given: Any) -> ListedProblem:
        own = given if isinstance(given, dict) else {"problem": given}
        if "encoding" in own:
            with self._key(f"{place}.encoding"):
                check_encoding(own["encoding"])
        name = str(own["problem"])
        return ListedProblem(
            name if name in bundled_ids() else self._path(name).absolute(),
            clean_name(str(own["id"])) if "id" in own else None,
            self.encoding or {**self.top, **own}.get("encoding"),
            lambda: self._entry(place, given).overrides,
        )

    def _check_settings(self) -> None:
        checks: dict[str, Callable[[Any], object]] = {
            "encoding": check_encoding,
            "roster_encoding": check_encoding,
            "roster_columns": _check_columns,
            "languages": lambda value: languages_by_extension(_names(value)),
            "start": _moment,
            "end": _moment,
        }
        for key, check in checks.items():
            if key in self.top:
                with self._key(key):
                    check(self.top[key])
        if {"start", "end"} <= self.top.keys() and _moment(self.top["end"]) <= _moment(self.top["start"]):
            raise InputError(f"{self.path}: end: it must be after the start")

    def _entry(self, place: str, given: Any) -> _Entry:
        own = given if isinstance(given, dict) else {"problem": given}
        options = {key: value for key, value in {**self.top, **own}.items() if key in _OPTIONS}
        spec, _, encoding, _ = self._listed(place, given)
        with self._key(f"{place}.problem"):
            path = locate_problem(spec)
            problem = load_problem(path, encoding)
        id = clean_name(str(own.get("id", problem.id)))
        if not id or ("id" in own and "/" in id):
            raise InputError(f"{self.path}: {place}.id: give a name that a file can have")
        title = own.get("title", id if problem.title == problem.id else problem.title)
        notices = (*problem.notices, *_doubts(problem, options, own))
        problem = replace(problem, id=id, title=str(title), notices=notices)
        for key, value in options.items():
            with self._key(f"{place}.{key}" if key in own else key):
                options[key] = self._option(key, value, problem, encoding)
        points = Fraction(str(own["points"])) if "points" in own else None
        if points is not None and not problem.secret.max_score:
            raise InputError(f"{self.path}: {place}.points: {id} has no maximum score to scale")
        return _Entry(problem, path, Overrides(**options), points, _names(own.get("as", [])), "title" in own)

    def _option(self, key: str, value: Any, problem: Problem, encoding: str | None) -> Any:
        """As the command line would give it. It is tried at once, so that an error can name its key."""
        if key == "rules":
            return Rules(value)
        if key == "flags":
            with_flag_lines({}, flag_lines(value))
            return flag_lines(value)
        if key == "include_dirs":
            value = tuple(str(self._path(name).absolute()) for name in _names(value))
            apply_overrides(problem, Overrides(include_dirs=value))
        if key == "python_env":
            value = str(self._path(value).absolute())
            apply_overrides(problem, Overrides(python_env=value))
        if key == "memory_limit":
            return int(value)  # The schema takes 256.0 for a whole number.
        if key == "file_io":
            if value is False and problem.file_io is None:
                return None
            value = problem.id if value is True else "stdin,stdout" if value is False else str(value)
            apply_overrides(problem, Overrides(file_io=value))
        elif key == "checker":
            value = self._checker(value)
            apply_overrides(problem, Overrides(checker=value, encoding=encoding))
        return value

    def _checker(self, spec: str) -> str:
        """With a program's path taken from the contest file's folder."""
        path = re.sub(r"^[\w-]+:", "", spec)
        convention = spec.removesuffix(path)
        is_built_in = spec.partition(" ")[0] in BUILT_IN
        if is_built_in or not (convention or re.search(r"[./\\]", spec) or self._path(spec).exists()):
            return spec
        return convention + str(self._path(path).absolute())

    def _path(self, name: str) -> Path:
        return self.path.parent / os.path.expanduser(name.replace("\\", "/"))

    @contextmanager
    def _key(self, key: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            cause = re.sub(r"^--[a-z-]+ ", "", str(error))
            raise type(error)(f"{self.path}: {key}: {cause}") from error


def _names(value: Any) -> list[str]:
    return list(map(str, value if isinstance(value, list) else [value]))


def _check_columns(columns: Mapping[str, str]) -> None:
    try:
        Headings(list(columns.items()))
    except ValueError as error:
        raise InputError(str(error)) from None


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise InputError(f"{text!r} is no time; write it as 2027-03-01T08:00:00+07:00") from None


def _freeze(top: Mapping[str, Any]) -> datetime:
    if isinstance(top["freeze"], str):
        freeze = _moment(top["freeze"])
    elif "end" in top:
        freeze = _moment(top["end"]) - timedelta(minutes=top["freeze"])
    else:
        raise InputError("minutes count back from the end, so give an `end`")
    if "end" in top and freeze > _moment(top["end"]):
        raise InputError("it must not be after the end")
    return freeze


def _doubts(problem: Problem, options: Mapping[str, Any], own: Mapping[str, Any]) -> Iterator[str]:
    if "checker" in options.keys() - own and any(case.checker.program for case in problem.cases):
        yield "its own checker program is not used, as the contest file has a `checker` at the top"
    for key, (suspect, unit) in _SUSPECT_LIMITS.items():
        if options.get(key, 0) >= suspect:
            yield f"the contest's {key} is taken for {options[key]:g} {unit}"
