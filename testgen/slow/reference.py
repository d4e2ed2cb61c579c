"""Answers large inputs with the reference solution, and drops those that leave it too little room."""

from dataclasses import replace

from judge import Verdict
from judge.authoring import Case, judge_case, judge_run, run_solution, undisturbed_run
from judge.base.text import count_of, one_line
from testgen.search.failures import TLE_MARGIN
from testgen.setter_programs import SetterPrograms
from testgen.slow.candidates import Notify, ValidInput


class TooHardError(Exception):
    """The reference fails a valid input, or passes it narrowly. A smaller one may do."""

    def __init__(self, divisor: int) -> None:
        self.divisor = divisor
        """By how much to divide the input's sizes."""


class ReferenceRunner:
    def __init__(self, programs: SetterPrograms, notify: Notify) -> None:
        self._programs, self._solution, self._notify = programs, programs.solution, notify
        self._time_margin = float(programs.problem.materials.time_limit_rule.below)
        self._repeated: set[Verdict] = set()

    def answered(self, made: ValidInput) -> Case:
        case = self._programs.case_for(made.content)
        answered, verdict, seconds, mib = self._run(case)
        if verdict not in self._repeated and (
            verdict is not Verdict.AC or self._lacks_margin(case, seconds, mib)
        ):
            answered, verdict, seconds, mib = self._run(case)  # Noise only ever adds time.
        name = f"the reference {self._programs.solution_program.name}"
        where = f"a valid input of {count_of(made.content.size, 'byte')} ({one_line(made.description)})"
        if verdict is not Verdict.AC:
            self._repeated.add(verdict)
            self._notify(
                f"reference {verdict}",
                f"{name} gets {verdict} on {where}: "
                "mend the reference, or make the validator refuse such inputs",
            )
        elif self._lacks_margin(case, seconds, mib):
            self._notify(
                "reference margin",
                f"{name} takes {seconds:.2f} s of {case.limits.cpu_seconds:g} s and {mib:.0f} MiB of "
                f"{case.limits.memory_mib} MiB on {where}, "
                "which leaves less than the margin that a test needs (see `testgen verify`)",
            )
        else:
            return answered
        raise TooHardError(2 if verdict is Verdict.AC else 8)

    def _lacks_margin(self, case: Case, seconds: float, mib: float) -> bool:
        return (
            seconds * self._time_margin > case.limits.cpu_seconds or mib * TLE_MARGIN > case.limits.memory_mib
        )

    def _run(self, case: Case) -> tuple[Case, Verdict, float, float]:
        problem, sandbox, solution = self._programs.problem, self._programs.sandbox, self._solution
        # A busy machine must not make the reference look slow.
        lenient = replace(case, limits=replace(case.limits, wall_seconds=5 * case.limits.wall_limit))
        if self._programs.has_answers:
            run = undisturbed_run(
                "the reference",
                lambda: run_solution(problem, lenient, solution.intact(sandbox), sandbox),
                sandbox,
            )
            failure = judge_run(run, case.limits, solution)
            case = replace(case, answer=run.stdout)
            if failure or not problem.task.is_dialogue:
                return (
                    case,
                    failure.verdict if failure else Verdict.AC,
                    run.cpu_ms / 1000,
                    run.memory_kib / 1024,
                )
        result, _ = judge_case(problem, case, solution, sandbox)
        return case, result.verdict, result.cpu_ms / 1000, result.memory_kib / 1024
