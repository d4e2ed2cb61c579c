"""What the terminal, the sheets and the pages call a student, a cell and the contest's rules."""

from collections import defaultdict
from datetime import datetime
from fractions import Fraction

from judge.base.text import format_score
from judge.contest.cells import Cell
from judge.contest.snapshot import Entrant, Snapshot
from judge.contest.students import Student
from judge.model import Rules, Verdict

ADJUSTED = "adjusted"
_RULES = {
    Rules.STRICT: "Strict rules{}: names must match in letter case.",
    Rules.LENIENT: "Lenient rules{}: Windows habits are forgiven where the meaning is plain.",
}


def shown_status(cell: Cell, most: Fraction | None) -> str:
    """What stands beside the score of a problem that is worth `most`."""
    return ADJUSTED if cell.adjustment else status_beside(cell.status, cell.raw_score, most)


def status_beside(status: str, score: Fraction | None, most: Fraction | None) -> str:
    """A failed sample, like any failure that cost nothing, leaves a full score AC."""
    return Verdict.AC if most and score == most else status


def added_name(student: Entrant | Student) -> str:
    """The roster's name, unless the label says it already."""
    name = student.person.name if student.person else ""
    return "" if name == student.label else name


def label_and_name(student: Entrant | Student) -> str:
    return f"{student.label} {added_name(student)}".rstrip()


def rules_in_force(snapshot: Snapshot) -> str:
    """A sentence for each rule that is not the default."""
    concerned = defaultdict(list)
    for problem in snapshot.problems:
        concerned[problem.rules].append(problem.id)
    sentences = [
        _RULES[rules].format(f" for {', '.join(problems)}" * (len(concerned) > 1))
        for rules, problems in concerned.items()
        if rules in _RULES
    ]
    policy = snapshot.policy
    if policy.attempts:
        sentences.append(policy.attempts.rule)
    if policy.late_penalty:
        sentences.append(f"Late work loses {format_score(100 * policy.late_penalty)}%.")
    return " ".join(sentences)


def format_moment(moment: str) -> str:
    """`2027-03-01T11:05:09+07:00` is `2027-03-01 11:05 UTC+07:00`."""
    return f"{datetime.fromisoformat(moment):%Y-%m-%d %H:%M %Z}".rstrip()
