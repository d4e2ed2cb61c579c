"""From the grader's folder and roster to the list of students, each with their work."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judge.base.errors import InputError
from judge.base.text import natural_key
from judge.contest.enrolment import Enrolment, enrol
from judge.contest.files import Node, read_tree
from judge.contest.layouts import find_senders, take_label
from judge.contest.matching import Matcher, Skipped, Work
from judge.contest.roster import Person, read_roster


@dataclass(frozen=True)
class Student:
    label: str
    """Unique: the name that their work is filed under or, if they sent none, their id or name."""
    work: Work = field(default_factory=Work)
    person: Person | None = None
    """Their row of the roster."""
    late: bool = False


@dataclass(frozen=True)
class Cohort:
    students: Sequence[Student]
    """In natural order."""
    strays: Sequence[Skipped] = ()
    """The files that are no student's."""
    notices: Sequence[str] = ()
    has_roster: bool = False

    @property
    def skipped(self) -> list[Skipped]:
        """Every file that is not graded."""
        return [*(file for student in self.students for file in student.work.skipped), *self.strays]

    def require_work(self, path: Path) -> None:
        """Nothing but zeros comes from a wrong path or name, and must not replace a good gradebook."""
        if not any(student.work.submissions or student.work.doubts for student in self.students):
            example = "".join(f" ({file}: {reason})" for file, reason in self.skipped[:1])
            raise InputError(f"{path}: no submission found{example}; see --dry-run, and --as NAME=PROBLEM")


def find_students(
    path: Path,
    matcher: Matcher,
    *,
    roster: Path | None = None,
    roster_encoding: str | None = None,
    ignored: Collection[Path] = (),
) -> Cohort:
    tree, notices = read_tree(path, [*ignored, roster] if roster else ignored, matcher.encoding)
    senders, strays = find_senders(tree, matcher.problem_of)
    enrolment = Enrolment()
    if roster:
        listed = read_roster(roster, [sender.name for sender in senders], roster_encoding, matcher.encoding)
        enrolment = enrol(senders, listed.people)
        notices += (*listed.notices, *enrolment.notices)
    students = [
        Student(sender.label, matcher.match(sender.files), enrolment.people.get(sender.label), sender.late)
        for sender in senders
    ]
    students += _absentees(enrolment, {student.label for student in students})
    students.sort(key=lambda student: natural_key(student.label))
    notices += (
        notice for each in students for sent in each.work.submissions.values() for notice in sent.notices
    )
    return Cohort(students, [_stray(node) for node in strays], notices, roster is not None)


def _absentees(enrolment: Enrolment, taken: set[str]) -> Iterator[Student]:
    """Those who sent nothing are called by id or by name, as most of the others are."""
    by_id = sum(label == person.id or label.isdigit() for label, person in enrolment.people.items())
    for person in enrolment.absent:
        wanted = (person.id if 2 * by_id > len(enrolment.people) else "") or person.name or person.id
        yield Student(take_label(wanted, taken), person=person)


def _stray(node: Node) -> Skipped:
    return Skipped(
        node.shown, node.complaint or "not a source file in a known language, and in no student's folder"
    )
