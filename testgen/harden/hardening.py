"""One whole search: who passes the tests, what each of them gets wrong, and which new tests would show it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from judge import Program
from judge.authoring import OutputOnly
from judge.base.console import Progress, no_progress
from judge.base.errors import InputError, PackageError
from testgen.example_runs import ExampleRuns
from testgen.harden.adding.placing import Placer
from testgen.harden.choosing import Choice, choose_tests
from testgen.harden.exposing import Exposer, Findings
from testgen.harden.objections import unheard_solutions
from testgen.harden.targets import Target, TargetRole, Triage, check_reference, subtask_named, triage
from testgen.mutate.measure import ROUNDS, SEARCH_SECONDS
from testgen.mutate.subjects import choose_solution
from testgen.search import Inputs
from testgen.search.many import thin_search_notices

SECONDS_FOR_EACH_PROGRAM = 0.3
_CROWD = 5
"""So many programs that agree against the reference, and are most of those given, cast doubt on it."""


@dataclass(frozen=True)
class Hardening:
    triage: Triage
    findings: Findings
    choice: Choice
    notices: Sequence[str]

    @property
    def uncaught(self) -> list[Target]:
        """Known to be wrong, and yet passing even with the new tests."""
        examples = (target for target in self.findings.tried if target.role is TargetRole.EXAMPLE)
        return [*(each for each in self.findings.exposed if not self.choice.catcher_of(each)), *examples]

    @property
    def falls_short(self) -> bool:
        return bool(self.uncaught or self.choice.objections)


def find_new_tests(
    inputs: Inputs,
    given: Mapping[str, Program],
    *,
    mutate: bool = True,
    solution: Program | None = None,
    group: str | None = None,
    seed: str = "0",
    rounds: int = ROUNDS,
    seconds: float | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Hardening:
    """Changes nothing.

    `solution` is the one to mutate, `group` the one in which the given programs are to be caught, and
    `seconds` is for each of the three searches.
    """
    problem, programs = inputs.problem, inputs.programs
    if isinstance(problem.task, OutputOnly):
        raise InputError(f"{problem.id} is {problem.task.description}, so its tests have no program to catch")
    if group and not given:
        raise InputError("--group says where the given programs are to be caught, but none was given")
    subtask = subtask_named(problem, group) if group else None
    try:
        check_reference(programs, jobs)
    except PackageError as error:
        raise InputError(f"{error}; give a right solution with --reference R") from error
    inputs.fresh(0)  # A broken generator is reported before a whole class is compiled.
    judged = triage(programs, given, subtask, jobs, progress)
    runs = ExampleRuns(programs)
    placer = Placer(runs)
    exposer = Exposer(inputs, placer, seed, rounds, jobs, progress)
    if mutate:
        mutated = programs.with_included(solution) if solution else choose_solution(programs)
        exposer.search_mutants(mutated, seconds or SEARCH_SECONDS)
    seconds = seconds or max(SEARCH_SECONDS, SECONDS_FOR_EACH_PROGRAM * len(judged.passing))
    exposer.search_small(judged.passing, seconds)
    exposer.search_large(judged.passing, seconds)
    findings = exposer.findings
    notices = [
        *problem.materials.left_out,
        *(f"{name} was left out: {reason}" for name, reason in judged.left_out.items()),
        *findings.notices,
    ]
    if not (findings.mutants or judged.passing or judged.failing or judged.caught_examples):
        advice = "there is no mutant and no wrong example to catch; give a solution or a folder of them"
        raise InputError("; ".join([*notices, advice]))
    choice = choose_tests(runs, placer, findings.exposed, jobs, progress)
    notices += [
        *inputs.caveats(has_found=bool(findings.exposed)),
        *_doubts_of_reference(judged, choice),
        *_overruns(judged, findings),
    ]
    if any(not choice.catcher_of(target) for target in findings.exposed):
        notices += placer.closed_groups()
    if choice.tests:
        notices += unheard_solutions(runs)
    notices += thin_search_notices([*findings.tried.values(), *findings.unproven_mutants], rounds)
    return Hardening(judged, findings, choice, notices)


def _overruns(judged: Triage, findings: Findings) -> Iterator[str]:
    for target, slowest in findings.slowest.items():
        judged.note_time(target.name, slowest.cpu_ms, slowest.test.case)
    for target in findings.tried:
        if overrun := judged.overruns.get(target.name):
            yield (
                f"{target.name} took {overrun[0]:.2f} s on a valid input, which is over the limit of "
                f"{overrun[1]:g} s, but by too little for a test that would catch it every time"
            )


def _doubts_of_reference(judged: Triage, choice: Choice) -> Iterator[str]:
    given = sum(target.role is TargetRole.GIVEN for target in judged.passing)
    for chosen in choice.tests:
        failures = (failure for target, failure in chosen.catches.items() if target.role is TargetRole.GIVEN)
        outputs = Counter(
            b" ".join(each.output.read(1 << 16).split()) for each in failures if each.output.size
        )
        agreeing = max(outputs.values(), default=0)
        if agreeing >= _CROWD and 2 * agreeing > given:
            yield (
                f"on {chosen.placed.name}, {agreeing} of the {given} given programs that pass agree "
                "against the reference: check its answer, and that the statement allows that input"
            )
