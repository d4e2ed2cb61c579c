"""Plants the faults in a solution, and builds the programs that the tests are to catch."""

from judge import Program
from judge.base.errors import InputError, MissingToolchainError
from testgen.mutate.killing import TimedTests
from testgen.mutate.subjects import Subject, mutants_in, wrong_submissions
from testgen.programs import is_python
from testgen.setter_programs import SetterPrograms


def subjects_of(
    programs: SetterPrograms, solution: Program, timed_tests: TimedTests
) -> tuple[list[Subject], list[str]]:
    if not is_python(solution):
        raise InputError(f"{solution.name}: only a Python solution can be mutated")
    files = list(solution.files)
    if len(files) > 1:
        graders = {file for included in programs.problem.included.values() for file in included.items()}
        own = (name for name, source in solution.files.items() if (name, source) not in graders)
        files = [file for file in own if file.endswith(".py") and timed_tests.uses(file)]
    subjects = [mutant for file in files for mutant in mutants_in(solution, file)]
    notices = []
    for submission in wrong_submissions(programs):
        try:
            timed_tests.tested(submission.program)
            subjects.append(submission)
        except MissingToolchainError as error:
            notices.append(f"{submission.name} was left out: {error}")
    if not subjects:
        raise InputError(f"{solution.name}: there is nothing in it to mutate")
    return subjects, notices
