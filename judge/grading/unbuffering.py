"""Makes a program show what it prints at once, for someone who watches it run."""

from contextlib import suppress
from dataclasses import replace

from judge.base.errors import CompileError
from judge.languages import Executable, build
from judge.languages.preparing import main_file
from judge.model import Problem, Program
from judge.sandbox import Command, Sandbox

# After sync_with_stdio(false), cout has a buffer of its own.
_COUT = """
#include <iostream>
static const auto &flushing = std::cout << std::unitbuf;
"""
_PASCAL_UNIT = b"""
unit judgebox_unbuffered;
interface
implementation
initialization
  TextRec(Output).FlushFunc := TextRec(Output).InOutFunc;
  TextRec(StdErr).FlushFunc := TextRec(StdErr).InOutFunc;
  TextRec(ErrOutput).FlushFunc := TextRec(ErrOutput).InOutFunc;
end.
"""


def may_unbuffer(problem: Problem) -> bool:
    """Whoever plays the interactor should notice a missing flush, and nobody watches an output file."""
    has_output_file = problem.file_io and problem.file_io.output and not problem.file_io.optional
    return problem.unbuffered or not (problem.task.is_dialogue or has_output_file)


def unbuffered_build(executable: Executable, sandbox: Sandbox) -> Executable:
    """Pascal needs a unit for it."""
    program = executable.program
    if executable.toolchain.language.counts_as == "pascal":
        files = {**program.files, "judgebox_unbuffered.pas": _PASCAL_UNIT}
        flags = (*program.flags, "-Fajudgebox_unbuffered")
        with_unit = replace(program, files=files, entry=main_file(program), flags=flags)
        with suppress(CompileError):
            return build(with_unit, sandbox, own_flags=True)  # The user's flags have built it already.
    return executable


def unbuffered_command(command: Command, executable: Executable, sandbox: Sandbox) -> Command:
    """C and C++ get a preloaded library, as under stdbuf, so that the build of `judge run` will do."""
    language = executable.toolchain.language
    command = replace(command, env={**command.env, **language.unbuffered_env})
    if language.counts_as not in ("c", "cpp"):
        return command
    source = language.unbuffered_source + (_COUT if language.counts_as == "cpp" else "")
    library = Program("unbuffer", language.id, {"unbuffer": source.encode()}, flags=("-shared", "-fPIC"))
    with suppress(CompileError):  # The user's language may link statically.
        folder = build(library, sandbox).folder
        # LD_PRELOAD cannot hold a path with a space, and ASan wants to be loaded first.
        env = {
            "LD_PRELOAD": "program",
            "LD_LIBRARY_PATH": ":".join(filter(None, (str(folder), command.env.get("LD_LIBRARY_PATH")))),
            "ASAN_OPTIONS": f"{command.env.get('ASAN_OPTIONS', '')}:verify_asan_link_order=0",
        }
        return replace(command, env={**command.env, **env}, readable=(*command.readable, folder))
    return command
