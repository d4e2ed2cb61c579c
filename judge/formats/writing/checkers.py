"""Carrying a problem's checker to another judge."""

import re
from pathlib import Path

from judge.checkers import BUILT_IN
from judge.checkers.conventions import ANSWER, INPUT, OUTPUT
from judge.checkers.tokens import parse_flags
from judge.formats.writing.refusal import NotExportableError, the_same
from judge.model import Checker, Problem, Program

ICPC, TESTLIB = "icpc", "testlib"

_TESTLIB_DIALECTS = (("hydro-testlib", ()), ("dmoj-testlib", ()), ("dmoj-testlib", (INPUT, OUTPUT, ANSWER)))
_SCORES = re.compile(rb"score(_multiplier)?\.txt|\b(quitp|_pc|_points)\b|[\"'](points|partially correct) ")


def only_checker(problem: Problem) -> Checker:
    return the_same((case.checker for case in problem.cases), "checkers or their arguments")


def as_program(checker: Checker, *conventions: str) -> Checker:
    """The checker as a program in one of the conventions. A built-in one is written in the first."""
    if checker.program is None:
        if checker.name not in BUILT_IN:
            raise NotExportableError(f"the comparison {checker.name}; choose another with --checker")
        source = standalone_source(checker, conventions[0])
        return Checker(conventions[0], (), Program("checker.py", "python3", {"checker.py": source}))
    if (checker.name, checker.args) in _TESTLIB_DIALECTS:
        checker = Checker(TESTLIB, (), checker.program)
    if checker.name not in conventions:
        raise NotExportableError(f"a checker program in the {checker.name} convention")
    return checker


def gives_scores(program: Program) -> bool:
    """Whether a checker seems to give partial scores, which every judge reads in its own way."""
    sources = (source for name, source in program.files.items() if name != "testlib.h")
    return any(map(_SCORES.search, sources))


def refuse_scores(checker: Checker) -> None:
    if checker.program and gives_scores(checker.program):
        raise NotExportableError("a checker that gives partial scores")


def standalone_source(checker: Checker, convention: str) -> bytes:
    flags = parse_flags(checker.args)
    settings = {
        "RULE": f'"{checker.name}"',
        "CONVENTION": f'"{convention}"',
        "CASE_SENSITIVE": flags.case_sensitive,
        "SPACE_CHANGE_SENSITIVE": flags.space_change_sensitive,
        "ABSOLUTE_TOLERANCE": flags.absolute,
        "RELATIVE_TOLERANCE": flags.relative,
    }
    source = Path(__file__).with_name("standalone_checker.py").read_text("utf-8")
    for name, value in settings.items():
        if value is not None:
            source = re.sub(rf"(?m)^{name} = \S+", f"{name} = {value}", source)
    return source.encode()
