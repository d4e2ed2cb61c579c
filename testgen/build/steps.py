"""Fills a draft: copies first, then inputs, then answers, each with its checks."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from judge.authoring import Case, Sandbox, read_problem
from judge.base.blob import EMPTY, Blob
from judge.base.console import Progress
from judge.base.parallel import in_parallel
from testgen.build.checks import Checks, CrossCheck, identity
from testgen.build.draft import Draft
from testgen.build.files import package_files
from testgen.errors import BuildError
from testgen.plan import PlannedTest, derive_seed
from testgen.programs import given_to_program
from testgen.setter_programs import Generators, SetterPrograms
from testgen.standalone import make_copy

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class BuiltTest:
    name: str
    input_bytes: int
    answer_bytes: int
    naive: CrossCheck


@dataclass
class Steps:
    draft: Draft
    sandbox: Sandbox
    seed: str
    jobs: int
    progress: Progress
    notices: list[str] = field(default_factory=list)

    def run(self, *, check: bool) -> list[BuiltTest]:
        """Without `check`, the files are only made: nothing is validated or cross-checked."""
        for copy in self.draft.plan.copies:
            self.draft.write(copy.target, Blob(make_copy(self.draft.plan, copy)))
        self._write_inputs()
        unanswered = self._reserve_answers()
        self._write_answers(unanswered, validate=check)
        return self._cross_check(unanswered) if check else []

    @cached_property
    def _planned(self) -> dict[str, PlannedTest]:
        return {test.name: test for test in self.draft.plan.tests}

    def _write_inputs(self) -> None:
        generators = Generators(self.draft.plan, self.sandbox)

        def write(test: PlannedTest) -> None:
            base, line = f"data/{test.name}", test.source
            if isinstance(line, bytes):
                self.draft.write(f"{base}.in", Blob(line))
            else:
                seed = derive_seed(self.seed, test.name)
                step = ("input", identity(generators.program(line)), line.args, seed)
                self.draft.make(f"{base}.in", lambda: generators.generate(line, seed), *step)
            if test.output is not None:
                self.draft.write(f"{base}.out", Blob(test.output))
            if test.settings:
                self.draft.write(f"{base}.yaml", Blob(_as_yaml(test)))

        self._for_each("inputs", self._planned, write)

    def _reserve_answers(self) -> set[str]:
        """Write the answers that the plan gives, and empty files for the rest, so that the draft reads."""
        unanswered = set()
        for path in list(package_files(self.draft.root)):
            name = path.removeprefix("data/").removesuffix(".in")
            if path != f"data/{name}.in" or name.startswith("invalid_input/") or ".files/" in name:
                continue
            test, answer = self._planned.get(name), f"data/{name}.ans"
            if test and test.answer is not None:
                self.draft.write(answer, Blob(test.answer))
            elif test or not os.path.lexists(self.draft.root / answer):
                self.draft.write(answer, EMPTY)
                unanswered.add(name)
        return unanswered

    def _write_answers(self, unanswered: set[str], *, validate: bool) -> None:
        programs, draft = self._read(), self.draft
        _ = programs.model_case  # a wrong `stress_like` is best found now
        checks, solution = Checks(programs, draft), identity(programs.solution_program)
        cases = {case.name: case for case in programs.valid_cases}
        for name in unanswered - cases.keys():  # files that the package format passes over
            draft.discard(f"data/{name}.ans")

        def write(case: Case) -> None:
            if validate:  # a planned input as it was made, not as the reader tidied it
                made = Blob(draft.root / f"data/{case.name}.in")
                checks.validate(replace(case, input=made) if case.name in self._planned else case)
            if case.name in unanswered:
                about = (
                    solution,
                    programs.problem.task.is_dialogue,
                    case.limits.output_mib,
                    given_to_program(case),
                )
                draft.make(f"data/{case.name}.ans", lambda: programs.answer(case).answer, "answer", *about)

        self._for_each("answers", cases, write)

    def _cross_check(self, unanswered: set[str]) -> list[BuiltTest]:
        programs = self._read()
        checks = Checks(programs, self.draft)
        self.notices += (*programs.problem.notices, *programs.notices())
        if not (programs.validators or programs.schema):
            self.notices.append("there is no input validator, so no input was checked")

        def check(case: Case) -> BuiltTest:
            if case.name not in unanswered or programs.problem.task.is_dialogue:
                checks.try_solution(case)
            spared = case.name in self._planned and not self._planned[case.name].naive
            naive = CrossCheck.NOT_RUN if spared else checks.try_naive(case)
            return BuiltTest(case.name, case.input.size, case.answer.size, naive)

        return self._for_each("cross-checks", {case.name: case for case in programs.valid_cases}, check)

    def _read(self) -> SetterPrograms:
        """The draft as a judge would see it now."""
        return SetterPrograms(
            read_problem(self.draft.root, self.draft.plan.encoding), self.sandbox, self.draft.plan
        )

    def _for_each(self, title: str, items: dict[str, T], action: Callable[[T], R]) -> list[R]:
        def act(name: str) -> tuple[str, R]:
            try:
                return name, action(items[name])
            except BuildError as error:
                raise BuildError(f"{name}: {error}") from error

        results = {}
        with self.progress(title, len(items)) as advance:
            for name, result in in_parallel(act, items, self.jobs):
                results[name] = result
                advance(name)
        return [results[name] for name in items]


def _as_yaml(test: PlannedTest) -> bytes:
    import yaml

    return yaml.safe_dump(dict(test.settings), allow_unicode=True, sort_keys=False, width=1 << 30).encode()
