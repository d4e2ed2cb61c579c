"""Runs a solution against the reference until they differ, then shrinks the input that shows it."""

import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from judge import Problem, Verdict
from judge.authoring import Case, Group, clean_file
from judge.base.blob import EMPTY, Blob
from judge.base.errors import CompileError, InputError, PackageError
from testgen.errors import BuildError
from testgen.search import Failure, Found, Inputs, ProgramUnderTest, Test, find, minimise
from testgen.search.show import save_case
from testgen.shrink.text_input import tidy

MAX_SHRINK_BYTES = 16 << 20
_REMEMBERED = 100_000


def bare_problem() -> Problem:
    """What a solution is judged by when there is no package: the defaults of a plain folder."""
    return Problem(
        "stress", "stress", Group("secret", (Case("fresh", EMPTY, EMPTY, Fraction(1)),), Fraction(1))
    )


@contextmanager
def blaming_the_tools() -> Iterator[None]:
    """A broken generator or reference is bad input: exit status 1 would say that the solution failed."""
    try:
        yield
    except (BuildError, CompileError) as error:
        raise InputError(str(error)) from error


@dataclass(frozen=True)
class Stress:
    inputs: Inputs
    screening: ProgramUnderTest
    """The solution linked statically, which halves the cost of starting C or C++."""
    notify: Callable[[str], None]

    def __post_init__(self) -> None:
        try:
            _ = self.inputs.programs.has_answers and self.inputs.programs.solution_program
        except PackageError as error:
            raise InputError(f"{error}; give a right solution with --reference R") from error

    @cached_property
    def tested(self) -> ProgramUnderTest:
        """The solution as `judge run` builds it."""
        executable = self.inputs.programs.executable(self.screening.executable.program)
        return replace(self.screening, executable=executable)

    def search(self, seconds: float, rounds: int | None, jobs: int) -> Found:
        self._check_generator()
        self.inputs.fresh(0)  # Building the package's programs takes none of the search's time.
        passed: set[str] = set()

        def screen(case: Case) -> Failure | None:
            """Tiny inputs repeat often."""
            digest = case.input.digest()
            failure = None if digest in passed else self.screening.failure(case)
            if not failure and len(passed) < _REMEMBERED:
                passed.add(digest)
            return failure

        def confirm(case: Case) -> Failure | None:
            return self.tested.failure(case)  # built only if it comes to this

        numbers = itertools.count() if rounds is None else range(rounds)
        deadline = time.monotonic() + seconds
        found = find(self.inputs, self.inputs.fresh, numbers, screen, confirm, deadline=deadline, jobs=jobs)
        if not found.rounds:
            raise InputError(f"{self.inputs.problem.id}: no valid input was made; give a --generator")
        return found

    def replay(self, wanted: str) -> Failure | None:
        """Judge a test of the problem, by its name or the end of it, or the input in a file."""
        cases = [case for case in self.inputs.problem.cases if case.input != EMPTY]
        matches = [case for case in cases if case.name == wanted] or [
            case for case in cases if fnmatchcase(f"/{case.name}", f"*/{wanted}")
        ]
        if not matches:
            if not Path(wanted).is_file():
                raise InputError(f"--from {wanted}: there is no such test, and no such file")
            matches = [self._typed(wanted)]
        failures = map(self.tested.failure, sorted(matches, key=lambda case: case.input.size))
        return next(filter(None, failures), None)

    def shrink(self, failure: Failure, seconds: float) -> Failure:
        if failure.case.input.size > MAX_SHRINK_BYTES:
            self.notify(f"an input of more than {MAX_SHRINK_BYTES >> 20} MiB is not shrunk")
            return failure
        deadline = time.monotonic() + seconds
        small = minimise(
            self.inputs, failure, self._screen_for(failure), self.tested.failure, deadline=deadline
        )
        if time.monotonic() > deadline:
            self.notify(f"shrinking stopped after {seconds:g} s; --shrink-seconds allows more")
        if not self.inputs.has_validator and (small is not failure or not self.inputs.is_generated):
            self.notify("there is no validator, so check that the statement allows this input")
        return small

    def _typed(self, path: str) -> Case:
        """Stray blanks are forgiven, unless the input is valid with them."""
        content, _ = clean_file(Path(path))
        with suppress(BuildError):
            return self.inputs.checked(content, None, path)
        return self.inputs.checked(Blob(tidy(content.read())), None, path)

    def _screen_for(self, failure: Failure) -> Test:
        """A fork server, if it shows the same failure. It cannot be trusted with time or memory."""
        quick = replace(self.screening, sandbox=self.inputs.quick_sandbox)
        again = quick.failure(failure.case) if failure.result.verdict in (Verdict.WA, Verdict.RE) else None
        return quick.failure if again and again.kind == failure.kind else self.tested.failure

    def _check_generator(self) -> None:
        if not self.inputs.is_generated:
            self.notify("there is no generator, so the inputs are variations of the problem's own tests")
        elif self.inputs.generate(0).digest() != self.inputs.generate(0).digest():
            self.notify("the generator gave two inputs for one seed, so --seed cannot repeat this run")
        for notice in self.inputs.notices():
            self.notify(notice)


def save_failure(failure: Failure, folder: Path) -> None:
    save_case(failure.case, folder, "failing", out=failure.output)
