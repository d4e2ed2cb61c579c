"""The rules that only a contest site needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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
    REASONS = "reasons"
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
    freeze_follows_end: bool = False
    """It was given as minutes before the end."""
    feedback: Feedback = Feedback.REASONS
    signup: bool = False
    scoreboard: bool = True
    takes_late_work: bool = False
    """A penalty for it was given, even one of 0%."""
    kits: Mapping[str, Sequence[str] | None] = field(default_factory=dict)
    """By problem id, which of the jury's programs its kit may hold. None for no kit at all."""
