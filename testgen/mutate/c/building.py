"""Finds out which mutants of a C or C++ solution compile, and builds them with few runs of the compiler."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tree_sitter import Node

from judge import Program
from judge.authoring import Executable, counts_as, get_language
from judge.base.console import Progress
from judge.base.errors import CompileError, InputError
from judge.base.parallel import in_parallel
from testgen.mutate.c.faults import ONE_TOO_SMALL
from testgen.mutate.c.mutants import CMutant, c_mutants
from testgen.mutate.c.source import ParsedSource, with_branches_marked
from testgen.mutate.c.switching import VARIABLE, blame, body_around, switchable_bodies, switched
from testgen.mutate.killing import TimedTests
from testgen.mutate.mutants import check_length
from testgen.mutate.subjects import Subject, with_source

_BATCH_BYTES, _BATCH_MUTANTS = 48 * 1024, 100
"""Of the copies in one program. Beyond this, a compiler slows down faster than the source grows."""


class FileMutants:
    """The mutants of one file of the solution. `preamble` is what the problem has put in front of it."""

    def __init__(self, solution: Program, file: str, preamble: bytes, timed_tests: TimedTests) -> None:
        self._solution, self._file, self._timed_tests = solution, file, timed_tests
        self._name = solution.name if len(solution.files) == 1 else file
        added = preamble + b"#line 1\n"
        self._preamble = added if solution.files[file].startswith(added) else b""
        self._text = solution.files[file].removeprefix(self._preamble)
        check_length(self._name, self._text)
        self.notices: list[str] = []

    def build(self, jobs: int, progress: Progress) -> list[Subject]:
        """Those that compile, in the order of the source."""
        source = self._parse()
        if source is None:
            return []
        mutants = dict(enumerate(c_mutants(self._name, source), start=1))
        bodies = switchable_bodies(source)
        homes = {
            number: body for number, mutant in mutants.items() if (body := body_around(bodies, mutant.edits))
        }
        built: dict[int, Executable | None] = {}
        alone = [number for number in mutants if number not in homes]

        def share(batch: dict[int, Node]) -> tuple[dict[int, Executable], set[int]]:
            return self._share(source, {number: (batch[number], mutants[number]) for number in batch})

        batches = list(_batches(homes))
        with progress("building mutants together", len(batches)) as advance:
            for shared, left in in_parallel(share, batches, jobs):
                built |= shared
                alone += left
                advance(self._name)
        with progress("building mutants alone", len(alone)) as advance:
            for number, compiles in in_parallel(lambda n: (n, self._compiles(mutants[n])), alone, jobs):
                if compiles:
                    built[number] = None
                advance(f"{self._name}:{mutants[number].line}")
        return [self._subject(mutants[number], built[number]) for number in sorted(built)]

    def _parse(self) -> ParsedSource | None:
        """None if the program does not include the file. Only the compiler can tell which #if holds."""
        marked = self._program(with_branches_marked(self._text, b"judgebox-branch"))
        log = self._timed_tests.syntax_errors(marked)
        taken = set(map(int, re.findall(r"error: (?:#error )?judgebox-branch-(\d+);", log)))
        if not log:
            return None
        if not taken:
            raise InputError(f"{self._name} cannot be mutated: the compiler does not tell which #if holds")
        is_code = get_language(self._solution.language).is_code
        others = (text for name, text in self._solution.files.items() if name != self._file and is_code(name))
        is_cpp = counts_as(self._solution.language) != "c"
        source = ParsedSource(self._text, is_cpp, taken, b"\n".join((self._preamble, *others)))
        if unread := sorted({source.line_of(node.start_byte) for node in source.nodes if node.is_error}):
            lines = ", ".join(map(str, unread[:5])) + (", ..." if unread[5:] else "")
            self.notices.append(
                f"{self._name}: the parser lost its way at line {lines}, so faults may be missing there"
            )
        return source

    def _share(
        self, source: ParsedSource, batch: dict[int, tuple[Node, CMutant]]
    ) -> tuple[dict[int, Executable], set[int]]:
        """Those that are now in one program, and those to try alone. The rest do not compile."""
        remaining = {number: (body, mutant.edits) for number, (body, mutant) in batch.items()}
        left: set[int] = set()
        # An error in a template is told only once, so others may show when it is gone.
        while remaining:
            program = self._program(switched(source, remaining))
            log = self._timed_tests.syntax_errors(program)
            if not log:
                shared = self._build_together(program, remaining)
                return shared, left | (remaining.keys() - shared.keys())
            broken, suspected = (numbers & remaining.keys() for numbers in blame(log))
            if not (broken or suspected):
                suspected = set(remaining)
            left |= suspected
            remaining = {
                number: remaining[number] for number in remaining if number not in broken | suspected
            }
        return {}, left

    def _build_together(self, program: Program, numbers: Iterable[int]) -> dict[int, Executable]:
        """Nothing, unless the program passes the tests when it acts as the unchanged solution."""
        try:
            executable = self._timed_tests.tested(program).executable
        except CompileError:
            return {}
        if not self._timed_tests.passes_cheap_tests(replace(executable, env={VARIABLE: "0"})):
            return {}
        return {number: replace(executable, env={VARIABLE: str(number)}) for number in numbers}

    def _compiles(self, mutant: CMutant) -> bool:
        try:
            self._timed_tests.tested(self._program(mutant.source))
        except CompileError:
            return False
        return True

    def _program(self, text: bytes) -> Program:
        return with_source(self._solution, self._file, self._preamble + text)

    def _subject(self, mutant: CMutant, shared: Executable | None) -> Subject:
        name = f"{self._name}:{mutant.line}: {mutant.kind}"
        return Subject(name, self._program(mutant.source), mutant.diff, shared, mutant.kind == ONE_TOO_SMALL)


def _batches(homes: dict[int, Node]) -> Iterator[dict[int, Node]]:
    batch: dict[int, Node] = {}
    size = 0
    for number, body in homes.items():
        batch[number] = body
        size += body.end_byte - body.start_byte
        if size >= _BATCH_BYTES or len(batch) == _BATCH_MUTANTS:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch
