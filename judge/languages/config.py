"""Reads and checks the user's languages.toml. What is wrong with it is a ValueError."""

import re
import tomllib
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

import cattrs

from judge.base.console import print_notices
from judge.base.decoding import decode
from judge.base.documents import read_bounded
from judge.languages.language import Language

_WANTED = {str: "a string", bool: "true or false", list: 'a list of strings, such as ["a", "b"]'}


def read_config(path: Path) -> dict[str, dict[str, Any]]:
    text, guess = decode(read_bounded(path), str(path))
    if guess:
        print_notices([f"{path} was read as {guess}; if that is wrong, save it as UTF-8"])
    tables = tomllib.loads(text)
    for key, table in tables.items():
        if not isinstance(table, dict):
            raise ValueError(f"{key} must stand in a language's table, such as [cpp]")
    return tables


def checked_language(table: dict[str, Any]) -> Language:
    where = f"[{table['id']}]"
    if not table.get("run"):
        raise ValueError(f"{where} needs `run`, or `like`")
    known = [field.name for field in fields(Language)]
    if unknown := [key for key in table if key not in known]:
        raise ValueError(f"{where} {unknown[0]}: unknown key; the keys are like, {', '.join(known[1:])}")
    try:
        language = _CONVERTER.structure(table, Language)
    except cattrs.BaseValidationError as error:
        cause, _, place = cattrs.transform_error(error, "", _describe)[0].rpartition(" @ .")
        raise ValueError(f"{where} {place}: {cause}") from None
    keys = ("out_of_memory", "crash_report", "defines", "encoding_line")
    patterns = [(key, table.get(key, "")) for key in keys]
    patterns += [("uses", each) for rule in language.uses for each in (*rule["find"], rule.get("unless", ""))]
    for key, pattern in patterns:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"{where} {key}: {error}") from None
    return language


def _describe(error: BaseException, kind: type | None) -> str:
    if isinstance(error, KeyError):
        return "is missing"
    return "must be a table" if isinstance(error, AttributeError) else str(error)


def _exactly(value: Any, kind: type) -> Any:
    """Left to itself, cattrs would make a string of anything, and a list of letters of a string."""
    if not isinstance(value, kind):
        raise ValueError(f"must be {_WANTED[kind]}")
    return value


_CONVERTER = cattrs.Converter(forbid_extra_keys=True)
_CONVERTER.register_structure_hook(str, _exactly)
_CONVERTER.register_structure_hook(bool, _exactly)
_CONVERTER.register_structure_hook_func(
    lambda kind: get_args(kind)[1:] == (...,),
    lambda value, kind: tuple(
        _CONVERTER.structure(item, get_args(kind)[0]) for item in _exactly(value, list)
    ),
)
