"""Single-fault variants of C and C++ source. Whether they compile is found out later."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from judge.base.errors import InputError
from testgen.mutate.c.faults import CFault, faults_in
from testgen.mutate.c.narrowing import narrowings
from testgen.mutate.c.source import ParsedSource, Splice, edited, words
from testgen.mutate.mutants import PRAGMA, diff_of

MAX_FAULTS = 3000


@dataclass(frozen=True)
class CMutant:
    line: int
    kind: str
    edits: tuple[Splice, ...]
    source: bytes
    diff: str


def c_mutants(file: str, source: ParsedSource) -> list[CMutant]:
    """Every distinct one, in the order of the source."""
    faults = list(islice(chain(narrowings(source), faults_in(source)), MAX_FAULTS + 1))
    if len(faults) > MAX_FAULTS:
        raise InputError(f"{file}: too much to mutate (the limit is {MAX_FAULTS} faults)")
    return sorted(_distinct(source, faults), key=lambda mutant: mutant.line)


def _distinct(source: ParsedSource, faults: list[CFault]) -> Iterator[CMutant]:
    lines = source.original.split(b"\n")
    seen = {hash(tuple(words(source.original)))}
    for kind, edits in faults:
        numbers = [source.line_of(edit.start) for edit in edits]
        if any(PRAGMA in lines[number - 1] for number in numbers):
            continue
        changed = edited(source.original, edits)
        if (shape := hash(tuple(words(changed)))) not in seen:
            seen.add(shape)
            yield CMutant(numbers[0], kind, edits, changed, diff_of(source.original, changed))
