"""The wrong programs that the tests are measured against: mutants, and a package's wrong submissions."""

from dataclasses import dataclass, field, replace

from judge import Program
from judge.authoring import OUTPUTS, Example, Executable, counts_as, prepare_program
from judge.base.errors import PackageError
from testgen.mutate.mutants import mutants_of
from testgen.programs import is_python
from testgen.setter_programs import SetterPrograms


@dataclass(frozen=True)
class Subject:
    name: str
    program: Program
    diff: str | None = None
    """None for a wrong submission."""
    shared: Executable | None = field(default=None, compare=False, repr=False)
    """A program that holds many mutants, set to act as this one."""
    shortens_array: bool = False
    is_sanitized: bool = False
    """It is built as `judge run --debug` builds."""


def is_c_or_cpp(program: Program) -> bool:
    return counts_as(program.language) in ("c", "cpp", "cpp20")


def choose_solution(programs: SetterPrograms) -> Program:
    """The first of: the plan's naive solution, its main one, an accepted example, a slow one.

    Python comes before C and C++, and those before the languages that cannot be mutated.
    """
    problem = programs.problem
    for suits in (is_python, is_c_or_cpp, lambda program: program.language != OUTPUTS):
        for program in (programs.naive_program, programs.planned_solution):
            if program and suits(program):
                return program
        for folder in ("accepted/", "time_limit_exceeded/", "brute_force/"):
            for example in problem.materials.examples:
                if example.name.startswith(folder) and suits(example.program):
                    return prepare_program(problem, example.program)
    try:
        return programs.solution_program
    except PackageError:
        raise PackageError(f"{problem.id} has no solution; give one with --solution FILE") from None


def with_source(program: Program, file: str, source: bytes) -> Program:
    return replace(program, files={**program.files, file: source})


def mutants_in(program: Program, file: str) -> list[Subject]:
    name = program.name if len(program.files) == 1 else file
    return [
        Subject(
            f"{name}:{mutant.line}: {mutant.kind}", with_source(program, file, mutant.source), mutant.diff
        )
        for mutant in mutants_of(name, program.files[file])
    ]


def wrong_submissions(programs: SetterPrograms) -> list[Example]:
    return list(filter(_must_be_wrong, programs.problem.materials.examples))


def _must_be_wrong(example: Example) -> bool:
    """Whether the package expects a wrong answer or a crash of it, and not only slowness."""
    return any(
        "AC" not in expected.required and expected.required & expected.permitted & {"WA", "RTE"}
        for expected in example.verdict_rules
    ) and not example.name.startswith(("time_limit_exceeded/", "brute_force/"))
