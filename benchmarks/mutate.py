"""testgen mutate: its time on each bundled problem, what survives, and what a fork server saves."""

import subprocess

from benchmarks.timing import TESTGEN, medians, seconds, show
from judge.formats.catalog import bundled_ids
from judge.grading.opening import open_problem
from judge.sandbox import open_sandbox
from testgen.mutate.subjects import choose_solution
from testgen.search import Inputs, ProgramUnderTest, Tools


def whole_run(problem: str) -> None:
    outputs = []
    argv = [str(TESTGEN), "mutate", problem, "-j", "2"]
    elapsed = seconds(lambda: outputs.append(subprocess.run(argv, capture_output=True, text=True)))
    show(f"testgen mutate {problem}, 2 jobs: seconds", elapsed, at_most=120)
    print("   ", (outputs[0].stdout or outputs[0].stderr).splitlines()[-1])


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


if __name__ == "__main__":
    main()
