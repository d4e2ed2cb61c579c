"""All that one run of `judge grade` found, as plain data. With the store, it is enough for the reports."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from judge.base.blob import Blob, digest_of
from judge.contest.definition import Contest
from judge.contest.files import Node
from judge.contest.mark_sheet import MarkSheet
from judge.contest.policy import Policy
from judge.contest.roster import Person
from judge.contest.schedule import Schedule
from judge.contest.similarity.settings import SimilaritySettings, similarity_settings
from judge.contest.students import Cohort, Student
from judge.contest.wording import first_few
from judge.contest.work import Skipped
from judge.model import Problem


@dataclass(frozen=True, slots=True)
class StoredAttempt:
    file: str
    program: str
    """Its key in the store."""
    result: int | None
    """Its id in the store. None if no result came back."""
    late: bool = False
    forgiven: tuple[str, ...] = ()
    """What the lenient rules forgave in its name."""


@dataclass(frozen=True, slots=True)
class Answer:
    """What one student has for one problem."""

    attempts: tuple[StoredAttempt, ...] = ()
    """The earliest first."""
    doubt: str = ""
    """Why the grader must look before there can be a score."""
    absence: str = ""
    """Where there is no attempt, what the student sent in its place."""
    ungraded: str = ""
    """Where there is no attempt, a digest of the files that may be meant as one. Empty if there are none."""


@dataclass(frozen=True)
class Entrant:
    label: str
    """Unique: the name that their work is filed under or, if they sent none, their id or name."""
    answers: Mapping[str, Answer]
    """By problem id."""
    person: Person | None = None
    group: str = ""
    late: bool = False
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True)
class Snapshot:
    problems: tuple[Problem, ...]
    entrants: tuple[Entrant, ...]
    """In natural order."""
    graded_at: str
    """In ISO 8601, with the grader's time zone."""
    title: str = ""
    policy: Policy = Policy()  # noqa: RUF009
    strays: tuple[Skipped, ...] = ()
    """The files that are no student's."""
    notices: tuple[str, ...] = ()
    has_roster: bool = False
    show_secret: bool = False
    """Students' pages may quote secret tests."""
    mark_sheet: MarkSheet | None = None
    similarity: SimilaritySettings = field(default_factory=SimilaritySettings)
    has_fixed_labels: bool = False
    """They are a site's logins, so each always means the same student."""


def take_snapshot(
    contest: Contest,
    problems: Sequence[Problem],
    cohort: Cohort,
    schedule: Schedule,
    similarity: SimilaritySettings | None = None,
) -> Snapshot:
    """`problems` are the contest's, with their final limits."""
    entrants = (
        Entrant(
            student.label,
            {problem.id: _answer(student, problem.id, schedule) for problem in problems},
            student.person,
            student.group,
            student.late,
            tuple(student.work.skipped),
        )
        for student in cohort.students
    )
    return Snapshot(
        tuple(problems),
        tuple(entrants),
        datetime.now().astimezone().isoformat(timespec="seconds"),
        contest.title,
        contest.policy,
        tuple(cohort.strays),
        (*contest.notices, *cohort.notices),
        cohort.has_roster,
        contest.show_secret,
        cohort.mark_sheet,
        similarity or similarity_settings(contest.problems, encoding=contest.encoding),
    )


def _answer(student: Student, problem: str, schedule: Schedule) -> Answer:
    place, work = (student.label, problem), student.work
    if doubt := work.doubts.get(problem) or schedule.unreadable.get(place):
        return Answer(doubt=doubt, ungraded=_ungraded(student, problem))
    if gradings := schedule.gradings.get(place):
        return Answer(
            tuple(
                StoredAttempt(sent.main.shown, grading.program, grading.result, sent.late, sent.forgiven)
                for sent, grading in zip(work.attempts[problem], gradings, strict=True)
            )
        )
    others = first_few([each.file for each in sorted(work.skipped, key=lambda file: file.is_litter)])
    absence = work.misnamed.get(problem) or (others and f"not graded: {others}")
    return Answer(absence=absence, ungraded=_ungraded(student, problem))


def _ungraded(student: Student, problem: str) -> str:
    digests = sorted(_digest(node) for node, problems in student.ungraded.items() if problem in problems)
    return digest_of(*digests) if digests else ""


def _digest(node: Node) -> str:
    """A link, or what is no readable file, has only its name."""
    path = Path(node.path)
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return Blob(path).digest()
    return node.name
