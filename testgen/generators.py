"""Builds and runs generators, in the sandbox."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from judge import Limits, Program
from judge.authoring import (
    TOOL_LIMITS,
    Executable,
    Limit,
    Profile,
    RunResult,
    Sandbox,
    build,
    judge_run,
    undisturbed_run,
)
from judge.base.blob import Blob
from testgen import toolkit
from testgen.errors import BuildError
from testgen.plan import GeneratorLine, Plan
from testgen.programs import describe, load_own_program

GENERATOR_LIMITS = replace(TOOL_LIMITS, output_mib=1024)
_TOO_MANY_FILES = (
    "it wrote too much: one run may write 64 files of over 1 MiB, 64 MiB of smaller ones, and 1 GiB in all; "
    "make its tests with several lines"
)


class Generators:
    """The generators of a plan, each read and built once. Threads may share it."""

    def __init__(self, plan: Plan, sandbox: Sandbox, limits: Limits = GENERATOR_LIMITS) -> None:
        self._plan = plan
        self._sandbox = sandbox
        self._limits = limits
        self._programs: dict[str, Program] = {}
        self._executables: dict[str, Executable] = {}
        self._lock = threading.RLock()

    def program(self, line: GeneratorLine) -> Program:
        with self._lock:
            if line.generator not in self._programs:
                path = self._plan.root / "generators" / line.generator
                self._programs[line.generator] = load_planned(self._plan, path)
            return self._programs[line.generator]

    def generate(self, line: GeneratorLine, seed: int) -> Blob:
        return self._run(line, seed, collect=False).stdout

    def generate_files(self, line: GeneratorLine, seed: int) -> Mapping[str, Blob]:
        return self._run(line, seed, collect=True).files

    def _run(self, line: GeneratorLine, seed: int, *, collect: bool) -> RunResult:
        with self._lock:
            if line.generator not in self._executables:
                self._executables[line.generator] = build(self.program(line), self._sandbox)
        try:
            executable = self._executables[line.generator]
            return run_generator(
                executable, line.args, seed, self._sandbox, collect=collect, limits=self._limits
            )
        except BuildError as error:  # A constant that was not filled in may well be the cause.
            raise BuildError("\n  ".join((str(error), *self._plan.notices))) from error


def load_planned(plan: Plan, path: Path) -> Program:
    program = load_own_program(path, plan.libraries, plan.encoding)
    return replace(program, language=plan.languages.get(path, program.language))


def run_generator(
    executable: Executable,
    args: Sequence[str],
    seed: int,
    sandbox: Sandbox,
    *,
    collect: bool = False,
    limits: Limits = GENERATOR_LIMITS,
) -> RunResult:
    """With `collect`, the result holds the files that it wrote."""

    def run_once() -> RunResult:
        command = executable.intact(sandbox).command(
            limits,
            args=tuple(arg.replace("{seed}", str(seed)) for arg in args),
            env={toolkit.SEED_VARIABLE: str(seed), "PYTHONHASHSEED": "0"},
            profile=Profile.TOOL,
            collect=collect,
        )
        return sandbox.run(command)

    run = undisturbed_run(f"the generator {executable.program.name}", run_once, sandbox)
    if failure := judge_run(run, limits, executable):
        cause = _TOO_MANY_FILES if collect and run.limit is Limit.FILES else describe(failure)
        raise BuildError(f"the generator {executable.program.name} failed with seed {seed}: {cause}")
    return run
