"""Checks test data: against the validators, against itself, and against the plan."""

from collections.abc import Callable, Iterator
from functools import partial

from judge import Problem, Verdict
from judge.authoring import Case, Sandbox, check_output
from judge.base.blob import Blob
from judge.base.console import Progress
from judge.base.errors import CompileError, JudgeError, SandboxError
from judge.base.parallel import in_parallel
from judge.base.text import count_of
from testgen.build import stale_files
from testgen.errors import BuildError
from testgen.plan import PLAN_FILE, Plan
from testgen.programs import describe, given_to_program
from testgen.setter_programs import SetterPrograms
from testgen.verify.bounds import BoundsSurvey
from testgen.verify.findings import Finding, failure, judge_error, warning

_NAMES_SHOWN = 5
_NO_CHECKER = "is not checked, as this problem judges a dialogue and no output; add a submission in its place"


def check_cases(programs: SetterPrograms, jobs: int, progress: Progress) -> Iterator[Finding]:
    """Every input must be valid, and the validators must tell the package's good files from its bad ones."""
    validation = programs.problem.materials.validation_cases
    checks: dict[str, Callable[[], str | None]] = {}
    survey = BoundsSurvey(programs)
    for case in programs.valid_cases:
        checks[f"{case.name}.in"] = partial(_must_be_valid, survey, case)
    for case in validation.invalid_input:
        checks[f"{case.name}.in"] = partial(_must_be_invalid, programs, case)
    for verdict, outputs in ((Verdict.WA, validation.invalid_output), (Verdict.AC, validation.valid_output)):
        for case, output in outputs:
            if _has_a_checker(programs, case):
                checks[f"{case.name}.out"] = partial(_must_get, verdict, programs, case, output)
            else:
                yield warning(f"data/{case.name}.out", _NO_CHECKER)
    if not programs.problem.task.is_dialogue:
        for case in programs.problem.samples:  # Contestants will take what they see for right.
            if shown := programs.problem.materials.shown_output(case):
                checks[shown[0]] = partial(_must_get, Verdict.AC, programs, case, shown[1])

    def run(name: str) -> tuple[str, Finding | None]:
        try:
            fault = checks[name]()
        except SandboxError:
            raise
        except (JudgeError, CompileError) as error:
            return name, judge_error(f"data/{name}", str(error))
        return name, failure(f"data/{name}", fault) if fault else None

    found = {}
    with progress("validating", len(checks)) as advance:
        for name, finding in in_parallel(run, checks, jobs):
            found[name] = finding
            advance(name)
    yield from filter(None, map(found.get, checks))
    yield from survey.findings()


def _has_a_checker(programs: SetterPrograms, case: Case) -> bool:
    """After an interactor, a built-in comparison has no say if the answer is blank."""
    if not programs.problem.task.is_dialogue:
        return True
    return programs.has_answers and bool(case.checker.program or case.answer.read().strip())


def _must_be_valid(survey: BoundsSurvey, case: Case) -> str | None:
    complaint = survey.complaint(case)
    return complaint and f"is invalid: {complaint}"


def _must_be_invalid(programs: SetterPrograms, case: Case) -> str | None:
    return None if programs.complaint(case) else "passes every input validator; make one of them stricter"


def _must_get(verdict: Verdict, programs: SetterPrograms, case: Case, output: Blob) -> str | None:
    judgement = check_output(programs.problem, case, output, programs.sandbox)
    if judgement.verdict is Verdict.JE:
        raise JudgeError(describe(judgement))
    if judgement.verdict is verdict:
        return None
    if verdict is Verdict.AC:
        return f"should be accepted, but the checker rejects it: {describe(judgement)}"
    return "should be rejected, but the checker accepts it; make the checker stricter"


def check_duplicates(problem: Problem) -> Iterator[Finding]:
    """A repeat is a failure where it earns points twice. A link, or a test that groups share, is meant."""
    group_of = {child.name: group.name for group in problem.secret.groups() for child in group.children}
    seen: dict[object, list[Case]] = {}
    for case in problem.cases:
        if problem.root and (problem.root / f"data/{case.name}.in").is_symlink():
            continue
        dialogue = case.answer.digest() if problem.task.is_dialogue else None
        earlier = seen.setdefault(
            (given_to_program(case), case.checker.args, case.interactor_args, dialogue), []
        )
        twins = [other for other in earlier if group_of.get(other.name) == group_of.get(case.name)]
        if twins or (earlier and not any(other.input is case.input for other in earlier)):
            severity = failure if twins and case.max_score and not problem.pass_fail else warning
            text = f"has the same input as {(twins or earlier)[0].name}; change or remove one of them"
            yield severity(f"data/{case.name}.in", text)
        earlier.append(case)


def check_against_plan(plan: Plan, sandbox: Sandbox, jobs: int, progress: Progress) -> Iterator[Finding]:
    try:
        changes = stale_files(plan.root, sandbox, jobs=jobs, progress=progress, encoding=plan.encoding)
    except (BuildError, CompileError) as error:
        yield failure(PLAN_FILE, f"does not build: {error}")
        return
    if changes.written:
        yield failure(
            PLAN_FILE,
            f"no longer matches {_some(changes.written)}; run `testgen build`\n"
            "  If this comes back, a generator or the solution does not print the same every time: "
            "look for randomness without the seed.",
        )
    if changes.removed:
        yield failure(PLAN_FILE, f"no longer lists {_some(changes.removed)}; run `testgen build`")


def _some(names: tuple[str, ...]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {count_of(more, 'more file')}" if more > 0 else "")
