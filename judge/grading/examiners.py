"""What stands between a submission and its cases: a program is built and run, outputs are only checked."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial

from judge.base.errors import CompileError, InputError
from judge.grading.case import Examined, examine_case
from judge.grading.last_lines import showing_last_lines
from judge.languages import Executable, build, find_toolchain
from judge.languages.flags import flags_for
from judge.languages.graders import unchecked_submission, with_grader_advice
from judge.languages.preparing import flags_of_rules, prepare_program, python_env_for, with_warnings
from judge.model import OUTPUTS, Case, Limits, Problem, Program, Rules, map_limits
from judge.sandbox import Sandbox

# Sanitizers slow a program down, and keep shadow memory and a quarantine of freed blocks.
DEBUG_TIME_FACTOR, DEBUG_MEMORY_FACTOR, DEBUG_EXTRA_MIB = 5, 3, 512

Examine = Callable[[Case], Examined]


class Examiner(ABC):
    """Serves one submission. `prepare` fills in what the report says of it, even if that then fails."""

    def __init__(self, problem: Problem, program: Program) -> None:
        self.problem, self.program = problem, program
        self.toolchain = self.log = ""
        self.notices: tuple[str, ...] = ()
        self.forgiven: list[str] = []

    @abstractmethod
    def prepare(self, sandbox: Sandbox) -> Examine:
        """Raises CompileError."""

    def excuses(self, only: Collection[str] | None) -> Mapping[str, str]:
        """The cases that are not judged, each with the reason."""
        return {}


def examiner_for(problem: Problem, program: Program, *, debug: bool = False) -> Examiner:
    task = problem.task
    if task.takes_outputs != (program.language == OUTPUTS):
        wanted = (
            "a folder or a zip of outputs, not a program" if task.takes_outputs else "a program, not outputs"
        )
        raise InputError(f"{program.name}: {problem.id} is {task.description}, and takes {wanted}")
    if task.takes_outputs:
        from judge.grading.tasks.output_only import OutputExaminer

        return OutputExaminer(problem, program)
    return ProgramExaminer(problem, program, debug=debug)


class ProgramExaminer(Examiner):
    executable: Executable
    """Once it is prepared."""

    def __init__(self, problem: Problem, program: Program, *, debug: bool) -> None:
        toolchain = find_toolchain(program.language)
        has_sanitizers = debug and toolchain.language.debug_flags
        super().__init__(
            map_limits(problem, with_room_for_sanitizers) if has_sanitizers else problem, program
        )
        language, env = toolchain.language, python_env_for(problem.build_settings, toolchain.language)
        flags = (*flags_of_rules(problem.rules, language), *flags_for(problem.build_settings.flags, language))
        self.toolchain = " ".join((env.description if env else toolchain.description, *flags))
        self._debug = debug

    def prepare(self, sandbox: Sandbox) -> Examine:
        try:
            return showing_last_lines(self.problem, self._built(sandbox))
        except CompileError as error:
            log = with_grader_advice(self.problem, self.program, error.log)
            raise CompileError(self.program.name, log) from error

    def _built(self, sandbox: Sandbox) -> Examine:
        problem, prepared = self.problem, prepare_program(self.problem, self.program)
        self.notices = tuple(notice for notice in prepared.notices if notice not in self.program.notices)
        prepared = with_warnings(prepared) if self._debug else prepared
        build_one = partial(build, sandbox=sandbox, limits=problem.compile_limits, debug=self._debug)
        if submission := unchecked_submission(problem, prepared):
            build_one(submission)
        if problem.rules is Rules.LENIENT:
            from judge.grading.leniency import build_leniently, examining_leniently

            executable = build_leniently(prepared, build_one, self.forgiven)
            examine = examining_leniently(problem, executable, build_one, sandbox)
        else:
            executable = build_one(prepared)
            examine = partial(examine_case, problem, executable, sandbox)
        self.executable, self.log = executable, executable.log
        return examine


def with_room_for_sanitizers(limits: Limits) -> Limits:
    return replace(
        limits,
        cpu_seconds=limits.cpu_seconds * DEBUG_TIME_FACTOR,
        wall_seconds=None,
        memory_mib=limits.memory_mib * DEBUG_MEMORY_FACTOR + DEBUG_EXTRA_MIB,
    )
