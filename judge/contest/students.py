"""From the grader's folder and roster to the list of students, each with their work."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from judge.base.errors import InputError
from judge.base.text import natural_key
from judge.contest.enrolment import Enrolment, RosterIndex, enrol
from judge.contest.files import Node, read_sources
from judge.contest.lateness import as_late, doubts_of_lateness
from judge.contest.layouts import Sender, find_senders, take_label
from judge.contest.levels import USUAL_STEMS, is_work, stem_of
from judge.contest.mark_sheet import MarkSheet
from judge.contest.matching import Matcher
from judge.contest.misplaced import find_misplaced
from judge.contest.names import ProblemNames, fold, is_source, without_copy_mark
from judge.contest.roster import Person, read_roster
from judge.contest.strict_names import notices_of_misnaming
from judge.contest.work import NO_SOURCE, Skipped, Work, why_ungradable

# It names nobody, as the student's page shows it.
_FILED_ELSEWHERE = "work that is filed under another row may belong to this one"


@dataclass(frozen=True)
class Student:
    label: str
    """Unique: the name that their work is filed under or, if they sent none, their id or name."""
    work: Work = field(default_factory=Work)
    person: Person | None = None
    """Their row of the roster."""
    late: bool = False
    group: str = ""
    """Their room or class, where there are several."""
    ungraded: Mapping[Node, Sequence[str]] = field(default_factory=dict)
    """The problems that each skipped file may be meant for."""


@dataclass(frozen=True)
class Cohort:
    students: Sequence[Student]
    """In natural order."""
    strays: Sequence[Skipped] = ()
    """The files that are no student's."""
    notices: Sequence[str] = ()
    has_roster: bool = False
    has_work: bool = True
    """Whether any file was tied to a problem."""
    mark_sheet: MarkSheet | None = None
    """The roster, if it is one that takes the marks back."""

    @property
    def skipped(self) -> list[Skipped]:
        """Every file that is not graded."""
        return [*(file for student in self.students for file in student.work.skipped), *self.strays]

    def worth_a_look(self, problem_count: int) -> list[Skipped]:
        """The skipped files that could change a score. A report beside a full set of answers could not."""
        own = (
            file
            for student in self.students
            for file in student.work.skipped
            if file.reason != NO_SOURCE or len(student.work.attempts) < problem_count
        )
        return [file for file in (*own, *self.strays) if not file.is_litter]

    def require_work(self, paths: Sequence[Path], advice: str = "--dry-run, and --as NAME=PROBLEM") -> None:
        """Nothing but zeros comes from a wrong path or name, and must not replace a good gradebook."""
        if not self.has_work:
            where = ", ".join(map(str, paths))
            example = "".join(f" ({each.file}: {each.reason})" for each in self.skipped[:1])
            raise InputError(f"{where}: no submission found{example}; see {advice}")


def find_students(
    paths: Path | Sequence[Path],
    matcher: Matcher,
    *,
    roster: Path | None = None,
    roster_encoding: str | None = None,
    roster_columns: Sequence[tuple[str, str]] = (),
    marks_column: str | None = None,
    late_penalty: bool = False,
    ignored: Collection[Path] = (),
) -> Cohort:
    paths = [paths] if isinstance(paths, Path) else paths
    ignored, has_outputs = [*ignored, roster] if roster else ignored, bool(matcher.outputs.tests)
    sources, notices = read_sources(paths, ignored, matcher.encoding, has_outputs=has_outputs)
    if has_outputs:
        sources = list(map(matcher.outputs.marked, sources))
    layout, enrolment = find_senders(sources, matcher.problems), Enrolment()
    mark_sheet = None
    if roster:
        names = [sender.name for sender in layout.senders]
        listed = read_roster(
            roster, names, roster_encoding, matcher.encoding, roster_columns, marks_column=marks_column
        )
        mark_sheet = listed.mark_sheet
        layout = find_senders(sources, matcher.problems, RosterIndex(listed.people).has)
        enrolment = enrol(layout.senders, listed.people, may_be_garbled=bool(notices))
        notices += listed.notices
    students = [_student(each, enrolment.people.get(each.label), matcher) for each in layout.senders]
    has_work = any(student.work.attempts or student.work.doubts for student in students)
    _doubt_unplaced([student.work for student in students], matcher.problems.ids)
    students += _absentees(enrolment, {student.label for student in students})
    _doubt_disputed(students, enrolment)
    students = sorted(_in_groups(students, layout.senders), key=lambda student: natural_key(student.label))
    notices += _doubt_misplaced(students, layout.senders, matcher.problems)
    notices += (*_empty(sources), *layout.notices, *enrolment.notices)
    notices += (notice for each in students for sent in each.work.submissions() for notice in sent.notices)
    notices += notices_of_misnaming([each.work for each in students], matcher.strict)
    if late_penalty:
        notices += doubts_of_lateness(layout.senders, enrolment, mark_sheet)
    strays = [_stray(node) for node in layout.strays]
    return Cohort(students, strays, notices, roster is not None, has_work, mark_sheet)


def _student(sender: Sender, person: Person | None, matcher: Matcher) -> Student:
    files = as_late(sender.files) if person and person.late else sender.files
    work, is_late = matcher.match(files), sender.late or bool(person and person.late)
    return Student(sender.label, work, person, is_late, ungraded=matcher.ungraded(files, work))


def _in_groups(students: Sequence[Student], senders: Sequence[Sender]) -> list[Student]:
    """By their rooms or, without rooms, by the roster's groups. One group for all is none."""
    groups = {sender.label: "/".join(sender.place.rooms) for sender in senders}
    listed = {each.label: each.person.group for each in students if each.person}
    if len(rooms := set(groups.values())) > 1:
        # Those who sent nothing lie in no room, but the roster may name it.
        spelled = {fold(room): room for room in rooms}
        groups = {label: spelled.get(fold(group), "") for label, group in listed.items()} | groups
    else:
        groups = listed if len(set(listed.values())) > 1 else {}
    return [replace(student, group=groups.get(student.label, "")) for student in students]


def _empty(sources: Sequence[Node]) -> Iterator[str]:
    for source in sources if len(sources) > 1 else ():
        if not any(map(is_work, source.children or ())):
            yield f"{source.shown} holds no submission"


def _doubt_unplaced(works: Sequence[Work], problems: Sequence[str]) -> None:
    """A source that is named for no problem may be the answer that seems to be missing.

    It is not, if half of those with a file of that name, or five of them, also have that answer: then it is
    for a problem that is not being graded, or was handed out.
    """
    holders: Counter[str] = Counter()
    answered: Counter[tuple[str, str]] = Counter()
    for work in works:
        names = {_plain_stem(node) for node in work.unplaced}
        holders.update(names)
        answered.update(product(names - USUAL_STEMS, work.attempts))
    for work in works:
        for node in work.unplaced:
            name = _plain_stem(node)
            enough = min(holders[name] / 2, 5)
            possible = (problem for problem in problems if answered[name, problem] < enough)
            advice = "rename it, or give --as" if is_source(node.name) else "save its program, or remove it"
            work.doubt_missing(possible, f"{node.shown} may be meant for it; {advice}")


def _plain_stem(node: Node) -> str:
    return without_copy_mark(stem_of(node).casefold())


def _doubt_disputed(students: Sequence[Student], enrolment: Enrolment) -> None:
    """While a submission may be a roster row's, that row has no score for its problem."""
    works = {student.label: student.work for student in students}
    sent = {label: [*work.attempts, *work.doubts] for label, work in works.items()}
    for student in students:
        for label in enrolment.disputes.get(student.person, ()) if student.person else ():
            student.work.doubts.update(dict.fromkeys(sent[label], _FILED_ELSEWHERE))


def _doubt_misplaced(
    students: Sequence[Student], senders: Sequence[Sender], problems: ProblemNames
) -> Iterator[str]:
    """What lies under a student's name within another's folder keeps them from scoring 0 as missing."""
    by_label = {student.label: student for student in students}
    people = {label: student.person or Person(label) for label, student in by_label.items()}
    for host, name, label in find_misplaced(senders, people, problems):
        by_label[label].work.doubt_missing(problems.ids, _FILED_ELSEWHERE)
        yield f"{name} lies among the files of {host}; if it is the work of the student {label}, move it out"


def _absentees(enrolment: Enrolment, taken: set[str]) -> Iterator[Student]:
    """Those who sent nothing are called by id or by name, as most of the others are."""
    by_id = sum(label == person.id or label.isdigit() for label, person in enrolment.people.items())
    for person in enrolment.absent:
        wanted = (person.id if 2 * by_id > len(enrolment.people) else "") or person.name or person.id
        yield Student(take_label(wanted, taken), person=person)


def _stray(node: Node) -> Skipped:
    reason = why_ungradable(node)
    return Skipped(node.shown, f"{reason}, and in no student's folder" if reason == NO_SOURCE else reason)
