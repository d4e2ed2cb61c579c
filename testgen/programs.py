"""Loads and runs a package's own programs: generators, and solutions kept outside submissions/."""

import ast
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge.base.blob import Blob
from judge.base.errors import InputError
from judge.grading.failures import judge_run
from judge.languages import Executable, detect_language, load_program
from judge.model import TOOL_LIMITS, Case, CaseResult, Judgement, Program
from judge.sandbox import Profile, Sandbox
from testgen import toolkit
from testgen.errors import BuildError
from testgen.modules import Modules, parse, source_files

GENERATOR_LIMITS = replace(TOOL_LIMITS, output_mib=1024)
PYTHON = ("python3", "pypy3")


def load_generator(path: Path, libraries: Iterable[str] = ()) -> Program:
    """The program, with everything that it imports: the sandbox shows it only the standard library."""
    if path.is_file() and detect_language(path.name) is None:
        raise InputError(f"{path}: its extension is not that of a supported language")
    program = load_program(path, headers=True)
    if program.language not in PYTHON:
        return program
    modules = Modules([path, path.parent] if path.is_dir() else [path.parent], libraries)
    files = dict(program.files)
    unread = [
        (str(path / name if path.is_dir() else path), files[name]) for name in files if name.endswith(".py")
    ]
    while unread:
        where, source = unread.pop()
        for name, needed in _needs(parse(source, where), modules, path.parent):
            if name not in files:
                files[name] = needed.read_bytes() if needed else b""
                if name.endswith(".py"):
                    unread.append((str(needed), files[name]))
    entry = program.entry
    if len(program.files) == 1:
        [entry] = program.files
        if entry.removesuffix(".py") in sys.stdlib_module_names:  # random.py must not hide the real one
            files["__main__.py"], entry = files.pop(entry), "__main__.py"
    return replace(program, files=dict(sorted(files.items())), entry=entry)


def _needs(tree: ast.Module, modules: Modules, folder: Path) -> Iterator[tuple[str, Path | None]]:
    """The modules that a source imports, and the files in `folder` that it names. None is an empty file."""
    for node in ast.walk(tree):
        imported = []
        match node:
            case ast.Import():
                imported = [alias.name for alias in node.names]
            case ast.ImportFrom(module=str(module), level=0):
                imported = [module]
            case ast.Constant(value=str(text)) if _is_file_name(text) and (folder / text).is_file():
                yield text, folder / text
        for module in imported:
            if module.partition(".")[0] == "testgen":
                yield "testgen/__init__.py", None
                yield "testgen/toolkit.py", Path(toolkit.__file__)
            elif top := modules.top(module):
                yield from ((file.relative_to(top.parent).as_posix(), file) for file in source_files(top))


def _is_file_name(text: str) -> bool:
    return "." in text[1:] and len(text) < 60 and text.isprintable() and "/" not in text


def run_generator(executable: Executable, args: Sequence[str], seed: int, sandbox: Sandbox) -> Blob:
    command = executable.command(
        GENERATOR_LIMITS,
        args=tuple(arg.replace("{seed}", str(seed)) for arg in args),
        env={toolkit.SEED_VARIABLE: str(seed), "PYTHONHASHSEED": "0"},
        profile=Profile.TOOL,
    )
    run = sandbox.run(command)
    if failure := judge_run(run, GENERATOR_LIMITS, executable):
        raise BuildError(
            f"the generator {executable.program.name} failed with seed {seed}: {describe(failure)}"
        )
    return run.stdout


def given_to_program(case: Case) -> tuple[object, ...]:
    """Equal for two cases that a program cannot tell apart."""
    return case.input.digest(), case.args, tuple((name, blob.digest()) for name, blob in case.files.items())


def describe(judgement: Judgement | CaseResult) -> str:
    return "\n  ".join([judgement.message or judgement.verdict, *judgement.details])
