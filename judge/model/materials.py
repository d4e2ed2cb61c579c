"""What a problem has beside its tests. Judging needs none of it, so each part is read on first use."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.base.blob import Blob
from judge.model.program import Program

if TYPE_CHECKING:
    from judge.model.expectations import Example
    from judge.model.problem import Case, Problem


@dataclass(frozen=True)
class InputValidator:
    """A program that tells whether an input keeps to the statement."""

    name: str
    """As a case's `validator_args` calls it."""
    program: Program
    takes_arguments: bool = True
    valid_statuses: tuple[int, ...] = (42,)
    """The exit statuses with which it accepts an input."""


@dataclass(frozen=True)
class ValidationCases:
    """The cases that test the validators and the checker."""

    invalid_input: tuple[Case, ...] = ()
    invalid_output: tuple[tuple[Case, Blob], ...] = ()
    """Each with the output that its checker must reject."""
    valid_output: tuple[tuple[Case, Blob], ...] = ()


@dataclass(frozen=True)
class Recipe:
    """How a test's input is made."""

    generator: Program
    args: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """The input is the first of these that the generator writes. Without any, it is what it prints."""


class Unmade(Blob):
    """Stands for an input or an answer that the package leaves to be made. It is never judged."""


class TimeLimitRule(NamedTuple):
    """How a time limit follows from the example submissions."""

    below: Fraction = Fraction(2)
    """From the slowest run that must pass, up to the limit."""
    above: Fraction = Fraction(3, 2)
    """From the limit, up to the fastest run that must fail."""
    resolution: Fraction = Fraction(1)

    def limit_for(self, slowest_seconds: float) -> float:
        """The first multiple of the resolution that leaves the slowest good run its margin."""
        steps = math.ceil(Fraction(slowest_seconds) * self.below / self.resolution)
        return float(max(1, steps) * self.resolution)


class Defect(NamedTuple):
    """Something that a format asks of a package, though judging does not need it."""

    subject: str
    text: str
    is_minor: bool = False


class Materials:
    """Those of a problem that has none. A format's subclass gives the parts that its packages can hold."""

    @property
    def setters_folder(self) -> Path | None:
        """The package, if its format can hold the generators, validators and examples that make a problem."""
        return None

    @property
    def examples(self) -> Sequence[Example]:
        return ()

    @property
    def input_validators(self) -> Sequence[InputValidator]:
        return ()

    @property
    def validation_cases(self) -> ValidationCases:
        return ValidationCases()

    @property
    def recipes(self) -> Mapping[str, Recipe]:
        """By case name, for a format whose generator lines are not a plan already."""
        return {}

    @property
    def extras(self) -> Mapping[str, Blob]:
        """What an import only copies, such as editorials, by its path in a native package.

        A file that belongs to a test is `data/CASE.EXTENSION`, with the case's present name.
        """
        return {}

    @property
    def left_out(self) -> Sequence[str]:
        """A notice for each of the package's materials that the other parts cannot give."""
        return ()

    @property
    def time_limit_rule(self) -> TimeLimitRule:
        return TimeLimitRule()

    @property
    def attachments(self) -> Mapping[str, Blob]:
        """The public files, with code templates under `templates/`."""
        return {}

    @property
    def titles(self) -> Mapping[str, str]:
        """By language code, where the title is translated."""
        return {}

    def statement(self, path: Path) -> Blob:
        """One of `Problem.statements`, as contestants get it."""
        return Blob(path)

    def shown_output(self, sample: Case) -> tuple[str, Blob] | None:
        """The file that contestants see as a sample's output, with its name. None if it is only a sketch."""
        return f"{sample.name}.ans", sample.answer

    def shown_dialogue(self, sample: Case) -> Blob | None:
        """The sample's public `.interaction`, which contestants see in place of its input and answer."""
        return None

    @property
    def lone_dialogues(self) -> Sequence[Blob]:
        """Sample dialogues that belong to no test: they are shown, and never run."""
        return ()

    def public_sample(self, sample: Case, *, for_download: bool = False) -> Case:
        """With the input and answer that contestants get in a statement or download, if not those judged."""
        return sample

    def defects(self, problem: Problem) -> Iterable[Defect]:
        return ()


NO_MATERIALS = Materials()
