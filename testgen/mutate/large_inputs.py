"""Tries C and C++ mutants at the limits of the input, where overflows and short arrays show."""

from collections.abc import Iterator, Mapping

from judge.authoring import Case
from testgen.mutate.killing import TimedTests
from testgen.mutate.subjects import Subject
from testgen.search import Inputs
from testgen.search.many import SharedSearch
from testgen.slow import slowest_inputs


def obstacle_to_large_inputs(inputs: Inputs, timed_tests: TimedTests) -> str | None:
    solution = timed_tests.solution
    if not inputs.has_validator:
        return "there is no validator to tell the limits"
    if solution == inputs.programs.naive_program or len(timed_tests.affordable) < len(timed_tests.tests):
        return f"{solution.name} is too slow for them; give a fast solution with --solution"
    return None


def large_failing_cases(
    search: SharedSearch, timed_tests: TimedTests, subjects: Mapping[int, Subject], seed: str, seconds: float
) -> Iterator[tuple[int, Case]]:
    """For each that fails one, with its key. The failure may be mere slowness."""
    programs = {
        str(key): timed_tests.tested(each.program, sanitized=each.is_sanitized)
        for key, each in subjects.items()
    }
    grown = slowest_inputs(
        search.inputs, programs, seed=seed, seconds=seconds, jobs=search.jobs, progress=search.progress
    )
    timed_tests.notices += grown.notices
    return ((int(key), each.failure.case) for key, each in grown.found.items() if each.failure)
