"""Every student's score for every problem: what the sheets, the pages and the terminal all show."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from judge.base.errors import ExitStatus
from judge.contest.cells import MISSING, UNDECIDED, Cell, make_cell
from judge.contest.definition import problem_notices
from judge.contest.policy import Policy
from judge.contest.similarity.contests import find_similar
from judge.contest.similarity.findings import SentProgram, Similarities
from judge.contest.snapshot import Entrant, Snapshot
from judge.contest.wording import first_few
from judge.contest.work import Skipped
from judge.jobs.store import Score, Store
from judge.model import Problem, Program, Report, Verdict


@dataclass(frozen=True)
class Row:
    student: Entrant
    cells: Mapping[str, Cell]
    """By problem id."""

    @cached_property
    def total(self) -> Fraction | None:
        return _sum([cell.score for cell in self.cells.values()])

    @property
    def raw_total(self) -> Fraction | None:
        """Before penalties and adjustments."""
        return _sum([cell.raw_score for cell in self.cells.values()])

    @property
    def has_work(self) -> bool:
        """Whether the marks rest on anything but the lack of a submission."""
        is_refused = any(answer.absence for answer in self.student.answers.values())
        return is_refused or any(cell.status != MISSING or cell.adjustment for cell in self.cells.values())

    @property
    def notes(self) -> list[str]:
        notes = [f"{problem}: {cell.note}" for problem, cell in self.cells.items() if cell.note]
        return [*notes, "late"] if self.student.late else notes


class Change(NamedTuple):
    student: str
    problem: str
    before: Fraction | None
    after: Fraction | None


@dataclass
class Gradebook:
    snapshot: Snapshot
    store: Store
    rows: list[Row]
    """In the order of the snapshot."""
    adjustment_notices: list[str] = field(default_factory=list)
    upload_notices: list[str] = field(default_factory=list)

    @property
    def problems(self) -> Sequence[Problem]:
        return self.snapshot.problems

    @property
    def policy(self) -> Policy:
        return self.snapshot.policy

    @property
    def has_groups(self) -> bool:
        return any(row.student.group for row in self.rows)

    @property
    def skipped(self) -> list[Skipped]:
        """Every file that is not graded."""
        return [*(file for row in self.rows for file in row.student.skipped), *self.snapshot.strays]

    @cached_property
    def similarities(self) -> Similarities:
        """Among all attempts, whichever counts. Right outputs are alike without any copying."""
        sent = {
            problem.id: [
                SentProgram(entrant.label, attempt.file, attempt.program)
                for entrant in self.snapshot.entrants
                for attempt in entrant.answers[problem.id].attempts
            ]
            for problem in self.problems
            if not problem.task.takes_outputs
        }
        undecided = {
            id: [each.label for each in self.snapshot.entrants if each.answers[id].doubt] for id in sent
        }
        return find_similar(sent, self.store.program, self.snapshot.similarity, undecided)

    def details(self, cell: Cell) -> tuple[Program, Report] | None:
        if cell.attempt is None or cell.attempt.result is None:
            return None
        return self.store.program(cell.attempt.program), self.store.report(cell.attempt.result)

    def cells(self) -> Iterator[tuple[str, str, Cell]]:
        """Each with its student and problem."""
        for row in self.rows:
            for problem, cell in row.cells.items():
                yield row.student.label, problem, cell

    @property
    def max_total(self) -> Fraction | None:
        return _sum([self.policy.max_score(problem) for problem in self.problems])

    @property
    def notices(self) -> list[str]:
        toolchains, concerned = defaultdict(set), defaultdict(list)
        for student, problem, cell in self.cells():
            if cell.toolchain:
                toolchains[cell.toolchain[0]].add(cell.toolchain[1])
            for notice in dict.fromkeys(note for each in cell.attempts or [cell] for note in each.notices):
                concerned[problem, notice].append(student)
        mixed = (
            f"{language} was graded with different toolchains: {'; '.join(sorted(names))}"
            for language, names in toolchains.items()
            if len(names) > 1
        )
        in_grading = (
            f"{problem} ({first_few(who)}): {notice}" for (problem, notice), who in concerned.items()
        )
        return [*self.adjustment_notices, *self.upload_notices, *self.snapshot.notices, *mixed, *in_grading]

    @property
    def all_notices(self) -> list[str]:
        """With those of the problems, which the terminal shows before grading."""
        return list(dict.fromkeys((*problem_notices(self.problems), *self.notices)))

    @property
    def exit_status(self) -> ExitStatus:
        statuses = {cell.status for _, _, cell in self.cells() if cell.score is None}
        if Verdict.JE in statuses:
            return ExitStatus.JUDGE_ERROR
        return ExitStatus.FALLS_SHORT if UNDECIDED in statuses else ExitStatus.OK

    def changes(self) -> list[Change]:
        """The scores that differ from those of the last finished run, for the problems that it had."""
        before = self.store.scores()
        graded = {problem for _, problem in before}
        return [
            Change(student, problem, before.get((student, problem)), cell.score)
            for student, problem, cell in self.cells()
            if problem in graded and before.get((student, problem)) != cell.score
        ]

    def record(self) -> None:
        scores = (
            Score(student, problem, cell.score, cell.attempt.result if cell.attempt else None)
            for student, problem, cell in self.cells()
        )
        self.store.finish((problem.id for problem in self.problems), scores)


def make_gradebook(snapshot: Snapshot, store: Store) -> Gradebook:
    def cells(entrant: Entrant) -> dict[str, Cell]:
        return {
            problem.id: make_cell(problem, entrant.answers[problem.id], snapshot.policy, store)
            for problem in snapshot.problems
        }

    return Gradebook(snapshot, store, [Row(entrant, cells(entrant)) for entrant in snapshot.entrants])


def _sum(scores: Sequence[Fraction | None]) -> Fraction | None:
    known = [score for score in scores if score is not None]
    return sum(known, Fraction(0)) if len(known) == len(scores) else None
