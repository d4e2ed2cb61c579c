"""One whole measurement: plant the faults, run the tests, search for what the survivors get wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from judge import Problem, Program
from judge.authoring import OutputOnly, Sandbox
from judge.base.console import Progress, no_progress
from judge.base.errors import InputError, PackageError
from judge.base.parallel import in_parallel
from testgen.mutate.killing import Fate, MutantResult, TimedTests
from testgen.mutate.large_inputs import obstacle_to_large_inputs
from testgen.mutate.planting import subjects_of
from testgen.mutate.subjects import Subject, choose_solution, is_c_or_cpp
from testgen.mutate.survivors import search_survivors
from testgen.search import Inputs, Tools
from testgen.search.many import thin_search_notices

ROUNDS = 1000
SEARCH_SECONDS = 30


@dataclass(frozen=True)
class Strength:
    solution: str
    tests: tuple[str, ...]
    too_large: tuple[str, ...]
    """The tests that the solution cannot finish, and that no mutant therefore meets."""
    outcomes: tuple[MutantResult, ...]
    notices: tuple[str, ...]

    def having(self, fate: Fate) -> list[MutantResult]:
        return [outcome for outcome in self.outcomes if outcome.fate is fate]

    @property
    def falls_short(self) -> bool:
        """A program that is known to be wrong got past the tests."""
        passed_in_full = self.having(Fate.EQUIVALENT)
        return bool(self.having(Fate.SURVIVED)) or any(each.subject.diff is None for each in passed_in_full)


def measure(
    problem: Problem,
    sandbox: Sandbox,
    *,
    solution: Program | None = None,
    seed: str = "0",
    rounds: int = ROUNDS,
    seconds: float = SEARCH_SECONDS,
    jobs: int = 1,
    progress: Progress = no_progress,
    encoding: str | None = None,
) -> Strength:
    if isinstance(problem.task, OutputOnly):
        raise InputError(
            f"{problem.id} is {problem.task.description}, so its tests have no program's bugs to catch"
        )
    with Inputs(problem, sandbox, seed, Tools(encoding=encoding), also_vary=True) as inputs:
        solution = inputs.programs.with_included(solution) if solution else choose_solution(inputs.programs)
        try:
            inputs.use_reference(inputs.programs.solution_program)
        except PackageError:
            inputs.use_reference(solution)
        timed_tests = TimedTests(inputs.programs, solution, jobs)
        subjects, notices = subjects_of(inputs.programs, solution, timed_tests, jobs=jobs, progress=progress)
        if not subjects:
            raise InputError("; ".join(notices))
        outcomes = fates_of(
            subjects,
            inputs,
            timed_tests,
            seed=seed,
            rounds=rounds,
            seconds=seconds,
            jobs=jobs,
            progress=progress,
        )
        notices += timed_tests.notices
        fates = {outcome.fate for outcome in outcomes}
        if fates != {Fate.KILLED}:
            notices += inputs.caveats(has_found=Fate.SURVIVED in fates)
        notices += thin_search_notices((o.tried for o in outcomes if o.fate is Fate.EQUIVALENT), rounds)
        obstacle = is_c_or_cpp(solution) and obstacle_to_large_inputs(inputs, timed_tests)
        if obstacle and Fate.EQUIVALENT in fates:
            notices.append(f"the search tried no large inputs, where overflows show: {obstacle}")
    affordable = {case.name for case in timed_tests.affordable}
    names = tuple(case.name for case in timed_tests.tests)
    too_large = tuple(name for name in names if name not in affordable)
    return Strength(solution.name, names, too_large, tuple(outcomes), tuple(notices))


def fates_of(
    subjects: Sequence[Subject],
    inputs: Inputs,
    timed_tests: TimedTests,
    *,
    rounds: int,
    seconds: float,
    jobs: int,
    progress: Progress,
    seed: str = "0",
) -> list[MutantResult]:
    """Runs them on the tests, and searches for what the survivors get wrong. The order is kept."""
    outcomes = _tested("testing", dict(enumerate(subjects)), timed_tests, jobs, progress)
    # One element past the end rarely shows, so only bounds checks can tell whether a test gets there.
    unnoticed = {
        index: replace(
            each.subject, name=f"{each.subject.name}, with sanitizers", shared=None, is_sanitized=True
        )
        for index, each in outcomes.items()
        if each.subject.shortens_array and each.fate is Fate.EQUIVALENT
    }
    if unnoticed and timed_tests.suits_sanitizers():
        outcomes |= _tested("checking bounds", unnoticed, timed_tests, jobs, progress)
    alive = {index: each for index, each in outcomes.items() if each.fate is not Fate.KILLED}
    searched = search_survivors(
        inputs,
        timed_tests,
        [*alive.values()],
        seed=seed,
        rounds=rounds,
        seconds=seconds,
        jobs=jobs,
        progress=progress,
    )
    return [*(outcomes | dict(zip(alive, searched, strict=True))).values()]


def _tested(
    title: str, subjects: Mapping[int, Subject], timed_tests: TimedTests, jobs: int, progress: Progress
) -> dict[int, MutantResult]:
    outcomes = {}
    with progress(title, len(subjects)) as advance:
        for index, outcome in in_parallel(lambda key: (key, timed_tests.run(subjects[key])), subjects, jobs):
            outcomes[index] = outcome
            advance(f"{outcome.subject.name}: {'killed' if outcome.failure else 'not killed'}")
    return dict(sorted(outcomes.items()))
