"""How a package's example submissions fare on its tests, old and new."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from judge import Problem, Verdict
from judge.authoring import (
    OUTPUTS,
    Case,
    Example,
    Executable,
    Group,
    judge_case,
    prepare_program,
    short_verdict,
)
from judge.base.errors import CompileError, InputError
from judge.base.parallel import in_parallel
from testgen.harden.adding.worth import own_cases, reweighed_groups
from testgen.setter_programs import SetterPrograms


class ExampleRuns:
    """Each example runs on a test once."""

    def __init__(self, programs: SetterPrograms) -> None:
        self._programs = programs
        self._built: dict[str, Executable] = {}
        self._verdicts: dict[tuple[object, ...], Verdict] = {}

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
        key, programs = (example.name, case.name, case.limits), self._programs
        if key not in self._verdicts:
            result, _ = judge_case(programs.problem, case, self._built[example.name], programs.sandbox)
            self._verdicts[key] = result.verdict
        return self._verdicts[key]

    def passes(self, example: Example, cases: Iterable[Case]) -> bool:
        return all(self.verdict(example, case) is Verdict.AC for case in cases)


def broken_expectations(programs: SetterPrograms, after: Problem, jobs: int) -> Iterator[str]:
    """Notices of the examples that would not do what submissions.yaml says of them.

    To grade them all would take as long as `testgen verify`, so they run only in groups that change.
    """
    runs, known = ExampleRuns(programs), {case.name for case in programs.problem.cases}
    new = [case for case in after.cases if case.name not in known]
    reweighed = reweighed_groups(programs.problem, after)

    def scores_otherwise(example: Example, group: Group) -> bool:
        cases = sorted(own_cases(group), key=lambda case: (case.name in known, case.input.size))
        added = [case for case in cases if case.name not in known]
        if not any(each.score and each.covers(case.name) for each in example.expectations for case in added):
            return False
        if group.name in reweighed:  # One that passes all of it, or none, keeps its score.
            return any(runs.passes(example, [case]) != runs.passes(example, cases[:1]) for case in cases)
        return not runs.passes(example, added) and runs.passes(example, cases[len(added) :])

    def examined(example: Example) -> tuple[str, str | None, bool]:
        for case in new:
            for expected in (each for each in example.expectations if each.covers(case.name)):
                if short_verdict(verdict := runs.verdict(example, case)) not in expected.permitted:
                    return example.name, f"gets {verdict} on {case.name}", False
        return example.name, None, any(scores_otherwise(example, group) for group in after.secret.groups())

    findings = sorted(in_parallel(examined, runs.examples, jobs))
    for name, fault, _ in findings:
        if fault:
            yield f"submissions/{name} {fault}, which is not permitted to it"
    if names := [name for name, _, is_rescored in findings if is_rescored]:
        yield (
            f"the new tests change the score of {', '.join(names)}, so a `score` in submissions.yaml "
            "may no longer hold; `testgen verify` tells"
        )
