"""Tells from a program's source how it uses testlib."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from judge.base.errors import InputError
from judge.checkers.conventions import POLYGON, POLYGON_PERCENT, TESTLIB, TESTLIB_INTERACTOR
from judge.languages import get_language
from judge.languages.headers import TESTLIB as HEADER
from judge.model import Case, Program

_LITERAL_OR_COMMENT = re.compile(rb"""(?s)("(?:\\.|[^\\"\n])*+"|'\\?.')|//[^\n]*+|/\*.*?(?:\*/|\Z)""")
_MAIN = re.compile(rb"(?m)^[ \t]*(?:int|signed|int32_t)\s+main\s*\(")
_42 = rb"(?<![\w.])(?:42|0[xX]2[aA])\b"
# Setters change testlib, or wrap it, to fit the ICPC format. Such a program keeps that format's convention.
_FITTED_LIBRARY = re.compile(rb"(?:OK_EXIT_CODE|[eE]xit|return)\W+%b|judgemessage\.txt" % _42)
_SIGNS_OF_A_WRAPPER = re.compile(rb"\b43\b|EXIT_CODE|(?:[eE]xit|halt)\s*\(|argv\s*\[")
_PLACE_OPTIONS = ("--testset", "--group")


def testlib_convention(program: Program) -> str | None:
    """That of a checker or an interactor, if the program is written for testlib as it comes."""
    if program.language == "script":
        return None
    talks = calls(program, "registerInteraction")
    if not (talks or calls(program, "registerTestlibCmd")) or _is_fitted(program):
        return None
    return TESTLIB_INTERACTOR if talks else TESTLIB


def calls(program: Program, function: str) -> bool:
    """Whether it calls this function of testlib's, outside a comment."""
    return bool(re.search(rb"\b%b\s*\(" % function.encode(), _own_code(program)))


def valid_statuses(validator: Program) -> tuple[int, ...]:
    """testlib's validators accept by reaching the end of main, even where the header is fitted to ICPC."""
    is_stock = calls(validator, "registerValidation") and not _ends_with_42(_own_code(validator))
    return (0, 42) if is_stock else (42,)


def asks_for_group(validator: Program) -> bool:
    """Any other validator may take its arguments to mean something else."""
    asks = re.search(rb'\.\s*(?:group|testset)\s*\(|"-*(?:group|testset)"', _own_code(validator))
    return bool(asks) and calls(validator, "registerValidation")


def leaves_arguments_to_testlib(validator: Program) -> bool:
    """Whether it passes them on and never looks at them, so that one more option can do no harm."""
    code = _own_code(validator)
    call = re.search(rb"\bregisterValidation\s*\(\s*(\w+)\s*,\s*(\w+)\s*\)", code)
    if not call or validator.language == "script":
        return False
    return all(len(re.findall(rb"\b%b\b" % name, code)) == 2 for name in call.groups())


def with_place(args: tuple[str, ...], case: Case) -> tuple[str, ...]:
    """With what they leave out of `--testset tests --group G`: as stated for validators, or by the folder."""
    section, *folders, _ = case.name.split("/") if "/" in case.name else ("", "")
    place = {"--testset": "tests", "--group": section if section == "sample" else next(iter(folders), "")}
    place |= {key: value for key, value in pairwise(case.validator_args.get("*", ())) if key in place}
    for key, value in place.items():
        args += (key, value) if value and key not in args else ()
    return args


def with_group_for_checker(case: Case) -> Case:
    """Only a checker that asks is told: with other arguments, a test in two groups must run twice."""
    checker = case.checker
    if not checker.program or checker.name not in (TESTLIB, POLYGON, POLYGON_PERCENT):
        return case
    if not re.search(rb"\bchecker\s*\.\s*(?:group|testset)\s*\(", _own_code(checker.program)):
        return case
    return replace(case, checker=replace(checker, args=with_place(checker.args, case)))


def groups_named(validator: Program) -> set[str]:
    """The names that it compares `validator.group()` with, directly or through a variable."""
    code, call = _own_code(validator), rb"validator\s*\.\s*group\s*\(\s*\)"
    group = b"|".join([call, *re.findall(rb"\b(\w+)\s*=\s*%b\s*;" % call, code)])
    return {
        name.decode(errors="replace") for name in re.findall(rb'\b(?:%b)\s*[=!]=\s*"([^"]+)"' % group, code)
    }


def check_testlib_arguments(convention: str, program: Program, args: tuple[str, ...]) -> None:
    """testlib would write its verdict to a file of that name, and `_pc(0)` would then look like `_ok`."""
    if not args or convention not in (TESTLIB, TESTLIB_INTERACTOR):
        return
    if convention == TESTLIB and len(args) % 2 == 0 and all(key in _PLACE_OPTIONS for key in args[::2]):
        return
    code = _own_code(program)
    passes_all_on = re.search(rb"register(?:TestlibCmd|Interaction)\s*\(\s*argc\s*,\s*argv\s*\)", code)
    if passes_all_on and not re.search(rb"argc\s*(?:--|-?=[^=])|--\s*argc", code):
        raise InputError(
            f"{program.name} cannot be given `{' '.join(args)[:80]}`: testlib takes a further argument "
            "for the name of a result file. Remove it, or register with 4 in place of argc"
        )


def _is_fitted(program: Program) -> bool:
    libraries = (text for name, text in program.files.items() if _is_library(name, text))
    code = _own_code(program)
    return any(map(_FITTED_LIBRARY.search, libraries)) or b"judgemessage.txt" in code or _ends_with_42(code)


def _ends_with_42(code: bytes) -> bool:
    """42 is also a common answer, or limit, so the number alone says nothing."""
    main = _MAIN.split(code)[-1]
    return bool(re.search(_42, code)) and bool(
        _SIGNS_OF_A_WRAPPER.search(code) or re.search(rb"\breturn\b[^;]{0,80}%b" % _42, main)
    )


def _is_library(name: str, text: bytes) -> bool:
    """It may have another name, or be pasted into the program."""
    return name.endswith(HEADER) or b"void registerTestlibCmd(" in text


def _own_code(program: Program) -> bytes:
    """Without comments, and without testlib itself."""
    language = get_language(program.language)
    return b"\n".join(
        _own_code_in(name, text)
        for name, text in program.files.items()
        if language.is_code(name) or name in (program.name, program.entry) or language.id == "script"
    )


@lru_cache(maxsize=32)  # Each test asks, and searching testlib.h takes longer than running a validator.
def _own_code_in(name: str, text: bytes) -> bytes:
    if _is_library(name, text):
        main = _MAIN.search(text)
        text = text[main.start() :] if main else b""
    return _LITERAL_OR_COMMENT.sub(lambda match: match[1] or b" ", text)
