"""A stored submission as Judge0 writes it in JSON."""

import base64
from collections.abc import Iterable
from dataclasses import fields
from datetime import UTC, datetime
from typing import Any

from judge.base.errors import InputError
from judge.server.api.languages import served_languages
from judge.server.api.submission import Judge0Record, Judge0Result, Judge0Status, Judge0Submission

DEFAULT_FIELDS = ("stdout", "time", "memory", "stderr", "token", "compile_output", "message", "status")
ALL_FIELDS = (
    *(field.name for kind in (Judge0Submission, Judge0Result) for field in fields(kind)),
    *("token", "created_at", "finished_at", "status", "language"),
)


def requested_fields(text: str) -> tuple[str, ...]:
    names = dict.fromkeys(filter(None, text.split(",")))
    if unknown := [name for name in names if name != "*" and name not in ALL_FIELDS]:
        raise InputError(f"invalid fields: [{', '.join(unknown)}]")
    return ALL_FIELDS if "*" in names else tuple(names) or DEFAULT_FIELDS


def record_as_json(record: Judge0Record, names: Iterable[str], *, is_base64: bool) -> dict[str, Any]:
    """Without base64, raises UnicodeDecodeError if one of the named fields is not text."""
    submission, result = record.submission, record.result
    language = served_languages().get(submission.language_id)
    values = {
        **vars(submission),
        **vars(result),
        "token": record.token,
        "created_at": _timestamp(record.created_at),
        "finished_at": record.finished_at and _timestamp(record.finished_at),
        "message": result.message and result.message.encode(),
        "time": _measured(result.time),
        "wall_time": _measured(result.wall_time),
        "status": status_as_json(Judge0Status(result.status_id)),
        "language": {"id": submission.language_id, "name": language and language.name},
    }
    return {name: _written(values[name], is_base64 or name == "additional_files") for name in names}


def status_as_json(status: Judge0Status) -> dict[str, Any]:
    return {"id": status.value, "description": status.description}


def _written(value: object, is_base64: bool) -> object:
    if isinstance(value, bytes):
        return (base64.b64encode(value) if is_base64 else value).decode()
    return str(value) if isinstance(value, float) else value  # Judge0's decimals are strings.


def _measured(seconds: float | None) -> float | None:
    return seconds and round(seconds, 3)


def _timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
