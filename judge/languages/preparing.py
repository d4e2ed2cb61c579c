"""What a package does to a submission before it is built."""

import re
from dataclasses import replace

from judge.base.errors import CompileError, JudgeError
from judge.model import Problem, Program

C_FAMILY = {"c": ".c", "cpp": ".cpp", "cpp20": ".cpp"}
"""The usual extension, by language id."""

# Where included files hold one of these, it is a driver, and the program starts there.
_DRIVERS = {
    "python3": ("__main__.py", "main.py"),
    "pypy3": ("__main__.py", "main.py"),
    "java": ("Main.java",),
    "javascript": ("main.js",),
    "rust": ("main.rs",),
}
_UNBUFFER = b"""\
#include <stdio.h>
__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }
"""


def prepare_program(problem: Problem, program: Program) -> Program:
    """The submission with the package's files added. Raises CompileError if the problem does not allow it."""
    _check_allowed(problem, program)
    included = problem.included.get(program.language, problem.included.get("default", {}))
    if problem.preamble:
        program = with_preamble(program, problem.preamble)
    if included:
        driver = next((name for name in _DRIVERS.get(program.language, ()) if name in included), None)
        program = replace(program, files={**program.files, **included}, entry=driver or main_file(program))
    return unbuffered(program) if problem.unbuffered else program


def main_file(program: Program) -> str | None:
    return program.entry or (next(iter(program.files)) if len(program.files) == 1 else None)


def with_preamble(program: Program, preamble: bytes) -> Program:
    """A C or C++ program with lines put before each source file. Messages keep their line numbers."""
    from judge.languages import get_language

    is_source = get_language(program.language).is_source
    files = {
        name: preamble + b"#line 1\n" + content if is_source(name) or name == main_file(program) else content
        for name, content in program.files.items()
    }
    return replace(program, files=files)


def unbuffered(program: Program) -> Program:
    """A C or C++ program that needs no flush. Python gets the same from its environment."""
    if program.language not in C_FAMILY:
        return program
    files = {**program.files, f"judgebox-unbuffered{C_FAMILY[program.language]}": _UNBUFFER}
    return replace(program, files=files, entry=main_file(program))


def _check_allowed(problem: Problem, program: Program) -> None:
    if problem.languages is not None and program.language not in problem.languages:
        allowed = ", ".join(problem.languages)
        raise CompileError(program.name, f"this problem allows only {allowed}, not {program.language}")
    size = sum(map(len, program.files.values()))
    if problem.code_limit_kib is not None and size > problem.code_limit_kib * 1024:
        cause = f"the source has {size} bytes, over the {problem.code_limit_kib} KiB allowed"
        raise CompileError(program.name, cause)
    big_numbers = (re.search(rb"\bBig(Integer|Decimal)\b", content) for content in program.files.values())
    if problem.no_big_numbers and program.language == "java" and any(big_numbers):
        raise JudgeError(
            f"{program.name} mentions BigInteger or BigDecimal, which this problem forbids at run time "
            "(nobigmath); judgebox cannot tell whether they are really used"
        )
