"""Grades the example submissions, and holds each to what the package expects of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from judge import Report, Verdict
from judge.authoring import Example, explain_compile_log, grade_example, unmet_expectations
from judge.base.console import Progress, print_notices
from judge.base.errors import InputError, MissingToolchainError
from testgen.programs import describe
from testgen.setter_programs import SetterPrograms
from testgen.verify.findings import Finding, failure, judge_error, warning


@dataclass(frozen=True)
class Trial:
    example: Example
    report: Report
    unmet: tuple[str, ...]
    """The expectations that it falls short of."""


def try_examples(
    programs: SetterPrograms, jobs: int, progress: Progress
) -> tuple[list[Trial], list[Finding]]:
    problem, examples = programs.problem, programs.problem.materials.examples
    trials, findings = [], []
    with progress("submissions", len(examples)) as advance:
        for example in examples:
            try:
                report = grade_example(problem, example.program, programs.sandbox, jobs=jobs)
            except MissingToolchainError as error:
                findings.append(warning(f"submissions/{example.name}", f"was not run: {error}"))
            except InputError as error:  # such as outputs whose names fit several tests
                findings.append(failure(f"submissions/{example.name}", str(error)))
            else:
                trials.append(Trial(example, report, tuple(unmet_expectations(problem, example, report))))
                findings += _findings(trials[-1])
                # These are about this run, as on a busy machine; findings are about the package.
                print_notices(f"submissions/{example.name}: {notice}" for notice in report.notices)
            advance(example.name)
    return trials, findings


def check_some_accepted(trials: Sequence[Trial]) -> Iterator[Finding]:
    if not any(trial.example.name.startswith("accepted/") for trial in trials):
        yield failure(
            "submissions/accepted/", "no accepted submission was run, so nothing proves the answers"
        )


def _findings(trial: Trial) -> Iterator[Finding]:
    subject, report = f"submissions/{trial.example.name}", trial.report
    if report.verdict is Verdict.CE:
        log = explain_compile_log(report.compile_log).replace("\n", "\n  ")
        yield failure(subject, f"does not compile:\n  {log}")
    elif report.verdict is Verdict.JE:
        faults = (f"{case.name}: {describe(case)}" for case in report.cases if case.verdict is Verdict.JE)
        yield judge_error(subject, next(faults, report.message))
    elif trial.unmet:
        yield failure(subject, "\n  ".join(["; ".join(trial.unmet), _advice(trial)]))
    elif not trial.example.expectations:
        yield warning(subject, "nothing is expected of it; give its folder a rule in submissions.yaml")


def _advice(trial: Trial) -> str:
    for case in trial.report.cases:
        if any(f"{case.verdict} on {case.name}," in line for line in trial.unmet):
            return describe(case)
    if trial.report.verdict is Verdict.AC:
        return (
            "It passes every test. If it should not, add a test that it fails: `testgen harden` can find one."
        )
    return "Mend the submission or the tests, or else what submissions/submissions.yaml expects."
