"""What the search needs of a way to make inputs."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from judge.base.blob import Blob
from testgen.new_test import GeneratorRun

Notify = Callable[[str, str], None]
"""Takes a subject and a notice. Only the first notice on each subject is shown."""


class ValidInput(NamedTuple):
    content: Blob
    description: str
    origin: GeneratorRun | None = None


class Candidate(Protocol):
    """An input that is yet to be made."""

    def make(self) -> ValidInput | None: ...

    def divided(self, divisor: int) -> "Candidate | None":
        """The same at a smaller size, for when the reference is too slow."""
