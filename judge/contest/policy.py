"""A contest's rules for turning the scores of attempts into marks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction

from judge.base.errors import InputError
from judge.model import Problem


class Counted(StrEnum):
    """Which of several attempts gives the mark."""

    BEST = "best"
    LAST = "last"
    SUBTASKS = "subtasks"

    @property
    def rule(self) -> str:
        return (
            "Each subtask's best attempt counts."
            if self is Counted.SUBTASKS
            else f"The {self} attempt counts."
        )


@dataclass(frozen=True)
class Policy:
    points: Mapping[str, Fraction] = field(default_factory=dict)
    """By id, what a problem is worth in this contest, where that is not its own maximum."""
    attempts: Counted | None = None
    """None leaves different attempts undecided."""
    late_penalty: Fraction = Fraction(0)
    """The share of its score that late work loses."""

    def max_score(self, problem: Problem) -> Fraction | None:
        return self.points.get(problem.id, problem.secret.max_score)

    def scale(self, problem: Problem) -> Fraction:
        """The factor from the problem's own points to the contest's."""
        own = problem.secret.max_score
        return self.points[problem.id] / own if own and problem.id in self.points else Fraction(1)


def read_penalty(text: str) -> Fraction:
    """The share in `20%` or `20`. A bare `0.2` could mean either, and is refused."""
    found = re.fullmatch(r"([0-9]{1,3}(?:[.,][0-9]{1,9})?) ?(%?)", text.strip())
    if found:
        percent = Fraction(found[1].replace(",", "."))
        if percent <= 100 and (found[2] or not 0 < percent <= 1):
            return percent / 100
    raise InputError(f"the penalty {text!r} is not a percentage from 0% to 100%; write it as 20%")
