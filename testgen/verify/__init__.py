"""`testgen verify`: checks a whole package, and says what to mend."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from judge import Overrides, Problem, open_problem
from judge.authoring import Sandbox, locate_problem
from judge.base.console import Progress, no_progress
from judge.base.errors import ExitStatus, InputError, PackageError
from testgen.plan import has_plan, plan_of
from testgen.setter_programs import SetterPrograms
from testgen.verify.configuration import check_configuration
from testgen.verify.data import check_against_plan, check_cases, check_duplicates
from testgen.verify.examples import Trial, check_some_accepted, try_examples
from testgen.verify.findings import Finding, Severity
from testgen.verify.sample_checker import check_sample_checker
from testgen.verify.timing import Timing, check_margins, measure_timing


@dataclass(frozen=True)
class Verification:
    problem: Problem
    findings: tuple[Finding, ...]
    trials: tuple[Trial, ...]
    timing: Timing | None

    @property
    def exit_status(self) -> ExitStatus:
        severities = {finding.severity for finding in self.findings}
        if Severity.JUDGE_ERROR in severities:
            return ExitStatus.JUDGE_ERROR
        return ExitStatus.FALLS_SHORT if Severity.FAILURE in severities else ExitStatus.OK

    @property
    def state(self) -> str:
        return "verified" if self.exit_status is ExitStatus.OK else "NOT verified"


def verify_package(
    spec: str | Path,
    sandbox: Sandbox,
    *,
    time_scale: float = 1,
    jobs: int = 1,
    progress: Progress = no_progress,
    encoding: str | None = None,
    overrides: Overrides | None = None,
) -> Verification:
    """Changes nothing. A package too broken to read raises PackageError.

    `overrides` are a contest's judging options, other than the time scale and the encoding.
    """
    overrides = replace(overrides or Overrides(), time_scale=time_scale, encoding=encoding)
    with advising_to_build(spec):
        problem = open_problem(spec, sandbox, overrides)
    if problem.materials.setters_folder is None:
        raise InputError(
            f"{spec}: verify needs a package in the ICPC format, with validators and example submissions; "
            "`testgen import` makes one"
        )
    programs = SetterPrograms(problem, sandbox, plan_of(problem, encoding))
    findings = [
        *check_configuration(programs),
        *check_cases(programs, jobs, progress),
        *check_duplicates(problem),
        *(check_against_plan(programs.plan, sandbox, jobs, progress) if programs.plan else ()),
    ]
    trials, unmet = try_examples(programs, jobs, progress)
    timing = measure_timing(problem, trials, time_scale, sandbox)
    findings += [*unmet, *check_some_accepted(trials), *check_margins(timing)]
    findings += check_sample_checker(problem, trials, sandbox, jobs)
    return Verification(problem, tuple(findings), tuple(trials), timing)


@contextmanager
def advising_to_build(spec: str | Path) -> Iterator[None]:
    """A package with a plan cannot be read until it has been built."""
    try:
        yield
    except PackageError as error:
        root = locate_problem(spec).resolve()
        if has_plan(root) and str(root / "data") in str(error):
            raise PackageError(f"{error}; has `testgen build` been run?") from error
        raise
