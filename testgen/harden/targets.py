"""The programs that new tests are to catch, and which of them the present tests catch already."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial

from judge import Problem, Program, Report, Verdict, grade
from judge.authoring import Case
from judge.base.console import Progress
from judge.base.errors import InputError, JudgeError
from judge.base.parallel import in_parallel
from testgen.errors import BuildError
from testgen.example_runs import parts_to_fail, under_test
from testgen.harden.adding.placing import Placed
from testgen.mutate.killing import KILLS
from testgen.programs import describe, tests_that_count
from testgen.search import Failure, ProgramUnderTest, Test
from testgen.search.failures import with_tle_margin
from testgen.setter_programs import SetterPrograms


class TargetRole(StrEnum):
    MUTANT = "mutant"
    EXAMPLE = "wrong example"
    GIVEN = "given program"


@dataclass(frozen=True)
class SubtaskScope:
    covers: Callable[[str], bool]
    """Whether a test or a group of that name lies in it."""
    model_case: Case
    """One of its tests, which gives the limits of large inputs."""


@dataclass(frozen=True, eq=False)
class Target:
    """A program that passes every test, or every test of a subtask in which it is to be caught."""

    name: str
    role: TargetRole
    failure_on: Test
    """By ordinary runs."""
    diff: str | None = None
    """Of a mutant."""
    subtask: SubtaskScope | None = None

    def may_be_caught_by(self, test: Placed) -> bool:
        return not self.subtask or any(map(self.subtask.covers, (test.name, test.group, *test.copies)))


@dataclass
class Triage:
    passing: dict[Target, ProgramUnderTest] = field(default_factory=dict)
    failing: dict[str, str] = field(default_factory=dict)
    """The given programs that lose points already, each with where."""
    caught_examples: int = 0
    """How many wrong examples lose points already."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The programs that could not be judged, each with why."""
    overruns: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Of those that later exceed a time limit by less than the margin: the seconds, and that limit."""

    def note_time(self, name: str, cpu_ms: float, case: Case) -> None:
        if cpu_ms / 1000 > case.limits.cpu_seconds:
            self.overruns[name] = cpu_ms / 1000, case.limits.cpu_seconds


@dataclass(frozen=True)
class _Entrant:
    name: str
    role: TargetRole
    program: Program
    subtask: SubtaskScope | None = None
    may_be_accepted: bool = False
    """An example that is only meant to lose points, which it can do without failing a test."""


def check_reference(programs: SetterPrograms, jobs: int) -> None:
    """A solution that disagrees with the tests' answers would expose right programs. It may be slow."""
    reference = programs.solution_program
    programs.executable(reference)
    for result in _graded(programs, reference, jobs=jobs).cases:
        if result.verdict in KILLS:
            raise BuildError(
                f"{reference.name} itself gets {result.verdict} on {result.name}: {describe(result)}"
            )


def triage(
    programs: SetterPrograms,
    given: Mapping[str, Program],
    group: SubtaskScope | None,
    jobs: int,
    progress: Progress,
) -> Triage:
    """Judges the package's wrong and too slow examples, and the given programs, on the present tests.

    With a `group`, the given programs meet only its tests.
    """
    entrants = [*_wrong_examples(programs.problem)]
    entrants += [_Entrant(name, TargetRole.GIVEN, program, group) for name, program in given.items()]
    counting = [case.name for case in tests_that_count(programs.problem)]

    def judge(index: int) -> tuple[int, Report | InputError]:
        entrant = entrants[index]
        names = set(filter(entrant.subtask.covers, counting) if entrant.subtask else counting)
        try:
            return index, _graded(programs, entrant.program, only=names)
        except InputError as error:  # Such as a language that is not installed.
            return index, error

    reports = {}
    with progress("judging", len(entrants)) as advance:
        for index, report in in_parallel(judge, range(len(entrants)), jobs):
            reports[index] = report
            advance(entrants[index].name)
    _check_one_runs(
        {each.name: reports[i] for i, each in enumerate(entrants) if each.role is TargetRole.GIVEN}
    )
    result = Triage()
    for index, entrant in enumerate(entrants):
        name, role, report = entrant.name, entrant.role, reports[index]
        if isinstance(report, InputError):
            result.left_out[name] = str(report)
        elif report.verdict is Verdict.CE and role is TargetRole.EXAMPLE:
            result.left_out[name] = "it does not compile"
        elif loss := next(_losses(report), None):
            if role is TargetRole.GIVEN:
                result.failing[name] = loss
            else:
                result.caught_examples += 1
        elif entrant.may_be_accepted and _has_partial_score(report, is_whole=not entrant.subtask):
            result.caught_examples += 1
        else:
            tested = under_test(programs, entrant.program)
            failure_on = partial(_clear_failure, tested, partial(result.note_time, name))
            result.passing[Target(name, role, failure_on, subtask=entrant.subtask)] = tested
    return result


def subtask_named(problem: Problem, name: str) -> SubtaskScope:
    subtasks = {}
    for group in problem.secret.groups():
        names = {each.name for each in group.groups()} | {case.name for case in group.cases()}
        subtasks[group.name] = _subtask(problem, names.__contains__)
    if subtask := subtasks.get(name.removeprefix("data/").rstrip("/")):
        return subtask
    known = ", ".join(each for each in subtasks if subtasks[each])
    raise InputError(f"--group {name}: the groups whose tests count are {known}")


def _subtask(problem: Problem, covers: Callable[[str], bool]) -> SubtaskScope | None:
    """None if it has no secret test that counts."""
    samples = {case.name for case in problem.samples}
    cases = [case for case in tests_that_count(problem) if covers(case.name) and case.name not in samples]
    return SubtaskScope(covers, cases[-1]) if cases else None


def _wrong_examples(problem: Problem) -> Iterator[_Entrant]:
    """Once for the whole problem, and once for each subtask that has a rule of its own."""
    for example in problem.materials.examples:
        mild = all("AC" in each.required for each in example.verdict_rules)
        entrant = _Entrant(example.name, TargetRole.EXAMPLE, example.program, may_be_accepted=mild)
        for part, covers in dict(parts_to_fail(problem, example)).items():
            if part is None:
                yield entrant
            elif subtask := _subtask(problem, covers):
                yield replace(entrant, name=f"{example.name} in {part}", subtask=subtask)


def _check_one_runs(given: Mapping[str, Report | InputError]) -> None:
    """If no given program runs, a search that finds nothing would read as good news."""
    if not given or any(
        isinstance(each, Report) and each.verdict is not Verdict.CE for each in given.values()
    ):
        return
    name, report = next(iter(given.items()))
    cause = (
        f"does not compile:\n{report.compile_log}" if isinstance(report, Report) else f"cannot run: {report}"
    )
    raise InputError(f"{'no given program runs; ' * (len(given) > 1)}{name} {cause}")


def _clear_failure(
    tested: ProgramUnderTest, note_time: Callable[[float, Case], None], case: Case
) -> Failure | None:
    """A program that is only just too slow would pass on another day, so it gets more time."""
    lenient = with_tle_margin(tested.problem, case)
    result, output = tested.run(lenient)
    if result.verdict is Verdict.AC:
        note_time(result.cpu_ms, case)
        return None
    if result.verdict is Verdict.TLE:
        if result.provisional and result.cpu_ms < lenient.limits.cpu_seconds * 1000:
            return None  # It ran out of wall time on a busy machine.
        # Its message would name a limit that nobody set.
        result = replace(result, message=f"far over the limit of {case.limits.cpu_seconds:g} s")
    return Failure(case, result, output)


def _graded(
    programs: SetterPrograms, program: Program, *, only: Collection[str] | None = None, jobs: int = 1
) -> Report:
    """On all tests, or on `only` up to the first failure."""
    report = grade(programs.problem, program, programs.sandbox, jobs=jobs, only=only, stop_early=bool(only))
    if report.verdict is Verdict.JE:
        causes = (describe(result) for result in report.cases if result.verdict is Verdict.JE)
        raise JudgeError(f"judging {program.name}: {report.message or next(causes, '')}")
    return report


def _has_partial_score(report: Report, *, is_whole: bool) -> bool:
    """A legacy package may state no maximum but the whole problem's."""
    if is_whole and report.score < (report.max_score or 0):
        return True
    return any(each.verdict is Verdict.AC and each.score < (each.max_score or 0) for each in report.cases)


def _losses(report: Report) -> Iterator[str]:
    if report.verdict is Verdict.CE:
        yield "CE"
    for result in report.cases:
        if result.verdict not in (Verdict.AC, Verdict.SKIP):
            yield f"{result.verdict} on {result.name}"
