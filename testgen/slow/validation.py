"""Asks the validators about an input, and tells a rule of the problem from a lack of time or memory."""

import re
from typing import NamedTuple

from judge.base.blob import Blob
from testgen.search import Inputs
from testgen.slow.budget import TimeBudget

MAX_INPUT_MIB = 32
SMALL_BYTES = 16 << 10
_EXHAUSTED = re.compile(r": (ran out of (time|memory)|hung)$|MemoryError|RecursionError|std::bad_alloc")


class Refusal(NamedTuple):
    text: str = ""
    is_by_rule: bool = True
    """If not, the input was too large to make or to check, which says nothing of the problem's limits."""


TOO_LARGE = Refusal(is_by_rule=False)


class Validation:
    """Remembers what the validators said."""

    def __init__(self, inputs: Inputs, budget: TimeBudget) -> None:
        self._inputs = inputs
        self.check_time = budget.check
        self._complaints: dict[tuple[str, bool], str | None] = {}

    def refusal(self, content: Blob, *, is_probe: bool = False) -> Refusal | None:
        """A probe only steers the search, so a small one may go to a fork server."""
        self.check_time()
        if content.size > MAX_INPUT_MIB << 20:
            return TOO_LARGE
        is_quick = is_probe and content.size <= SMALL_BYTES
        key = content.digest(), is_quick
        if key not in self._complaints:
            programs = self._inputs.quick_programs if is_quick else self._inputs.programs
            self._complaints[key] = programs.complaint(programs.case_for(content))
        complaint = self._complaints[key]
        return None if complaint is None else Refusal(complaint, not _EXHAUSTED.search(complaint))
