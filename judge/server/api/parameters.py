"""Reading a request. As in Judge0, a parameter may be in the query, in a JSON body or in a form."""

import asyncio
import json
import re
from collections.abc import Mapping
from http import HTTPStatus
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import Request

from judge.base.errors import InputError

_JSON, _FORM = "application/json", "application/x-www-form-urlencoded"
MAX_BODY_MIB = {_JSON: 16, _FORM: 1}

_MAX_FORM_FIELDS = 100
_MAX_STRINGS, _MAX_OTHER_CHARACTERS = 10_000, 100_000
_STRING = re.compile(r'(?s)"(?:[^"\\]++|\\.)*+"?')

Parameters = Mapping[str, object]


async def parameters_of(request: Request) -> dict[str, object]:
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    body = await _body(request, MAX_BODY_MIB.get(kind, MAX_BODY_MIB[_JSON]))
    if not body:
        return dict(request.query_params)
    # `curl -d` calls anything a form.
    if kind not in MAX_BODY_MIB or (kind == _FORM and body.lstrip().startswith(b"{")):
        raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, f"send JSON with Content-Type: {_JSON}")
    fields = _json_object(body) if kind == _JSON else _form(body)
    return {**fields, **request.query_params}


def is_on(parameters: Parameters, name: str) -> bool:
    """Judge0 knows no other spelling."""
    return parameters.get(name) == "true"


async def _body(request: Request, max_mib: int) -> bytes:
    """Starlette's own limit would not tell the client what it is, nor reply in JSON."""
    refusal = HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the body may have at most {max_mib} MiB")
    if int(request.headers.get("content-length", 0)) > max_mib << 20:
        raise refusal
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_mib << 20:
                raise refusal
    except asyncio.CancelledError:
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "the server is stopping") from None
    return bytes(body)


def _json_object(body: bytes) -> Parameters:
    try:
        text = body.decode("utf-8-sig")
        # Megabytes of small values would take seconds to read, and many times their size in memory.
        if len(_STRING.sub("", text, _MAX_STRINGS)) > _MAX_OTHER_CHARACTERS:
            raise InputError(f"the body's JSON may have {_MAX_OTHER_CHARACTERS} characters outside strings")
        value = json.loads(text)
    except RecursionError:
        raise InputError("the body's JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"the body is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise InputError("the body must be a JSON object")
    return value


def _form(body: bytes) -> Parameters:
    try:
        fields = parse_qsl(body.decode(), True, errors="strict", max_num_fields=_MAX_FORM_FIELDS)
    except ValueError as error:
        raise InputError(f"the body is not a valid form: {error}") from None
    return dict(fields)
