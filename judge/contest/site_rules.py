"""The rules that only a contest site needs."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Scoring(StrEnum):
    POINTS = "points"
    ICPC = "icpc"


class Feedback(StrEnum):
    """What contestants learn of a submission. Each level adds to the one before."""

    SAMPLES = "samples"
    VERDICT = "verdict"
    SUBTASKS = "subtasks"
    TESTS = "tests"
    FULL = "full"

    def covers(self, other: "Feedback") -> bool:
        levels = list(Feedback)
        return levels.index(self) >= levels.index(other)


@dataclass(frozen=True)
class SiteRules:
    scoring: Scoring = Scoring.POINTS
    penalty_minutes: int = 20
    """Under ICPC rules, for each rejection before a problem is solved."""
    freeze: datetime | None = None
    feedback: Feedback = Feedback.TESTS
    signup: bool = False
    scoreboard: bool = True
