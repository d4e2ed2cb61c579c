"""From a request's fields to a submission, or to what is wrong with each of them."""

import base64
import math
import re
import shlex
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from judge.base.archive import read_zip
from judge.base.errors import InputError
from judge.server.api.callback_hosts import CallbackHosts
from judge.server.api.languages import language_with_id
from judge.server.api.submission import (
    MAX_ADDITIONAL_FILES,
    MAX_EXTRACT_KB,
    MAX_OPTION_CHARACTERS,
    RANGES,
    SWITCHES,
    AllowedRange,
    Judge0Submission,
)

_MAX_URL_CHARACTERS = 2048
_NUMBER = re.compile(r"\s*[-+]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})([eE][-+]?\d{1,3})?\s*", re.ASCII)
_TRUTH = {
    "true": True,
    "t": True,
    "1": True,
    "on": True,
    "false": False,
    "f": False,
    "0": False,
    "off": False,
}

FieldReader = Callable[[object], Any]
"""Raises InputError, with words that follow the field's name."""


class FieldErrors(Exception):
    """Judge0's reply 422."""

    def __init__(self, **causes: str) -> None:
        self.reply = {name: [cause] for name, cause in causes.items()}


def parse_submission(fields: object, *, is_base64: bool, callback_hosts: CallbackHosts) -> Judge0Submission:
    """As in Judge0, unknown fields are passed over, and numbers and switches may come as text."""
    if not isinstance(fields, dict):
        raise FieldErrors(submission="must be an object")
    readers: dict[str, FieldReader] = {
        "language_id": read_language_id,
        **dict.fromkeys(("source_code", "stdin", "expected_output"), content_reader(is_base64)),
        "additional_files": _decoded,
        "compiler_options": _words,
        "command_line_arguments": _words,
        "callback_url": lambda value: callback_hosts.check(read_text(value, _MAX_URL_CHARACTERS)),
        **{name: partial(_within, allowed) for name, allowed in RANGES.items()},
        **dict.fromkeys(SWITCHES, read_switch),
        "enable_network": _no_network,
    }
    submission = Judge0Submission(**read_fields(fields, readers, required=("source_code", "language_id")))
    language = language_with_id(submission.language_id)
    if (submission.compiler_options or "").strip() and not language.is_compiled:
        raise FieldErrors(compiler_options="cannot be set for a language that is not compiled")
    try:
        names = additional_files(submission)
    except InputError as error:
        raise FieldErrors(additional_files=str(error).removeprefix("additional_files: ")) from None
    if any(name.startswith(f"{language.source_file}/") for name in names):
        raise FieldErrors(additional_files=f"has a folder with the source's name, {language.source_file}")
    return submission


def read_fields(
    fields: Mapping[str, object], readers: Mapping[str, FieldReader], required: tuple[str, ...]
) -> dict[str, Any]:
    """The values of those that were given. Only an expected output means something when it is empty."""
    values, causes = {}, {}
    for name, read in readers.items():
        value = fields.get(name)
        try:
            if value is not None and (value != "" or name == "expected_output"):
                values[name] = read(value)
        except InputError as error:
            causes[name] = str(error)
    causes = {name: "can't be blank" for name in required if _is_blank(values.get(name))} | causes
    if causes:
        raise FieldErrors(**causes)
    return values


def additional_files(submission: Judge0Submission) -> dict[str, bytes]:
    if not submission.additional_files:
        return {}
    limits = {"max_entries": MAX_ADDITIONAL_FILES, "max_bytes": MAX_EXTRACT_KB << 10}
    return read_zip(submission.additional_files, "additional_files", **limits)


def content_reader(is_base64: bool) -> FieldReader:
    return _decoded if is_base64 else _utf8


def read_text(value: object, max_characters: int = MAX_OPTION_CHARACTERS) -> str:
    text = _utf8(value).decode()
    if len(text) > max_characters:
        raise InputError(f"is too long (maximum is {max_characters} characters)")
    if "\0" in text:
        raise InputError("cannot hold a NUL character")
    return text


def read_language_id(value: object) -> int:
    number = _number(value)
    if not number.is_integer():
        raise InputError("must be an integer")
    return language_with_id(int(number)).id


def read_switch(value: object) -> bool:
    if not isinstance(value, str | int) or (truth := _TRUTH.get(str(value).lower())) is None:
        raise InputError("must be true or false")
    return truth


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, bytes) and not value.strip())


def _utf8(value: object) -> bytes:
    if not isinstance(value, str):
        raise InputError("must be a string")
    try:
        return value.encode()
    except UnicodeEncodeError:
        raise InputError("is not valid Unicode: send such bytes with base64_encoded=true") from None


def _decoded(value: object) -> bytes:
    """Line breaks and missing padding are usual. Anything else would decode to what nobody sent."""
    letters = _utf8(value).translate(None, b" \t\r\n")
    try:
        return base64.b64decode(letters + b"=" * (-len(letters) % 4), validate=True)
    except ValueError:
        raise InputError("is not valid base64") from None


def _words(value: object) -> str:
    text = read_text(value)
    try:
        shlex.split(text)
    except ValueError as error:
        raise InputError(f"cannot be split into words: {str(error).lower()}") from None
    return text


def _number(value: object) -> float:
    is_number = type(value) in (int, float) or (isinstance(value, str) and _NUMBER.fullmatch(value))
    # By way of text, so that an integer beyond a float's range is infinite, not an error.
    if not is_number or not math.isfinite(number := float(str(value))):
        raise InputError("is not a number")
    return number


def _within(allowed: AllowedRange, value: object) -> float:
    number = _number(value)
    if number < allowed.least:
        raise InputError(f"must be greater than or equal to {allowed.least}")
    if number > allowed.most:
        raise InputError(f"must be less than or equal to {allowed.most}")
    # The official client sends its memory limit as a float.
    return int(number) if isinstance(allowed.most, int) else number


def _no_network(value: object) -> bool:
    if read_switch(value):
        raise InputError("enabling network is not allowed: the sandbox has none")
    return False
