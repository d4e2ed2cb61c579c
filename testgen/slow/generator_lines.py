"""Inputs from the plan's generator lines, with other seeds and with their numbers raised."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from judge.authoring import Sandbox
from judge.base.blob import Blob
from testgen.errors import BuildError
from testgen.generators import GENERATOR_LIMITS, Generators
from testgen.new_test import GeneratorRun
from testgen.plan import GeneratorLine, Plan, derive_seed
from testgen.slow.candidates import ValidInput
from testgen.slow.limits import Growth
from testgen.slow.validation import MAX_INPUT_MIB, TOO_LARGE, Refusal, Validation

_LIMITS = replace(GENERATOR_LIMITS, cpu_seconds=3, wall_seconds=15, output_mib=MAX_INPUT_MIB)
_NUMBER = re.compile(r"(?P<name>(?:[^=]*=)?)(?P<sign>-?)(?P<base>[0-9]{1,19})(?:\^(?P<power>[0-9]{1,2}))?")
_LIKELY_SIZES = range(50, 3 * 10**6 + 1)
"""Other numbers are more likely to be values, or seeds."""


class _TurnOverError(Exception):
    pass


class GeneratorLines:
    def __init__(self, plan: Plan, sandbox: Sandbox, validation: Validation, seed: str) -> None:
        tests = (test for test in plan.tests if test.name.startswith("secret/") and test.file is None)
        lines = (*(test.source for test in tests), *plan.stress)
        self._lines = list(dict.fromkeys(line for line in lines if isinstance(line, GeneratorLine)))
        self._generators = Generators(plan, sandbox, _LIMITS)
        self._validation = validation
        self._seed = derive_seed(seed, "slow")
        self._is_repeatable: dict[str, bool] = {}
        self._probed: dict[GeneratorLine, Refusal | None] = {}
        self._turn_ends = 0.0

    def reseeded(self) -> Iterator["LineCandidate"]:
        """Those with the highest numbers first."""
        for line in sorted(self._lines, key=lambda line: -sum(_numbers(line).values())):
            yield LineCandidate(self, line, line)

    def raised(self, turn_seconds: float) -> Iterator["LineCandidate | None"]:
        """Yields None after a turn of probing in vain, so that a slow generator cannot take all the time."""
        given = set()
        while True:
            self._turn_ends = time.monotonic() + turn_seconds
            try:
                for candidate in self._raised():  # Probes are remembered, so starting anew costs nothing.
                    if candidate not in given:
                        given.add(candidate)
                        yield candidate
                        self._turn_ends = time.monotonic() + turn_seconds
                return
            except _TurnOverError:
                yield None

    def _raised(self) -> Iterator["LineCandidate"]:
        """Lines that differ only in their numbers are raised as one."""
        alike = defaultdict(list)
        for line in self._lines:
            if numbers := _numbers(line):
                alike[_with_numbers(line, dict.fromkeys(numbers, 1))].append(line)
        known: dict[tuple[str, str | int], int | None] = {}
        with_one_low: list[LineCandidate] = []
        for lines in alike.values():
            line = sorted(lines, key=lambda line: sum(_numbers(line).values()))[len(lines) // 2]
            start, probe = _numbers(line), partial(self._probe, line)
            if probe(start):
                continue
            names = {place: (line.generator, line.args[place].rpartition("=")[0] or place) for place in start}
            growth = Growth(start, probe)
            found = growth.limits([place for place in start if names[place] not in known])
            known |= {names[place]: limit for place, limit in found.items()}
            limits = {place: max(start[place], known[names[place]] or 0) for place in start}
            for largest in growth.largest_values(limits):
                yield LineCandidate(self, _with_numbers(line, largest), line)
                with_one_low += (
                    LineCandidate(self, _with_numbers(line, {**largest, place: start[place]}), line)
                    for place in start
                    if largest[place] > start[place]
                )
        yield from with_one_low  # A long list of small values may be slower than one of large values.

    def make(self, line: GeneratorLine) -> ValidInput | None:
        content = self._generate(line)
        if isinstance(content, Refusal) or self._validation.refusal(content):
            return None
        if line.generator not in self._is_repeatable:
            again = self._generate(line)
            self._is_repeatable[line.generator] = (
                isinstance(again, Blob) and again.digest() == content.digest()
            )
        origin = GeneratorRun(line, self._seed) if self._is_repeatable[line.generator] else None
        return ValidInput(content, f"made by {line}", origin)

    def _probe(self, line: GeneratorLine, numbers: Mapping[int, int]) -> Refusal | None:
        line = _with_numbers(line, numbers)
        if line not in self._probed:
            content = self._generate(line)
            self._probed[line] = (
                self._validation.refusal(content, is_probe=True) if isinstance(content, Blob) else content
            )
            if time.monotonic() > self._turn_ends:
                raise _TurnOverError
        return self._probed[line]

    def _generate(self, line: GeneratorLine) -> Blob | Refusal:
        self._validation.check_time()
        try:
            return self._generators.generate(line, self._seed)
        except BuildError:
            return TOO_LARGE


@dataclass(frozen=True)
class LineCandidate:
    source: GeneratorLines
    line: GeneratorLine
    planned: GeneratorLine = field(compare=False)
    """The plan's own line, from which it was raised."""

    def make(self) -> ValidInput | None:
        return self.source.make(self.line)

    def divided(self, divisor: int) -> "LineCandidate | None":
        planned = _numbers(self.planned)
        smaller = {
            place: max(planned[place], number // divisor)
            for place, number in _numbers(self.line).items()
            if number in _LIKELY_SIZES and number >= 2 * planned[place]
        }
        return replace(self, line=_with_numbers(self.line, smaller)) if smaller else None


def _numbers(line: GeneratorLine) -> dict[int, int]:
    """By their place among the arguments, and without their signs: `low=-5` is raised away from zero."""
    matches = enumerate(map(_NUMBER.fullmatch, line.args))
    return {place: int(match["base"]) ** int(match["power"] or 1) for place, match in matches if match}


def _with_numbers(line: GeneratorLine, numbers: Mapping[int, int]) -> GeneratorLine:
    args, old = list(line.args), _numbers(line)
    for place, number in numbers.items():
        if number != old[place]:
            args[place] = _NUMBER.sub(rf"\g<name>\g<sign>{number}", args[place])
    return replace(line, args=tuple(args))
