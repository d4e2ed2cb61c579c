"""Generates, validates and answers inputs with a package's own programs, in the sandbox."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from judge import Limits, Problem, Program
from judge.authoring import (
    OUTPUTS,
    TOOL_LIMITS,
    Case,
    Executable,
    InputValidator,
    Sandbox,
    ValidatorRunner,
    build,
    judge_run,
    prepare_program,
    run_solution,
    undisturbed_run,
    validator_arguments,
    with_build_settings,
)
from judge.base.blob import EMPTY, Blob
from judge.base.errors import PackageError
from testgen.errors import BuildError
from testgen.generators import Generators, load_planned
from testgen.plan import PLAN_FILE, GeneratorLine, Plan
from testgen.programs import describe


class SetterPrograms:
    """A problem's generators, validators and solutions. Threads may share it.

    Without a plan there are no generators. Without a `solution`, the first accepted example gives answers.
    """

    def __init__(
        self,
        problem: Problem,
        sandbox: Sandbox,
        plan: Plan | None = None,
        validators: Sequence[InputValidator] = (),
    ) -> None:
        """`validators` come before the problem's own."""
        self.problem = problem
        self.sandbox = sandbox
        self.plan = plan
        self.schema = None
        if plan and plan.input_schema:
            from testgen.input_schema import InputSchema  # jsonschema is slow to import

            self.schema = InputSchema(plan.input_schema)
        self.validators = (*validators, *problem.materials.input_validators)
        self._validator_runner = ValidatorRunner(self.validators, sandbox, static=bool(validators))
        self._generators = Generators(plan, sandbox) if plan else None

    def generate(self, line: GeneratorLine, seed: int) -> Blob:
        if self._generators is None:
            raise PackageError(f"{self.problem.id} has no {PLAN_FILE}, and so no generators")
        return self._generators.generate(line, seed)

    def notices(self) -> list[str]:
        """What was guessed in reading the plan and the programs."""
        materials = self.problem.materials
        programs = [
            *(each.program for each in self.validators),
            *(each.program for each in materials.examples),
        ]
        if self.plan and self._generators:
            lines = {test.source for test in self.plan.tests if isinstance(test.source, GeneratorLine)}
            programs += map(self._generators.program, sorted(lines, key=str))
            programs += filter(None, (self.planned_solution, self.naive_program))
        found = (
            *(self.plan.notices if self.plan else ()),
            *(each for program in programs for each in program.notices),
        )
        return list(dict.fromkeys(found))

    def case_for(self, content: Blob, like: Case | None = None) -> Case:
        """A case that is validated, limited and checked as `like` is, or as the plan's `stress_like`."""
        like = like or self.model_case
        return replace(
            like,
            name="fresh",
            validator_args=self.validator_arguments(like),
            input=content,
            answer=EMPTY,
            public=True,
            hint="",
            description="",
            requires=(),
        )

    def validator_arguments(self, case: Case) -> dict[str, tuple[str, ...]]:
        """For each validator. Those of a testlib one name the case's group."""
        return {each.name: validator_arguments(each, case) for each in self.validators}

    @cached_property
    def model_case(self) -> Case:
        if self.plan is None or self.plan.stress_like is None:
            return self.problem.cases[-1]
        for case in self.problem.cases:
            if case.name == self.plan.stress_like:
                return case
        raise PackageError(f"{self.plan.root / PLAN_FILE}: stress_like: no test is {self.plan.stress_like}")

    @property
    def valid_cases(self) -> list[Case]:
        """The tests, and the cases that test the checker."""
        validation = self.problem.materials.validation_cases
        outputs = (*validation.invalid_output, *validation.valid_output)
        return [*self.problem.cases, *(case for case, _ in outputs)]

    def complaint(self, case: Case) -> str | None:
        """What is wrong with the input, or None if it is valid."""
        complaint = self.schema.complaint(case.input) if self.schema else None
        return complaint or self._validator_runner.complaint(case)

    @property
    def has_answers(self) -> bool:
        """Whether the solution writes them. Of a dialogue, only a checker after the interactor needs one."""
        task = self.problem.task
        return not task.is_dialogue or getattr(task, "is_checked", False)

    def answer(self, case: Case) -> Case:
        """The case, with the solution's output as its answer."""
        if not self.has_answers:
            return case
        unhurried, solution = replace(case, limits=answer_limits(case.limits)), self.solution
        name, sandbox = f"the solution {self.solution_program.name}", self.sandbox
        run = undisturbed_run(
            name, lambda: run_solution(self.problem, unhurried, solution.intact(sandbox), sandbox), sandbox
        )
        if failure := judge_run(run, unhurried.limits, solution):
            raise BuildError(f"{name} failed: {describe(failure)}")
        return replace(case, answer=run.stdout)

    @cached_property
    def solution_program(self) -> Program:
        if self.planned_solution:
            return self.planned_solution
        for example in self.problem.materials.examples:
            if example.name.startswith("accepted/") and example.program.language != OUTPUTS:
                return prepare_program(self.problem, example.program)
        raise PackageError(
            f"{self.problem.id} has no plan with a `solution`, and no program in submissions/accepted/"
        )

    @cached_property
    def planned_solution(self) -> Program | None:
        return self._solver(self.plan, self.plan.solution) if self.plan and self.plan.solution else None

    @cached_property
    def naive_program(self) -> Program | None:
        return self._solver(self.plan, self.plan.naive) if self.plan and self.plan.naive else None

    @cached_property
    def solution(self) -> Executable:
        return self.executable(self.solution_program)

    def executable(self, program: Program) -> Executable:
        return build(program, self.sandbox, limits=self.problem.compile_limits)

    def with_included(self, program: Program) -> Program:
        """A solution from the command line needs the problem's grader, but may be in any language."""
        if self.problem.included:
            return prepare_program(self.problem, program)
        return with_build_settings(program, self.problem.build_settings)

    def _solver(self, plan: Plan, path: Path) -> Program:
        """An example submission is read as one, with its constants and its language."""
        found = (
            each.program
            for each in self.problem.materials.examples
            if plan.root / "submissions" / each.name == path
        )
        program = next(found, None) or load_planned(plan, path)
        if program.language == OUTPUTS:
            raise PackageError(f"{path}: holds outputs, but the plan needs a program that writes them")
        return prepare_program(self.problem, program)


def answer_limits(limits: Limits) -> Limits:
    """Limits for making an answer: a busy machine must not fail a build, but the answer must fit."""
    return Limits(
        cpu_seconds=max(TOOL_LIMITS.cpu_seconds, 4 * limits.cpu_seconds),
        memory_mib=max(TOOL_LIMITS.memory_mib, limits.memory_mib),
        output_mib=limits.output_mib,
    )
