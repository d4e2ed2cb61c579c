"""Plants the faults in a solution, and builds the programs that the tests are to catch."""

import re

from judge import Program
from judge.authoring import get_language, prepare_program
from judge.base.console import Progress, no_progress
from judge.base.errors import CompileError, InputError
from testgen.example_runs import parts_to_fail
from testgen.mutate.killing import TimedTests
from testgen.mutate.subjects import Subject, is_c_or_cpp, mutants_in, wrong_submissions
from testgen.programs import is_python
from testgen.setter_programs import SetterPrograms


def solution_mutants(
    programs: SetterPrograms,
    solution: Program,
    timed_tests: TimedTests,
    *,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> tuple[list[Subject], list[str]]:
    """The mutants, and notices. Where there are none, a notice says why."""
    if not (is_python(solution) or is_c_or_cpp(solution)):
        return [], [f"{solution.name}: only Python, C and C++ can be mutated"]
    subjects, notices = [], []
    for file in _own_files(programs, solution):
        try:
            if is_c_or_cpp(solution):
                from testgen.mutate.c.building import FileMutants  # tree-sitter is slow to import

                mutants = FileMutants(solution, file, programs.problem.preamble, timed_tests)
                subjects += mutants.build(jobs, progress)
                notices += mutants.notices
            elif len(solution.files) == 1 or timed_tests.uses(file):
                subjects += mutants_in(solution, file)
        except InputError as error:
            notices.append(str(error))
    if not (subjects or notices):
        notices.append(f"{solution.name}: there is nothing in it to mutate")
    return subjects, notices


def subjects_of(
    programs: SetterPrograms,
    solution: Program,
    timed_tests: TimedTests,
    *,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> tuple[list[Subject], list[str]]:
    """The solution's mutants and the package's wrong submissions, with notices. There may be none."""
    subjects, notices = solution_mutants(programs, solution, timed_tests, jobs=jobs, progress=progress)
    notices += programs.problem.materials.left_out
    wrong = wrong_submissions(programs)
    for submission in wrong:
        try:
            program = prepare_program(programs.problem, submission.program)
            timed_tests.tested(program)
            subjects.append(Subject(submission.name, program))
        except CompileError:
            notices.append(f"{submission.name} was left out: it does not compile")
        except InputError as error:  # Such as a language that is not installed.
            notices.append(f"{submission.name} was left out: {error}")
    problem = programs.problem
    unmeasured = [
        each.name
        for each in problem.materials.examples
        if each not in wrong and any(parts_to_fail(problem, each))
    ]
    if unmeasured:
        notices.append(
            f"not measured, as they are only meant to be slow or to lose points: {', '.join(unmeasured)}; "
            "`testgen harden` tries them"
        )
    return subjects, notices


def _own_files(programs: SetterPrograms, solution: Program) -> list[str]:
    """Its code, without what the problem or judgebox has added, and without testlib."""
    if len(solution.files) == 1:
        return list(solution.files)
    is_code = get_language(solution.language).is_code
    graders = {file for included in programs.problem.included.values() for file in included.items()}
    return [
        name
        for name, source in solution.files.items()
        if is_code(name)
        and (name, source) not in graders
        and not re.search(r"^judgebox-|\btestlib\.h$", name)
    ]
