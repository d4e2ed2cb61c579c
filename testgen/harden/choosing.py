"""From the inputs that expose programs to the fewest tests that catch them all."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from judge.base.console import Progress
from judge.base.parallel import in_parallel
from judge.base.text import count_of
from testgen.example_runs import ExampleRuns
from testgen.harden.adding.placing import Placed, Placer
from testgen.harden.cover import fewest
from testgen.harden.exposing import Exposure
from testgen.harden.objections import Objection, objection_to
from testgen.harden.targets import Target, TargetRole
from testgen.mutate.killing import SLOWNESS
from testgen.new_test import NewTest
from testgen.search import Failure

_NAMES_IN_DESCRIPTION = 2
_REPEATS = 4
"""So many more times a wrong program must fail its input, to be worth a test."""


@dataclass(frozen=True)
class ChosenTest:
    placed: Placed
    catches: Mapping[Target, Failure]


@dataclass
class Choice:
    tests: list[ChosenTest] = field(default_factory=list)
    objections: list[Objection] = field(default_factory=list)
    """To inputs that were therefore not added."""
    unsteady: set[Target] = field(default_factory=set)
    """The programs that fail their input only in some runs."""

    def catcher_of(self, target: Target) -> ChosenTest | None:
        return next((each for each in self.tests if target in each.catches), None)


def choose_tests(
    runs: ExampleRuns, placer: Placer, exposed: Mapping[Target, Exposure], jobs: int, progress: Progress
) -> Choice:
    """Slow programs are caught apart, since each run of one costs a whole time limit."""
    slow = {target: each for target, each in exposed.items() if each.failure.result.verdict in SLOWNESS}
    unsteady = _unsteady({target: each for target, each in exposed.items() if target not in slow}, jobs)
    wrong = {target: each for target, each in exposed.items() if target not in {*slow, *unsteady}}
    chooser = _Chooser(runs, placer, jobs, Choice(unsteady=unsteady))
    for_slow, for_wrong = _candidates(slow), _candidates(wrong)
    options: list[ChosenTest] = []
    with progress("choosing", len(for_slow) + len(for_wrong)) as advance:
        for test, finders in sorted(for_slow, key=lambda candidate: -len(candidate[1])):
            missed = [target for target in slow if not any(target in each.catches for each in options)]
            options += chooser.try_out(test, [target for target in finders if target in missed], missed)
            advance(count_of(test.case.input.size, "byte"))
        for test, finders in for_wrong:
            options += chooser.try_out(test, finders, list(wrong))
            advance(count_of(test.case.input.size, "byte"))
    # Only the objections to the shrunk inputs are shown, as they are the easier to read.
    second_try = replace(chooser, choice=Choice())
    for target, exposure in wrong.items() if chooser.choice.objections else ():
        missed = [each for each in wrong if not any(each in option.catches for option in options)]
        if exposure.unshrunk and target in missed:
            options += second_try.try_out(exposure.unshrunk, [target], missed)
    options = _merged(options)
    chosen = fewest([frozenset(each.catches) for each in options])
    return replace(chooser.choice, tests=[_described(options[index]) for index in chosen])


def _candidates(exposed: Mapping[Target, Exposure]) -> list[tuple[NewTest, list[Target]]]:
    """Each input once, the smallest first, with the programs that it was found for."""
    by_input: dict[str, tuple[NewTest, list[Target]]] = {}
    for target, exposure in exposed.items():
        by_input.setdefault(exposure.test.case.input.digest(), (exposure.test, []))[1].append(target)
    return sorted(by_input.values(), key=lambda candidate: candidate[0].case.input.size)


def _unsteady(exposed: Mapping[Target, Exposure], jobs: int) -> set[Target]:
    def passes_once(target: Target) -> Target | None:
        return None if all(target.failure_on(exposed[target].test.case) for _ in range(_REPEATS)) else target

    return set(filter(None, in_parallel(passes_once, exposed, jobs)))


@dataclass(frozen=True)
class _Chooser:
    runs: ExampleRuns
    placer: Placer
    jobs: int
    choice: Choice

    def try_out(
        self, test: NewTest, finders: Sequence[Target], targets: Sequence[Target]
    ) -> list[ChosenTest]:
        """The test in the earliest group where each finder still fails: limits and checkers may differ."""
        options, objections = [], []
        places = self.placer.places(test)
        while finders and (placed := next(places, None)):
            catches = self._catches(placed, targets)
            if not any(target in catches for target in finders):
                continue
            if objection := objection_to(self.runs, placed.case):
                objections.append(objection)
                continue
            options.append(ChosenTest(placed, catches))
            finders = targets = [target for target in finders if target not in catches]
        self.choice.objections += objections[:1] if finders else []
        return options

    def _catches(self, placed: Placed, targets: Sequence[Target]) -> dict[Target, Failure]:
        targets = [target for target in targets if target.may_be_caught_by(placed)]
        failures = dict(in_parallel(lambda each: (each, each.failure_on(placed.case)), targets, self.jobs))
        return {target: failure for target in targets if (failure := failures[target])}


def _merged(options: Sequence[ChosenTest]) -> list[ChosenTest]:
    """One input may have been found both for a slow program and for a wrong one."""
    by_name: dict[str, ChosenTest] = {}
    for option in options:
        earlier = by_name.get(option.placed.name, option)
        by_name[option.placed.name] = replace(earlier, catches={**earlier.catches, **option.catches})
    return list(by_name.values())


def _described(chosen: ChosenTest) -> ChosenTest:
    """A package is passed on, so it names none of the given programs: they may be students'."""
    own = [target for target in chosen.catches if target.role is not TargetRole.GIVEN]
    named = own[:_NAMES_IN_DESCRIPTION]
    others = Counter(target.role for target in chosen.catches if target not in named)
    parts = [target.name for target in named] + [count_of(count, role) for role, count in others.items()]
    test = replace(chosen.placed.test, description=f"Catches {'; '.join(parts)}.")
    return replace(chosen, placed=replace(chosen.placed, test=test))
