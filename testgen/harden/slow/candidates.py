"""What the search needs of a way to make inputs, and the validators' word on what it makes."""

import time
from random import Random
from typing import NamedTuple, Protocol

from judge.base.blob import Blob
from testgen.harden.new_test import GeneratorRun
from testgen.search import Inputs
from testgen.setter_programs import SetterPrograms

MAX_INPUT_MIB = 32
SMALL_BYTES = 16 << 10


class DeadlineError(Exception):
    """The search's time is up."""


class Refusal(NamedTuple):
    text: str = ""
    is_ours: bool = False
    """The input was more than we can make, which says nothing of the problem's limits."""


TOO_LARGE = Refusal(is_ours=True)


class ValidInput(NamedTuple):
    content: Blob
    description: str
    origin: GeneratorRun | None = None


class Candidate(Protocol):
    """An input that is yet to be made."""

    def make(self) -> ValidInput | None: ...

    def divided(self, divisor: int) -> "Candidate | None":
        """The same at a smaller size, for when the reference is too slow."""

    def varied(self, random: Random) -> "Candidate":
        """A neighbour, which may be slower."""


class Validity:
    """Asks the validators, and remembers what they said. Threads may share it."""

    def __init__(self, inputs: Inputs, deadline: float) -> None:
        self._programs = programs = inputs.programs
        given = programs.validators[: -len(inputs.problem.materials.input_validators) or None]
        self._quick = SetterPrograms(inputs.problem, inputs.quick_sandbox, programs.plan, given)
        self._deadline = deadline
        self._complaints: dict[tuple[str, bool], str | None] = {}

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise DeadlineError

    def refusal(self, content: Blob, *, is_probe: bool = False) -> Refusal | None:
        """A probe only steers the search, so a small one may go to a fork server."""
        self.check_time()
        if content.size > MAX_INPUT_MIB << 20:
            return TOO_LARGE
        is_quick = is_probe and content.size <= SMALL_BYTES
        key = content.digest(), is_quick
        if key not in self._complaints:
            programs = self._quick if is_quick else self._programs
            self._complaints[key] = programs.complaint(programs.case_for(content))
        complaint = self._complaints[key]
        return None if complaint is None else Refusal(complaint)
