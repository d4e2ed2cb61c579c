"""Which of a student's files answers which problem. Every other file is listed with its reason."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from judge.base.errors import InputError
from judge.contest.files import MAX_SOURCE_KIB, Node, clean_name
from judge.contest.helpers import helpers_of
from judge.languages import detect_language, get_language, make_program
from judge.model import Program

MAX_RIVALS = 50
# What browsers, file managers and Canvas add to the name of a second copy.
_COPY_MARK = re.compile(r"(?: ?\(\d+\)|-\d+| - copy| - 副本)$")


class Skipped(NamedTuple):
    file: str
    reason: str


@dataclass(frozen=True, slots=True)
class Submission:
    main: Node
    language: str
    helpers: tuple[Node, ...] = ()

    def load(self) -> Program:
        program = make_program(self.main.name, Path(self.main.path).read_bytes(), self.language)
        if not self.helpers:
            return program
        files = dict(program.files)
        for helper in self.helpers:
            files |= make_program(helper.name, Path(helper.path).read_bytes(), self.language).files
        return replace(program, files=files, entry=next(iter(program.files)))


@dataclass
class Work:
    """What one student sent."""

    submissions: dict[str, Submission] = field(default_factory=dict)
    """By problem id."""
    doubts: dict[str, str] = field(default_factory=dict)
    """By problem id, why the grader must look before there can be a score."""
    skipped: list[Skipped] = field(default_factory=list)


class Matcher:
    def __init__(
        self, problems: Sequence[str], aliases: Iterable[tuple[str, str]] = (), languages: Iterable[str] = ()
    ) -> None:
        """`aliases` are (name, problem) pairs. `languages` take over the extensions that they share."""
        self._problems = problems
        self._by_name = {_fold(problem): problem for problem in problems}
        if len(self._by_name) < len(problems):
            raise InputError(f"two problems have the same id, letter case aside: {', '.join(problems)}")
        ids = dict(self._by_name)
        for name, target in aliases:
            if (problem := ids.get(_fold(target))) is None:
                raise InputError(f"--as {name}={target}: the problems are {', '.join(problems)}")
            stem = os.path.splitext(name)[0] if detect_language(name) else name
            if (taken := self._by_name.setdefault(_fold(stem), problem)) != problem:
                raise InputError(f"--as {name}={target}: {name} already stands for {taken}")
        self._languages = {
            extension: language.id
            for language in map(get_language, languages)
            for extension in language.extensions
        }

    def problem_of(self, node: Node) -> str | None:
        return self._problem_named(node.name)

    def match(self, files: Sequence[tuple[tuple[str, ...], Node]]) -> Work:
        """Match one student's files, each given with the folders that lead to it."""
        work = Work()
        reasons = {node: _complaint(node) for _, node in files}
        siblings: dict[tuple[str, ...], dict[str, Node]] = defaultdict(dict)
        claims: dict[str, list[tuple[int, tuple[str, ...], Node]]] = defaultdict(list)
        for folders, node in files:
            if not reasons[node] and not self.problem_of(node):
                siblings[folders][node.name] = node
            try:
                problem, strength = self._claim(folders, node)
            except InputError as error:
                reasons[node] = reasons[node] or str(error)
            else:
                if not reasons[node]:
                    claims[problem].append((strength, folders, node))
        for problem, claimed in claims.items():
            best = max(strength for strength, _, _ in claimed)
            rivals = [(folders, node) for strength, folders, node in claimed if strength == best]
            try:
                chosen = self._choose(rivals, siblings)
            except InputError as error:
                work.doubts[problem] = reason = str(error)
            else:
                work.submissions[problem] = chosen
                reason = f"{chosen.main.name} was graded for {problem} instead"
            reasons.update((node, reason) for _, _, node in claimed)
        for node in (node for node in reasons if node.closed):
            for problem in (problem for problem in self._problems if problem not in work.submissions):
                work.doubts.setdefault(problem, f"{node.shown}: {node.complaint}")
        used = {node for chosen in work.submissions.values() for node in (chosen.main, *chosen.helpers)}
        work.skipped = [Skipped(node.shown, reason) for node, reason in reasons.items() if node not in used]
        return work

    def _claim(self, folders: tuple[str, ...], node: Node) -> tuple[str, int]:
        """The problem that a file is meant for, and how surely. InputError gives the reason for none."""
        if not detect_language(node.name):
            raise InputError("not a source file in a known language")
        by_file = self._problem_named(node.name)
        by_folder = next(filter(None, map(self._problem_named, reversed(folders))), None)
        if by_file and by_folder and by_file != by_folder:
            raise InputError(f"named for {by_file}, but in the folder of {by_folder}")
        if by_file:
            return by_file, 2
        if by_folder:
            return by_folder, 1
        if len(self._problems) == 1:
            return self._problems[0], 0
        raise InputError("named for none of the problems")

    def _choose(
        self,
        rivals: Sequence[tuple[tuple[str, ...], Node]],
        siblings: Mapping[tuple[str, ...], dict[str, Node]],
    ) -> Submission:
        """The one program among equally likely files. Guessing could give a wrong score, so it never does."""
        if len(rivals) > MAX_RIVALS:
            raise InputError(f"ambiguous: any of {len(rivals)} files could be meant")
        try:
            options = [
                Submission(node, self._language(node), tuple(helpers_of(node, siblings[folders])))
                for folders, node in rivals
            ]
            helpers = {helper for option in options for helper in option.helpers}
            options = [option for option in options if option.main not in helpers] or options
            if len(options) == 1 or len({_contents(option) for option in options}) == 1:
                return min(options, key=lambda option: len(option.main.shown))
        except OSError as error:
            raise InputError(f"a file cannot be read ({error.strerror})") from error
        raise InputError(f"ambiguous: {' or '.join(option.main.shown for option in options)}")

    def _problem_named(self, name: str) -> str | None:
        stem = _fold(name)
        while stem not in self._by_name and detect_language(stem):  # Windows hides the first of `a.cpp.cpp`
            stem = os.path.splitext(stem)[0]
        return self._by_name.get(stem) or self._by_name.get(_COPY_MARK.sub("", stem))

    def _language(self, node: Node) -> str:
        return self._languages.get(os.path.splitext(node.name)[1].lower()) or str(detect_language(node.name))


def _fold(name: str) -> str:
    return clean_name(name).casefold()


def _complaint(node: Node) -> str:
    if not node.complaint and os.lstat(node.path).st_size > MAX_SOURCE_KIB << 10:
        return f"larger than {MAX_SOURCE_KIB} KiB"
    return node.complaint


def _contents(submission: Submission) -> tuple[str | bytes, ...]:
    nodes = (submission.main, *submission.helpers)
    return submission.language, *(Path(node.path).read_bytes() for node in nodes)
