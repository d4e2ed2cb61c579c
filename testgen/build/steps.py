"""Fills a draft: copies first, then inputs, then answers, each with its checks."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeVar

from judge.authoring import Case, Sandbox, empty_answer_notices, read_problem
from judge.base.blob import EMPTY, Blob
from judge.base.console import Progress
from judge.base.parallel import in_parallel
from testgen.build.checks import Checks, CrossCheck, identity
from testgen.build.draft import Draft
from testgen.build.includes import include_tests
from testgen.build.inputs import by_run, check_series, note_unseeded, write_run
from testgen.errors import BuildError
from testgen.generators import Generators
from testgen.plan import PlannedTest
from testgen.programs import given_to_program
from testgen.setter_programs import SetterPrograms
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
    _originals: dict[str, str] = field(default_factory=dict)
    """Of the tests that `include` copied."""

    def run(self, *, check: bool) -> list[BuiltTest]:
        """Without `check`, the files are only made: nothing is validated or cross-checked."""
        draft = self.draft
        for copy in draft.plan.copies:
            draft.write(copy.target, Blob(make_copy(draft.plan, copy)))
        generators = Generators(draft.plan, self.sandbox)
        self._for_each("inputs", by_run(draft.plan.tests), partial(write_run, draft, generators, self.seed))
        check_series(draft)
        if self.seed != draft.plan.seed:
            self.notices += note_unseeded(draft.plan, generators)
        self._originals = include_tests(draft)
        unanswered = self._reserve_answers()
        self._write_answers(unanswered, validate=check)
        for name, original in self._originals.items():
            draft.write(f"data/{name}.ans", Blob(draft.root / f"data/{original}.ans"))
        return self._cross_check(unanswered) if check else []

    @cached_property
    def _planned(self) -> dict[str, PlannedTest]:
        return {test.name: test for test in self.draft.plan.tests}

    def _reserve_answers(self) -> set[str]:
        """Write the answers that the plan gives, and empty files for the rest, so that the draft reads."""
        unanswered = set()
        for name in self.draft.test_names():
            if name.startswith("invalid_input/"):
                continue
            test, answer = self._planned.get(name), f"data/{name}.ans"
            if name in self._originals:
                self.draft.write(answer, EMPTY)
            elif test and test.answer is not None:
                self.draft.write(answer, Blob(test.answer))
            elif (test and self.draft.plan.solution) or not os.path.lexists(self.draft.root / answer):
                self.draft.write(answer, EMPTY)
                unanswered.add(name)
        return unanswered

    def _write_answers(self, unanswered: set[str], *, validate: bool) -> None:
        programs, draft = self._read(), self.draft
        _ = programs.model_case  # a wrong `stress_like` is best found now
        checks = Checks(programs, draft)
        solution = programs.planned_solution and identity(programs.planned_solution)
        cases = {case.name: case for case in programs.valid_cases}
        for name in unanswered - cases.keys():  # files that the package format passes over
            draft.discard(f"data/{name}.ans")

        def write(case: Case) -> None:
            if validate:  # a planned input as it was made, not as the reader tidied it
                made = Blob(draft.root / f"data/{case.name}.in")
                checks.validate(replace(case, input=made) if case.name in self._planned else case)
            if case.name not in unanswered or not programs.has_answers:
                return
            if not solution:
                raise BuildError(
                    f"there is no answer, and the plan has no `solution` to write one; "
                    f"add either that or data/{case.name}.ans"
                )
            task = programs.problem.task, programs.problem.file_io, case.interactor_args
            about = solution, task, case.limits.output_mib, given_to_program(case)
            draft.make(f"data/{case.name}.ans", lambda: programs.answer(case).answer, "answer", *about)

        self._for_each("answers", cases, write)

    def _cross_check(self, unanswered: set[str]) -> list[BuiltTest]:
        programs = self._read()
        checks = Checks(programs, self.draft)
        self.notices += (
            *programs.problem.notices,
            *programs.notices(),
            *empty_answer_notices(programs.problem),
        )
        if not (programs.validators or programs.schema):
            self.notices.append("there is no input validator, so no input was checked")

        def check(case: Case) -> CrossCheck:
            is_own_answer = case.name in unanswered and not programs.problem.task.is_dialogue
            if programs.planned_solution and not is_own_answer:
                checks.try_solution(case)
            test = self._planned.get(self._originals.get(case.name, case.name))
            return CrossCheck.NOT_RUN if test and not test.naive else checks.try_naive(case)

        cases = {case.name: case for case in programs.valid_cases}
        # A copy needs checks of its own only if its group runs or checks it in another way.
        alike = {
            name: original
            for name, original in self._originals.items()
            if {name, original} <= cases.keys() and _handling(cases[name]) == _handling(cases[original])
        }
        outcomes = self._for_each(
            "cross-checks", {n: case for n, case in cases.items() if n not in alike}, check
        )
        return [
            BuiltTest(name, case.input.size, case.answer.size, outcomes[alike.get(name, name)])
            for name, case in cases.items()
        ]

    def _read(self) -> SetterPrograms:
        """The draft as a judge would see it now."""
        return SetterPrograms(
            read_problem(self.draft.root, self.draft.plan.encoding), self.sandbox, self.draft.plan
        )

    def _for_each(self, title: str, items: dict[str, T], action: Callable[[T], R]) -> dict[str, R]:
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
        return results


def _handling(case: Case) -> tuple[object, ...]:
    return case.args, case.checker, case.interactor_args, case.limits
