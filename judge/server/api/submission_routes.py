"""Judge0's routes under /submissions."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from judge.base.errors import InputError
from judge.server.api.callback_hosts import CallbackHosts
from judge.server.api.guard import client_of
from judge.server.api.parameters import Parameters, is_on, parameters_of
from judge.server.api.parsing import FieldErrors, parse_submission
from judge.server.api.queue import Judge0Queue, Judge0Receipt
from judge.server.api.replies import record_as_json, requested_fields
from judge.server.api.submission import MAX_BATCH, Judge0Record, Judge0Submission

_NOT_TEXT = "a field cannot be converted to UTF-8: ask for it with base64_encoded=true"


@dataclass(frozen=True)
class SubmissionRoutes:
    queue: Judge0Queue
    callback_hosts: CallbackHosts

    def routes(self) -> list[Route]:
        return [
            Route("/submissions", self.create, methods=["POST"]),
            Route("/submissions", _refuse, methods=["GET"]),
            Route("/submissions/batch", self.create_batch, methods=["POST"]),
            Route("/submissions/batch", self.show_batch, methods=["GET"]),
            Route("/submissions/{token}", self.show, methods=["GET"]),
            Route("/submissions/{token}", _refuse, methods=["DELETE"]),
            Route("/authorize", _refuse, methods=["POST"]),
        ]

    async def create(self, request: Request) -> JSONResponse:
        parameters = await parameters_of(request)
        view = _RecordView(parameters)
        token, finished = await run_in_threadpool(self._accept_one, parameters, client_of(request))
        if not is_on(parameters, "wait"):
            return JSONResponse({"token": token}, HTTPStatus.CREATED)
        try:
            reply = view.of(await asyncio.wrap_future(finished))
        except InputError as error:
            reply = {"error": str(error), "token": token}
        except asyncio.CancelledError:
            reply = {"error": "the server is stopping; it will run this after its next start", "token": token}
            return JSONResponse(reply, HTTPStatus.SERVICE_UNAVAILABLE)
        return JSONResponse(reply, HTTPStatus.CREATED)

    async def create_batch(self, request: Request) -> JSONResponse:
        replies = await run_in_threadpool(
            self._accept_batch, await parameters_of(request), client_of(request)
        )
        has_valid = any("token" in reply for reply in replies)
        return JSONResponse(replies, HTTPStatus.CREATED if has_valid else HTTPStatus.UNPROCESSABLE_ENTITY)

    def show(self, request: Request) -> JSONResponse:
        view = _RecordView(request.query_params)
        if (record := self.queue.find(request.path_params["token"])) is None:
            raise HTTPException(HTTPStatus.NOT_FOUND, "no submission has this token, or it has expired")
        return JSONResponse(view.of(record))

    def show_batch(self, request: Request) -> JSONResponse:
        view = _RecordView(request.query_params)
        listed = (request.headers.get("tokens") or request.query_params.get("tokens", "")).strip().rstrip(",")
        tokens = listed.split(",") if listed else []
        _check_batch_size(tokens)
        records = map(self.queue.find, tokens)
        return JSONResponse({"submissions": [record and view.of(record) for record in records]})

    def _accept_one(self, parameters: Parameters, client: str) -> Judge0Receipt:
        return self.queue.accept([self._parse(parameters, parameters)], client)[0]

    def _accept_batch(self, parameters: Parameters, client: str) -> list[dict[str, Any]]:
        """For each submission, its token or what is wrong with it."""
        batch = parameters.get("submissions") or []
        if not isinstance(batch, list):
            raise InputError("submissions must be a list")
        _check_batch_size(batch)
        replies: dict[int, dict[str, Any]] = {}
        valid = {}
        for position, fields in enumerate(batch):
            try:
                valid[position] = self._parse(fields, parameters)
            except FieldErrors as errors:
                replies[position] = errors.reply
        receipts = self.queue.accept(list(valid.values()), client) if valid else []
        for position, receipt in zip(valid, receipts, strict=True):
            replies[position] = {"token": receipt.token}
        return [replies[position] for position in range(len(batch))]

    def _parse(self, fields: object, parameters: Parameters) -> Judge0Submission:
        is_base64 = is_on(parameters, "base64_encoded")
        return parse_submission(fields, is_base64=is_base64, callback_hosts=self.callback_hosts)


class _RecordView:
    """The fields and the encoding that a request asks for."""

    def __init__(self, parameters: Parameters) -> None:
        if not isinstance(names := parameters.get("fields") or "", str):
            raise InputError("fields must be a string, with commas between the names")
        self._names = requested_fields(names)
        self._is_base64 = is_on(parameters, "base64_encoded")

    def of(self, record: Judge0Record) -> dict[str, Any]:
        try:
            return record_as_json(record, self._names, is_base64=self._is_base64)
        except UnicodeDecodeError:
            raise InputError(_NOT_TEXT) from None


def _check_batch_size(batch: Sequence[object]) -> None:
    if not 1 <= len(batch) <= MAX_BATCH:
        raise InputError(f"a batch must have from 1 to {MAX_BATCH} submissions, not {len(batch)}")


async def _refuse(request: Request) -> JSONResponse:
    """Judge0 keeps these for a second token, and refuses them too unless that is set."""
    raise HTTPException(HTTPStatus.FORBIDDEN, "nobody is authorized to list or delete submissions")
