"""Holds JSON inputs to the plan's JSON Schema."""

import json
from pathlib import Path
from typing import Any, NoReturn

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from judge.base.blob import Blob
from judge.base.errors import PackageError
from judge.base.text import one_line

MAX_SCHEMA_BYTES = 1 << 20
_MESSAGE_LENGTH = 200


class InputSchema:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.source = Blob(path).read(MAX_SCHEMA_BYTES + 1)
        if len(self.source) > MAX_SCHEMA_BYTES:
            raise PackageError(f"{path}: a schema may have at most {MAX_SCHEMA_BYTES >> 20} MiB")
        try:
            schema = parse_json(self.source)
            if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
                raise ValueError("it must be an object, and its $schema a string")
            kind = validator_for(schema, default=Draft202012Validator)
            kind.check_schema(schema)
        except SchemaError as error:
            raise PackageError(f"{path}: {error.json_path}: {_short(error.message)}") from error
        except (ValueError, RecursionError) as error:
            raise PackageError(f"{path}: is not a JSON Schema: {error}") from error
        # An empty registry knows no other document, and has no way to fetch one.
        self.validator = kind(schema, registry=Registry())

    def complaint(self, content: Blob) -> str | None:
        try:
            error = best_match(self.validator.iter_errors(parse_json(content.read().decode())))
        except ValueError as cause:
            return f"not JSON: {_short(str(cause))}"
        except RecursionError:
            return f"nested too deeply for {self._path.name}, or the schema refers to itself without end"
        except Unresolvable as cause:
            raise PackageError(f"{self._path}: $ref {cause.ref!r} is not within the file") from cause
        return (
            None if error is None else f"{self._path.name}: {_short(f'{error.json_path}: {error.message}')}"
        )


def parse_json(text: str | bytes) -> Any:
    return json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_refuse_constant)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value: dict[str, Any] = {}
    for key, item in pairs:
        if key in value:
            raise ValueError(f"the key {key!r} occurs twice")
        value[key] = item
    return value


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")


def _short(message: str) -> str:
    """jsonschema quotes the whole value, and names the fault after it."""
    half = _MESSAGE_LENGTH // 2
    return one_line(message if len(message) <= _MESSAGE_LENGTH else f"{message[:half]} ... {message[-half:]}")
