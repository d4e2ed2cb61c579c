"""Plants the faults in a solution, and builds the programs that the tests are to catch."""

from judge import Program
from judge.base.console import Progress, no_progress
from judge.base.errors import MissingToolchainError
from testgen.mutate.killing import TimedTests
from testgen.mutate.subjects import Subject, mutants_in, wrong_submissions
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
    if not is_python(solution):
        return [], [f"{solution.name}: only a Python solution can be mutated"]
    subjects = _python_mutants(programs, solution, timed_tests)
    return subjects, [] if subjects else [f"{solution.name}: there is nothing in it to mutate"]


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
    for submission in wrong_submissions(programs):
        try:
            timed_tests.tested(submission.program)
            subjects.append(submission)
        except MissingToolchainError as error:
            notices.append(f"{submission.name} was left out: {error}")
    return subjects, notices


def _python_mutants(programs: SetterPrograms, solution: Program, timed_tests: TimedTests) -> list[Subject]:
    files = list(solution.files)
    if len(files) > 1:
        graders = {file for included in programs.problem.included.values() for file in included.items()}
        own = (name for name, source in solution.files.items() if (name, source) not in graders)
        files = [file for file in own if file.endswith(".py") and timed_tests.uses(file)]
    return [mutant for file in files for mutant in mutants_in(solution, file)]
