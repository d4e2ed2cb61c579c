"""The built-in comparisons of an output with an answer.

A rule takes a checker's arguments, and returns the comparison or raises InputError. Ours are in BUILT_IN.
Another judge's are named `family:rule`, and are listed in `RULES` of the module `judge.checkers.<family>`.
"""

import importlib
from collections.abc import Callable, Mapping
from functools import lru_cache, partial

from judge.base.blob import Blob
from judge.base.errors import InputError
from judge.checkers.exact import compare_exact
from judge.checkers.lines import compare_lines
from judge.model import Checker, Judgement

__all__ = ["BUILT_IN", "check_arguments", "compare"]

Comparison = Callable[[Blob, Blob], Judgement]
"""Takes the answer, then the output."""
Rule = Callable[[tuple[str, ...]], Comparison]


def without_arguments(comparison: Comparison) -> Rule:
    def rule(args: tuple[str, ...]) -> Comparison:
        if args:
            raise InputError(f"it takes no arguments, but got {' '.join(args)!r}")
        return comparison

    return rule


# These two are imported when first used, to keep the start of every other run short.
def _tokens(args: tuple[str, ...]) -> Comparison:
    from judge.checkers.tokens import compare_tokens, parse_flags

    return partial(compare_tokens, flags=parse_flags(args))


def _json(args: tuple[str, ...]) -> Comparison:
    from judge.checkers.json_value import compare_json

    return without_arguments(compare_json)(args)


BUILT_IN: Mapping[str, Rule] = {
    "lines": without_arguments(compare_lines),
    "tokens": _tokens,
    "json": _json,
    "exact": without_arguments(compare_exact),
}


def compare(checker: Checker, answer: Blob, output: Blob) -> Judgement:
    """AC, or WA with an explanation; JE if the answer itself is not fit for the checker."""
    return _comparison(checker.name, checker.args)(answer, output)


def check_arguments(checker: Checker) -> None:
    """Raise InputError unless `compare` can use the checker. A program's arguments are its own affair."""
    if checker.program is None:
        _comparison(checker.name, checker.args)


@lru_cache(maxsize=256)
def _comparison(name: str, args: tuple[str, ...]) -> Comparison:
    family, _, member = name.rpartition(":")
    rule = (_rules_of(family) if family else BUILT_IN).get(member)
    if rule is None:
        raise InputError(f"unknown checker {name!r}: the built-in ones are {', '.join(BUILT_IN)}")
    try:
        return rule(args)
    except InputError as error:
        raise InputError(f"checker {name}: {error}") from None


def _rules_of(family: str) -> Mapping[str, Rule]:
    module = f"{__name__}.{family}"
    if not family.isidentifier():
        return {}
    try:
        return getattr(importlib.import_module(module), "RULES", {})
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        return {}
