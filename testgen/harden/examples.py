"""How a package's example submissions fare on its tests, old and new."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from judge import Problem, Verdict
from judge.authoring import (
    OUTPUTS,
    Case,
    Example,
    Executable,
    grade_example,
    judge_case,
    prepare_program,
    short_verdict,
    unmet_expectations,
)
from judge.base.errors import CompileError, InputError
from testgen.harden.worth import own_cases, reweighed_groups
from testgen.setter_programs import SetterPrograms


class ExampleRuns:
    """Each example runs on a test once."""

    def __init__(self, programs: SetterPrograms) -> None:
        self._programs = programs
        self._built: dict[str, Executable] = {}
        self._verdicts: dict[tuple[str, str], Verdict] = {}

    @cached_property
    def examples(self) -> list[Example]:
        """Those that can run here. `testgen verify` reports the others."""
        programs, found = self._programs, []
        for example in programs.problem.materials.examples:
            if example.program.language == OUTPUTS:
                continue
            try:
                self._built[example.name] = programs.executable(
                    prepare_program(programs.problem, example.program)
                )
            except (CompileError, InputError):
                continue
            found.append(example)
        return found

    def verdict(self, example: Example, case: Case) -> Verdict:
        key, programs = (example.name, case.name), self._programs
        if key not in self._verdicts:
            result, _ = judge_case(programs.problem, case, self._built[example.name], programs.sandbox)
            self._verdicts[key] = result.verdict
        return self._verdicts[key]

    def passes(self, example: Example, cases: Iterable[Case]) -> bool:
        return all(self.verdict(example, case) is Verdict.AC for case in cases)


def broken_expectations(programs: SetterPrograms, after: Problem, jobs: int) -> Iterator[str]:
    """A notice for each example that would not do what submissions.yaml says of it."""
    runs, before = ExampleRuns(programs), programs.problem
    known = {case.name for case in before.cases}
    new = [case for case in after.cases if case.name not in known]
    reweighed = reweighed_groups(before, after)

    def may_score_otherwise(example: Example) -> bool:
        """To grade a slow example takes long. One that passes all of a group, or none, keeps its score."""
        for group in after.secret.groups():
            added = [case for case in own_cases(group) if case.name not in known]
            if group.name in reweighed:
                first, *rest = added + own_cases(group)
                if any(runs.passes(example, [case]) != runs.passes(example, [first]) for case in rest):
                    return True
            elif not runs.passes(example, added):
                return True
        return False

    for example in runs.examples:
        unmet = [
            f"{runs.verdict(example, case)} on {case.name}, where that is not permitted"
            for case in new
            for expected in example.expectations
            if expected.covers(case.name)
            and short_verdict(runs.verdict(example, case)) not in expected.permitted
        ]
        scores = [expected.score for expected in example.expectations if expected.score]
        if not unmet and scores and may_score_otherwise(example):
            report = grade_example(after, example.program, programs.sandbox, jobs=jobs)
            unmet = unmet_expectations(after, example, report)
        if unmet:
            yield f"submissions/{example.name} would not meet its expectations: {unmet[0]}"
