"""testgen mutate: its time on each bundled problem, what survives, and what its shortcuts save."""

import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.timing import TESTGEN, medians, seconds, show
from judge.formats.catalog import bundled_ids
from judge.grading.opening import open_problem
from judge.sandbox import open_sandbox
from testgen.mutate.killing import TimedTests
from testgen.mutate.planting import solution_mutants
from testgen.mutate.subjects import Subject, choose_solution
from testgen.programs import load_own_program
from testgen.search import Inputs, ProgramUnderTest, Tools
from testgen.setter_programs import SetterPrograms

CPP_PROBLEM = "csp202406c"
CPP_SOLUTION = (
    Path(__file__).parents[1] / "problems" / CPP_PROBLEM / "submissions/time_limit_exceeded/recount.cpp"
)
SAMPLE = 10


def whole_run(problem: str, solution: Path | None = None) -> None:
    """From an empty cache."""
    outputs = []
    argv = [str(TESTGEN), "mutate", problem, "-j", "2", *(["--solution", str(solution)] if solution else [])]
    with tempfile.TemporaryDirectory() as cache:
        env = {**os.environ, "XDG_CACHE_HOME": cache}
        elapsed = seconds(
            lambda: outputs.append(subprocess.run(argv, capture_output=True, text=True, env=env))
        )
    what = f"{problem} {solution.name}" if solution else problem
    show(f"testgen mutate {what}, 2 jobs: seconds", elapsed, at_most=120)
    print("   ", (outputs[0].stdout or outputs[0].stderr).splitlines()[-1])


def building() -> None:
    """With one job. The baseline leaves out the mutants that do not compile, which flatters it."""
    with open_sandbox() as sandbox:
        programs = SetterPrograms(open_problem(CPP_PROBLEM, sandbox), sandbox)
        solution = load_own_program(CPP_SOLUTION)
        timed_tests = TimedTests(programs, solution, 2)
        mutants: list[Subject] = []
        together = seconds(lambda: mutants.extend(solution_mutants(programs, solution, timed_tests)[0]))
        shared = [each for each in mutants if each.shared]
        sample = shared[:: len(shared) // SAMPLE]
        each_alone = seconds(lambda: [timed_tests.tested(each.program) for each in sample]) / len(sample)
    show(f"{solution.name}: building {len(mutants)} mutants: seconds", together)
    show(f"{solution.name}: one by one, going by {len(sample)} of them: seconds", each_alone * len(mutants))


def screening(name: str) -> None:
    with open_sandbox() as sandbox:
        problem = open_problem(name, sandbox)
        with Inputs(problem, sandbox, "0", Tools()) as inputs:
            executable = inputs.programs.executable(choose_solution(inputs.programs))
            ordinary, warm = (
                ProgramUnderTest(problem, executable, box) for box in (sandbox, inputs.quick_sandbox)
            )
            case = problem.samples[0]
            times = medians(100, ordinary=lambda: ordinary.failure(case), warm=lambda: warm.failure(case))
    show(f"{name}: ordinary run / screening run of the naive solution", times["ordinary"] / times["warm"])


def main() -> None:
    for problem in bundled_ids():
        screening(problem)
        whole_run(problem)
    building()
    whole_run(CPP_PROBLEM, CPP_SOLUTION)


if __name__ == "__main__":
    main()
