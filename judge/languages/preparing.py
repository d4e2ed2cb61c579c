"""What a package does to a submission before it is built."""

import os
import re
from dataclasses import replace
from itertools import pairwise

from judge.base.errors import CompileError, JudgeError
from judge.languages.definitions import get_language
from judge.languages.flags import flags_for
from judge.languages.graders import grader_file, included_for, with_grader
from judge.languages.language import Language
from judge.model import BuildSettings, Problem, Program, PythonEnv, Rules
from judge.model.problem import NO_BUILD_SETTINGS, ONLINE_JUDGE

# CCF compiles with `-O2 -std=c++14 -static`. For each of our flags that differs, the one that undoes it.
_STRICT_FLAGS = {
    "-std=gnu++17": "-std=c++14",
    "-DONLINE_JUDGE": "-UONLINE_JUDGE",
    "-dONLINE_JUDGE": "-uONLINE_JUDGE",
}


def prepare_program(problem: Problem, program: Program) -> Program:
    """The submission with the package's files added. Raises CompileError if the problem does not allow it."""
    language = get_language(program.language)
    _check_allowed(problem, program, language)
    if program.originals:
        from judge.languages.code_pages import fitted_to_tests

        program = fitted_to_tests(program, problem.cases)
    included = included_for(problem, language)
    if problem.preamble:
        program = with_preamble(program, problem.preamble)
    if problem.grader:
        program = with_grader(problem, problem.grader, program)
    elif included:
        # An included file with the name of an entry point is a driver, and the program starts there.
        driver = next((name for name in language.entries if name in included), None)
        program = replace(program, files={**program.files, **included}, entry=driver or main_file(program))
    flags = (*flags_of_rules(problem.rules, language), *_flags_of_macro(problem.macro, language))
    program = with_build_settings(program, problem.build_settings, flags)
    return unbuffered(program) if problem.unbuffered else program


def with_build_settings(
    program: Program, settings: BuildSettings, first_flags: tuple[str, ...] = ()
) -> Program:
    """The program with those of the flags, headers and packages that are for its language."""
    if settings == NO_BUILD_SETTINGS:
        return replace(program, flags=first_flags or program.flags)
    from judge.languages.include_dirs import headers_named

    language = get_language(program.language)
    flags = (*first_flags, *flags_for(settings.flags, language))
    forced = (b"include<%b>" % os.fsencode(name) for flag, name in pairwise(flags) if flag == "-include")
    include_dirs = settings.include_dirs if ".h" in language.headers else ()
    headers = headers_named(include_dirs, (*program.files.values(), *forced))
    guesses = (notice for header in headers.values() for notice in header.notices)
    return replace(
        program,
        flags=flags,
        headers={name: header.content for name, header in headers.items()},
        notices=tuple(dict.fromkeys((*program.notices, *guesses))),
        python_env=python_env_for(settings, language),
    )


def python_env_for(settings: BuildSettings, language: Language) -> PythonEnv | None:
    env = settings.python_env
    return env if env and env.language == language.counts_as else None


def with_warnings(program: Program) -> Program:
    """The flags for them come first, so that the user's can turn some off."""
    return replace(program, flags=(*get_language(program.language).warning_flags, *program.flags))


def flags_of_rules(rules: Rules, language: Language) -> tuple[str, ...]:
    undone = language.flags if rules is Rules.STRICT else ()
    return tuple(_STRICT_FLAGS[flag] for flag in undone if flag in _STRICT_FLAGS)


def _flags_of_macro(macro: str, language: Language) -> tuple[str, ...]:
    ours = [flag for flag in language.flags if flag.endswith(ONLINE_JUDGE) and flag in _STRICT_FLAGS]
    if macro == ONLINE_JUDGE or not ours:
        return ()
    return _STRICT_FLAGS[ours[0]], ours[0].replace(ONLINE_JUDGE, macro)


def main_file(program: Program) -> str | None:
    return program.entry or (next(iter(program.files)) if len(program.files) == 1 else None)


def with_preamble(program: Program, preamble: bytes) -> Program:
    """A C or C++ program with lines put before each source file. Messages keep their line numbers."""
    is_source = get_language(program.language).is_source
    files = {
        name: preamble + b"#line 1\n" + content if is_source(name) or name == main_file(program) else content
        for name, content in program.files.items()
    }
    return replace(program, files=files)


def unbuffered(program: Program) -> Program:
    """The program with what it needs in order not to flush. Some languages use their environment instead."""
    language = get_language(program.language)
    if not (language.unbuffered_source and language.extensions):
        return program
    name = f"judgebox-unbuffered{language.extensions[0]}"
    files = {**program.files, name: language.unbuffered_source.encode()}
    return replace(program, files=files, entry=main_file(program))


def takes_language(problem: Problem, language: Language) -> bool:
    return _is_listed(problem, language) and (
        not problem.grader or grader_file(problem, language) is not None
    )


def _is_listed(problem: Problem, language: Language) -> bool:
    # A package's own word for a language, such as `kt.jvm`, is in the keys of stored results, and so stays.
    listed = {word for name in problem.languages or () for word in (name, name.partition(".")[0])}
    return problem.languages is None or not listed.isdisjoint(_names(language))


def _names(language: Language) -> tuple[str, ...]:
    return language.id, language.counts_as, *language.aliases


def _check_allowed(problem: Problem, program: Program, language: Language) -> None:
    if not _is_listed(problem, language):
        allowed = ", ".join(problem.languages or ())
        raise CompileError(program.name, f"this problem allows only {allowed}, not {program.language}")
    size = sum(map(len, {**program.files, **program.originals}.values()))
    if problem.code_limit_kib is not None and size > problem.code_limit_kib * 1024:
        cause = f"the source has {size} bytes, over the {problem.code_limit_kib} KiB allowed"
        raise CompileError(program.name, cause)
    big_numbers = (re.search(rb"\bBig(Integer|Decimal)\b", content) for content in program.files.values())
    if problem.no_big_numbers and "java" in _names(language) and any(big_numbers):
        raise JudgeError(
            f"{program.name} mentions BigInteger or BigDecimal, which this problem forbids at run time "
            "(nobigmath); judgebox cannot tell whether they are really used"
        )
