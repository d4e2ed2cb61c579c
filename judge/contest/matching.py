"""Which of a student's files answers which problem. Every other file is listed with its reason."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from judge.base.errors import InputError
from judge.contest.files import MAX_SOURCE_KIB, Node, clean_name
from judge.languages import detect_language, get_language
from judge.languages.loading import Loader, listed_place
from judge.model import Program

MAX_RIVALS = 50
# What browsers, file managers and Canvas add to the name of a second copy.
_COPY_MARK = re.compile(r"(?: ?\(\d+\)|-\d+| - copy| - 副本)$")

Located = tuple[tuple[str, ...], Node]
"""A file, with the folders that lead to it."""


class Skipped(NamedTuple):
    file: str
    reason: str


@dataclass(frozen=True, slots=True)
class Submission:
    main: Node
    language: str
    others: Mapping[str, Node] = field(default_factory=dict)
    """The files that it uses, by their path from its folder."""
    encoding: str | None = None
    notices: tuple[str, ...] = ()

    def load(self, solutions: Collection[str] = ()) -> Program:
        place = listed_place({name: Path(node.path) for name, node in self.others.items()})
        loader = Loader([place] if self.others else [], encoding=self.encoding, solutions=solutions)
        return loader.load(Path(self.main.path), self.language, name=self.main.name)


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
        self,
        problems: Sequence[str],
        aliases: Iterable[tuple[str, str]] = (),
        languages: Iterable[str] = (),
        encoding: str | None = None,
    ) -> None:
        """`aliases` are (name, problem) pairs. `languages` take over the extensions that they share."""
        self._problems = problems
        self.encoding = encoding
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

    def match(self, files: Sequence[Located]) -> Work:
        """Match one student's files."""
        work = Work()
        reasons = {node: _complaint(node) for _, node in files}
        usable = [(folders, node) for folders, node in files if not reasons[node]]
        claims: dict[str, list[tuple[int, tuple[str, ...], Node]]] = defaultdict(list)
        for folders, node in files:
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
                chosen = self._choose(rivals, usable)
            except InputError as error:
                work.doubts[problem] = reason = str(error)
            else:
                work.submissions[problem] = chosen
                reason = f"{chosen.main.name} was graded for {problem} instead"
            reasons.update((node, reason) for _, _, node in claimed)
        for node in (node for node in reasons if node.closed):
            for problem in (problem for problem in self._problems if problem not in work.submissions):
                work.doubts.setdefault(problem, f"{node.shown}: {node.complaint}")
        used = {
            node for chosen in work.submissions.values() for node in (chosen.main, *chosen.others.values())
        }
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

    def _choose(self, rivals: Sequence[Located], usable: Sequence[Located]) -> Submission:
        """The one program among equally likely files. Guessing could give a wrong score, so it never does."""
        if len(rivals) > MAX_RIVALS:
            raise InputError(f"ambiguous: any of {len(rivals)} files could be meant")
        options = [self._submission(folders, node, usable) for folders, node in rivals]
        used = {node for option, _ in options for node in option.others.values()}
        options = [option for option in options if option[0].main not in used] or options
        if len({contents for _, contents in options}) > 1:
            raise InputError(f"ambiguous: {' or '.join(option.main.shown for option, _ in options)}")
        return min((option for option, _ in options), key=lambda option: len(option.main.shown))

    def _submission(
        self, folders: tuple[str, ...], main: Node, usable: Sequence[Located]
    ) -> tuple[Submission, Hashable]:
        """With what tells it from a mere copy. Only the student's own files are offered to the loader."""
        within = {
            "/".join((*inner[len(folders) :], node.name)): node
            for inner, node in usable
            if inner[: len(folders)] == folders and node != main
        }
        offered = Submission(main, self._language(main), within, self.encoding)
        try:
            program = offered.load({name for name, node in within.items() if self.problem_of(node)})
        except InputError as error:
            raise InputError(f"{main.shown} cannot be read ({str(error).rpartition(': ')[2]})") from error
        others = {name: within[name] for name in program.files if name != main.name}
        if others and sum(map(len, program.files.values())) > MAX_SOURCE_KIB << 10:
            raise InputError(f"{main.shown}, with the files that it uses, is over {MAX_SOURCE_KIB} KiB")
        notices = program.notices
        for node in (main, *others.values()) if notices else ():
            notices = tuple(notice.replace(node.path, node.shown) for notice in notices)
        return replace(offered, others=others, notices=notices), (program.language, *program.files.values())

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
