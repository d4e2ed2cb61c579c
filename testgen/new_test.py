"""A test that the search proposes."""

from dataclasses import dataclass

from judge.authoring import Case
from testgen.plan import GeneratorLine


@dataclass(frozen=True)
class GeneratorRun:
    line: GeneratorLine
    seed: int


@dataclass(frozen=True)
class NewTest:
    case: Case
    """Valid and answered, with the limits and the checker of the plan's `stress_like`."""
    origin: GeneratorRun | None = None
    """What prints exactly this input, so that the plan need not hold it."""
    description: str = ""
