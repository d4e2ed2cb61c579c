"""Finds the files and folders that are named after students, below wrapping folders, problems and rooms."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from os.path import splitext

from judge.contest.attempts import names_an_attempt
from judge.contest.files import Node, Role
from judge.contest.names import ProblemNames, is_foreign, is_source
from judge.contest.platforms import as_upload
from judge.contest.wording import first_few

USUAL_STEMS = {"main", "sol", "solution"}
ROOM = re.compile(
    r"(?:room|class|section|phòng|lớp|sala|aula|salle|raum)[ _-]*(?:\d+[a-z]?\d*|(?<=[ _-])[a-z]\d*)"
    r"|[第初高一二三四五六七八九十年级号\d()（）]*(?:考场|机房|班)\d*"
    r"|late(?:[ _-]submissions)?|resubmissions|补交",
    re.IGNORECASE,
)
# What students call the folders within their own.
_PART = re.compile(
    r"(?:src|source|code|old|new|final|backup|attempt|try|version|v|day|part|task|problem|project|exercise|ex"
    r"|question|q|lab|hw|homework|bai|bài)s?[ _-]*\d*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Place:
    """Where a student's file or folder lies."""

    folders: tuple[str, ...] = ()
    rooms: tuple[str, ...] = ()
    """Those of the folders that part the students. Namesakes in two rooms are two students."""
    source: int = 0
    """The place of its folder or zip among those that the grader gave."""

    def inside(self, folder: Node, *, is_room: bool) -> "Place":
        return replace(
            self, folders=(*self.folders, folder.name), rooms=self.rooms + (folder.name,) * is_room
        )


def is_work(node: Node) -> bool:
    if node.is_clutter:
        return False
    return node.children is not None or bool(node.role or as_upload(node.name)) or is_source(node.name)


def stem_of(node: Node) -> str:
    return splitext(node.name)[0].strip() if node.children is None else node.name


@dataclass
class Levels:
    problems: ProblemNames
    is_listed: Callable[[str], bool]
    """Whether a name is on the roster."""
    notices: list[str] = field(default_factory=list)

    def of_sources(self, sources: Sequence[Node]) -> Iterator[tuple[Place, Node]]:
        """Each node at the students' level, and the files above it. Several sources are so many rooms."""
        by_problem = all(map(self._problem_of, sources))
        for index, source in enumerate(sources):
            place = (
                Place(source=index).inside(source, is_room=not by_problem) if len(sources) > 1 else Place()
            )
            yield from self._descend(source, place)

    def _descend(self, parent: Node, place: Place) -> Iterator[tuple[Place, Node]]:
        work = _work_in(parent)
        # The grader's own `marks.ipynb` may lie beside the wrapping folder.
        outer = [node for node in work if not is_foreign(node.name) or as_upload(node.name)]
        wraps = bool(outer) and self._are_wrappers(outer)
        entered = {node.path for node in (outer if wraps else self._rooms_among(work))}
        for node in parent.children or ():
            if node.path in entered:
                yield from self._descend(node, place.inside(node, is_room=not wraps))
            else:
                yield place, node

    def _are_wrappers(self, work: Sequence[Node]) -> bool:
        """True of a single folder around the whole class, and of a folder for each problem."""
        may_wrap = len(work) == 1 or all(map(self._problem_of, work))
        return may_wrap and all(node.children and not self._is_one_students(node) for node in work)

    def _is_one_students(self, folder: Node) -> bool:
        work = _work_in(folder)
        if as_upload(folder.name) or self._is_a_students_zip(folder):
            return True
        answers = [node for node in work if self._is_one_answer(node)]
        if any(as_upload(node.name) for node in work) or (not answers and self._is_surely_a_room(folder)):
            return False
        if any(self._problem_of(node) and node not in answers for node in work):
            return False
        if not self._problem_of(folder):
            is_one_file = len(work) == 1 and work[0].children is None
            if is_one_file or (self._is_on_roster(folder) and not any(map(self._is_on_roster, work))):
                return True
        # A class may have a student called `a` beside a problem called `a`, but not mostly such students.
        return 2 * len(answers) >= len(work)

    def _is_a_students_zip(self, node: Node) -> bool:
        """True of `ann.zip/mine/1.out`, since outputs are often zipped with their folder."""
        work = _work_in(node)
        if not node.shown.lower().endswith(".zip") or self._problem_of(node) or len(work) != 1:
            return False
        (inner,) = work
        is_named = as_upload(inner.name) or self._is_on_roster(inner)
        has_outputs = any(leaf.role for _, leaf in inner.leaves())
        return bool(inner.children) and has_outputs and not is_named and self._is_one_students(inner)

    def _is_one_answer(self, node: Node) -> bool:
        """True of `sum.cpp`, `main.cpp` and `sum/sum.cpp`, but not of `sum/ann.cpp` with `sum/bob.cpp`."""
        if node.role is Role.OUTPUT:
            return True
        problem, is_attempt = self._problem_of(node), names_an_attempt(stem_of(node), self.problems)
        if node.children is None:
            return bool(problem) or is_attempt or stem_of(node).casefold() in USUAL_STEMS
        if is_attempt and not problem:
            return any(map(self._is_one_answer, _work_in(node)))
        inner = [self._problem_of(child) for child in _work_in(node) if child.role is not Role.OUTPUT]
        return bool(problem) and (problem in inner or inner in ([], [None]))

    def _rooms_among(self, work: Sequence[Node]) -> list[Node]:
        """`room/ann/sum.py` has the shape of `ann/project/sum.py`. Where no name tells, the numbers do."""
        has_listed = any(map(self._is_on_roster, work))
        folders = [
            node
            for node in work
            if node.children
            and not (as_upload(node.name) or self._problem_of(node) or self._is_on_roster(node))
            and not any(map(self._is_one_answer, _work_in(node)))
        ]
        rooms = [node for node in folders if self._is_surely_a_room(node, by_roster=not has_listed)]
        sure = {node.path for node in rooms}
        unsure = {node: names for node in folders if node.path not in sure and (names := self._guests(node))}
        # Folders that every student has are the parts of their work.
        seen = Counter(name for names in unsure.values() for name in names)
        crowded = [
            node
            for node, names in unsure.items()
            if len(names) > 1 and any(seen[name] == 1 for name in names)
        ]
        filled = sum(node.children != () for node in work)
        if (
            unsure
            and not has_listed
            and len(rooms) + len(unsure) == filled <= 2 * (len(rooms) + len(crowded))
        ):
            self.notices.append(
                f"{first_few([node.shown for node in unsure])}: taken for rooms, and the folders in them for "
                "students; if these are students themselves, give a --roster"
            )
            return [*rooms, *unsure]
        self.notices += (
            f"{node.shown} is taken for one student; if {first_few(unsure[node])} in it are students, "
            "give it a --submissions of its own"
            for node in crowded
        )
        return rooms

    def _is_surely_a_room(self, folder: Node, *, by_roster: bool = True) -> bool:
        work = _work_in(folder)
        uploaders = {(upload.name, upload.number) for node in work if (upload := as_upload(node.name))}
        if ROOM.fullmatch(folder.name) or len(uploaders) > 1:
            return True
        return by_roster and not self._is_on_roster(folder) and self._holds_listed(folder)

    def _holds_listed(self, folder: Node) -> bool:
        work = _work_in(folder)
        return 2 * sum(self._is_on_roster(node) or self._holds_listed(node) for node in work) > len(work)

    def _guests(self, folder: Node) -> list[str]:
        """The students that it would hold as a room: none, if anything in it speaks against that."""
        names = []
        for node in _work_in(folder):
            if upload := as_upload(node.name):
                names.append(upload.name)
            elif node.children is None or _PART.fullmatch(node.name) or self.problems.mentioned(node.name):
                return []
            elif any(is_work(leaf) for _, leaf in node.leaves()):
                names.append(node.name)
        return list(dict.fromkeys(names))

    def _is_on_roster(self, node: Node) -> bool:
        upload = as_upload(node.name)
        is_a_name = node.role is not Role.OUTPUT and not self._problem_of(node)
        return is_a_name and self.is_listed(upload.name if upload else stem_of(node))

    def _problem_of(self, node: Node) -> str | None:
        return self.problems.named(stem_of(node) if node.role is Role.ONLY_OUTPUT else node.name)


def _work_in(folder: Node) -> list[Node]:
    return [node for node in folder.children or () if is_work(node)]
