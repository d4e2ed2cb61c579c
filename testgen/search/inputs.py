"""Fresh test cases for a problem: generated or varied, validated, and answered by the reference."""

import copy
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from random import Random
from typing import Self

from judge import Problem, Program, Verdict
from judge.authoring import (
    Case,
    InputValidator,
    Sandbox,
    build,
    judge_case,
    with_build_settings,
    with_fork_servers,
)
from judge.base.blob import Blob
from judge.base.errors import PackageError
from testgen.errors import BuildError
from testgen.generators import run_generator
from testgen.plan import GeneratorLine, derive_seed, plan_of
from testgen.programs import describe
from testgen.setter_programs import SetterPrograms, answer_limits
from testgen.shrink.patterns import Patterns
from testgen.shrink.vary import cut_down, vary

ROUNDS_IN_A_ROW = 4
"""How many rounds a source of inputs gets before the next, larger one has its turn."""
SEEDS_TRIED = 12
EXAMPLES = 40
EXAMPLE_BYTES = 64 * 1024
"""Larger tests are varied, or learned from, only if there are no others."""
MIN_SCREENING_SECONDS = 3


@dataclass(frozen=True)
class Tools:
    """Programs that stand in for a package's own."""

    generator: Program | None = None
    generator_args: tuple[str, ...] = ("{seed}",)
    reference: Program | None = None
    validator: Program | None = None
    encoding: str | None = None
    """Of the package's plan and programs, in place of a guess."""


class Inputs:
    """Round number r of a given seed is always the same case. Threads may share it."""

    def __init__(
        self, problem: Problem, sandbox: Sandbox, seed: str, tools: Tools, *, also_vary: bool = False
    ) -> None:
        self.problem = problem
        self._seed = seed
        # They come from the command line, as the solution does, and may use the same libraries.
        settled = partial(with_build_settings, settings=problem.build_settings)
        generator, validator = (
            program and settled(program) for program in (tools.generator, tools.validator)
        )
        self._tools = tools = replace(tools, generator=generator, validator=validator)
        plan, validators = plan_of(problem, tools.encoding), []
        if tools.validator:
            # If it does not compile, that is bad input, where a package's own validator would be JE.
            build(tools.validator, sandbox, static=True)
            validators.append(InputValidator(tools.validator.name, tools.validator, False, (0, 42)))
        self.programs = SetterPrograms(problem, sandbox, plan, validators)
        # A shrunk input that slipped past a lax validator may send the reference into an endless loop.
        patience = max(MIN_SCREENING_SECONDS, 2 * problem.limits.cpu_seconds)
        self.quick_sandbox = with_fork_servers(sandbox, max_seconds=patience)
        self.quick_programs = SetterPrograms(problem, self.quick_sandbox, plan, validators)
        if tools.reference:
            self.use_reference(self.programs.with_included(tools.reference))
            self.quick_programs.solution = build(self.programs.solution_program, sandbox, static=True)
        self._generator = build(tools.generator, sandbox, static=True) if tools.generator else None
        self.has_validator = bool(self.programs.validators or self.programs.schema)

        self._generators: list[tuple[str, Callable[[SetterPrograms, int], Blob]]] = []
        if tools.generator:
            self._generators.append((tools.generator.name, self._run_generator))
        elif plan:
            self._generators += [(str(line), partial(_run_line, line)) for line in plan.stress]
        self.is_generated = bool(self._generators)
        # All lines have a turn at first. After that the later ones, which cost more, have fewer.
        self._turns = [
            source
            for lap in range(12)
            for place, source in enumerate(self._generators)
            if lap % (1 + place // 2) == 0
        ]
        self._cut_tests: dict[int, bytes] = {}
        # Each third round varies a test, if asked; without generators, all do.
        self._vary_every = 1 if not self._generators else 3 if also_vary and self.has_validator else 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.quick_sandbox.close()

    @property
    def workshop(self) -> SetterPrograms:
        """The released name of `programs`."""
        return self.programs

    def use_reference(self, program: Program) -> None:
        self.programs.solution_program = self.quick_programs.solution_program = program

    def like(self, case: Case) -> Self:
        """The same, but new inputs are validated, limited and checked as this test is."""
        other = copy.copy(self)
        other.programs, other.quick_programs = copy.copy(self.programs), copy.copy(self.quick_programs)
        other.programs.model_case = other.quick_programs.model_case = case
        return other

    def fresh(self, number: int) -> Case | None:
        """The screened case of a round. None if varying a test gave nothing of use."""
        if self._vary_every and (number + 1) % self._vary_every == 0:
            return self._varied(number)
        turn = number - number // self._vary_every if self._vary_every else number
        with suppress(BuildError):
            return self._generated(self.quick_programs, turn)
        return self._generated(self.programs, turn)

    def generate(self, turn: int) -> Blob:
        return self._source(turn)[1](self.quick_programs, derive_seed(self._seed, turn))

    def notices(self) -> Iterator[str]:
        """Of generators whose seed changes nothing."""
        for name, generate in self._generators:
            inputs = (
                generate(self.quick_programs, derive_seed(self._seed, turn)).digest()
                for turn in range(SEEDS_TRIED)
            )
            first = next(inputs)
            if all(other == first for other in inputs):
                yield (
                    f"`{name}` gives the same input for every seed: does the generator use its seed? "
                    "With testlib, {seed} must be among its arguments"
                )

    def caveats(self, *, has_found: bool) -> Iterator[str]:
        """What limits the worth of a search on these inputs."""
        yield from self.notices()
        if not self.is_generated:
            yield "there are no `stress` lines in a plan, so the search only varied the existing tests"
        if has_found and not self.has_validator:
            yield "there is no validator, so check that the statement allows the inputs offered"

    def screened(self, data: bytes, like: Case) -> Case | None:
        """The answered case, if the input is valid. Quick, and right almost always."""
        with suppress(BuildError):
            return self._case(self.quick_programs, Blob(data), like, "")
        return None

    def checked(self, content: Blob, like: Case | None, origin: str) -> Case:
        """The answered case, by ordinary runs. Raises BuildError, which names `origin`, if there is none."""
        return self._case(self.programs, content, like, origin)

    def guard(self, data: bytes) -> Callable[[bytes], bool]:
        """What inputs that are made from `data` must pass, besides the validators."""
        return (lambda _: True) if self.has_validator else Patterns([data, *self._examples]).allow

    def _source(self, turn: int) -> tuple[str, Callable[[SetterPrograms, int], Blob]]:
        return self._turns[turn // ROUNDS_IN_A_ROW % len(self._turns)]

    def _generated(self, programs: SetterPrograms, turn: int) -> Case:
        name, generate = self._source(turn)
        seed = derive_seed(self._seed, turn)
        return self._case(programs, generate(programs, seed), None, f"the input of {name} with seed {seed}")

    def _run_generator(self, programs: SetterPrograms, seed: int) -> Blob:
        assert self._generator
        return run_generator(self._generator, self._tools.generator_args, seed, programs.sandbox).stdout

    def _varied(self, number: int) -> Case | None:
        random = Random(derive_seed(self._seed, "vary", number))
        index = random.randrange(len(self._small_tests))
        if index not in self._cut_tests:
            data = self._small_tests[index].input.read()
            self._cut_tests[index] = cut_down(data, Random(derive_seed(self._seed, index)), self._is_valid)
        return self.screened(vary(self._cut_tests[index], random, self._is_valid), self.programs.model_case)

    def _is_valid(self, data: bytes) -> bool:
        if not self.has_validator:
            return self._patterns.allow(data)
        return not self.quick_programs.complaint(self.quick_programs.case_for(Blob(data)))

    def _case(self, programs: SetterPrograms, content: Blob, like: Case | None, origin: str) -> Case:
        case = programs.case_for(content, like)
        if complaint := programs.complaint(case):
            raise BuildError(f"{origin} is invalid: {complaint}")
        try:
            case = programs.answer(case)
            if programs.problem.task.is_dialogue and self._has_reference:
                _check_winnable(programs, case)
            return case
        except BuildError as error:
            raise BuildError(f"on {origin}, {error}") from error

    @cached_property
    def _has_reference(self) -> bool:
        with suppress(PackageError):
            return bool(self.programs.solution_program)
        return False

    @cached_property
    def _small_tests(self) -> list[Case]:
        cases = sorted(self.problem.cases, key=lambda case: case.input.size)
        return [case for case in cases[:EXAMPLES] if case.input.size <= EXAMPLE_BYTES] or cases[:1]

    @cached_property
    def _examples(self) -> list[bytes]:
        examples = [case.input.read() for case in self._small_tests if case.input.size]
        for turn in range(EXAMPLES if self._generators else 0):
            if sum(map(len, examples)) < EXAMPLES * EXAMPLE_BYTES // 4:
                examples.append(self.generate(turn).read())
        return examples

    @cached_property
    def _patterns(self) -> Patterns:
        return Patterns(self._examples or [b""])


def _check_winnable(programs: SetterPrograms, case: Case) -> None:
    """A lax validator may pass an input on which no solution can win the dialogue."""
    lenient = replace(case, limits=answer_limits(case.limits))
    result, _ = judge_case(programs.problem, lenient, programs.solution, programs.sandbox)
    if result.verdict is not Verdict.AC:
        raise BuildError(f"the solution {programs.solution_program.name} failed: {describe(result)}")


def _run_line(line: GeneratorLine, programs: SetterPrograms, seed: int) -> Blob:
    return programs.generate(line, seed)
