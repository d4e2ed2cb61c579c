"""What a test must pass before a build keeps it."""

from dataclasses import replace
from enum import StrEnum

from judge import Limits, Program, Verdict
from judge.authoring import Case, find_toolchain, judge_case
from judge.base.blob import digest_of
from judge.base.errors import JudgeError
from testgen.build.draft import Draft
from testgen.errors import BuildError
from testgen.programs import describe, given_to_program
from testgen.setter_programs import SetterPrograms, answer_limits


class CrossCheck(StrEnum):
    AGREES = "agrees"
    UNFINISHED = "cannot finish"
    NOT_RUN = "not run"


class Checks:
    """Each raises BuildError, or is remembered as passed."""

    def __init__(self, programs: SetterPrograms, draft: Draft) -> None:
        self._programs = programs
        self._memo = draft.memo
        self._naive_seconds = draft.plan.naive_seconds
        self._rules = digest_of(repr(programs.validators), programs.schema.source if programs.schema else "")

    def validate(self, case: Case) -> None:
        def action() -> str:
            if complaint := self._programs.complaint(case):
                raise BuildError(f"the input is invalid: {complaint}")
            return "valid"

        arguments = self._programs.validator_arguments(case)
        self._memo.once(action, "validate", self._rules, arguments, given_to_program(case))

    def try_solution(self, case: Case) -> None:
        """For a case whose answer the solution did not write."""
        self._try(self._programs.solution_program, case, answer_limits(case.limits), is_naive=False)

    def try_naive(self, case: Case) -> CrossCheck:
        program = self._programs.naive_program
        if program is None:
            return CrossCheck.NOT_RUN
        return self._try(program, case, naive_limits(case.limits, self._naive_seconds), is_naive=True)

    def _try(self, program: Program, case: Case, limits: Limits, *, is_naive: bool) -> CrossCheck:
        programs = self._programs

        def action() -> str:
            executable = programs.executable(program)
            result, _ = judge_case(
                programs.problem, replace(case, limits=limits), executable, programs.sandbox
            )
            if result.verdict is Verdict.AC:
                return CrossCheck.AGREES
            if is_naive and result.verdict in (Verdict.TLE, Verdict.MLE):
                return CrossCheck.UNFINISHED
            if result.verdict is Verdict.JE:
                raise JudgeError(f"{case.name}: {describe(result)}")
            what = "disagrees with the answer" if result.verdict is Verdict.WA else "failed"
            who = "naive solution" if is_naive else "solution"
            raise BuildError(f"the {who} {program.name} {what}: {describe(result)}")

        about = (
            given_to_program(case),
            case.answer.digest(),
            case.checker,
            programs.problem.task,
            programs.problem.file_io,
            case.interactor_args,
            limits,
        )
        return CrossCheck(self._memo.once(action, "try", identity(program), *about))


def naive_limits(limits: Limits, seconds: float) -> Limits:
    """A busy machine may take far longer to grant these seconds of CPU."""
    return replace(answer_limits(limits), cpu_seconds=seconds, wall_seconds=10 * seconds + 10)


def identity(program: Program) -> str:
    return digest_of(repr(program), find_toolchain(program.language).fingerprint)
