"""Our own routes: the served problems, and grading a source on one."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from judge.base.errors import InputError
from judge.base.text import as_number
from judge.grading import grade
from judge.languages import Language, find_toolchain, get_language, make_program
from judge.model import Problem, Program
from judge.report.as_json import report_as_json
from judge.sandbox import Sandbox
from judge.server.api.guard import client_of
from judge.server.api.languages import language_with_id
from judge.server.api.parameters import Parameters, parameters_of
from judge.server.api.parsing import (
    FieldErrors,
    FieldReader,
    content_reader,
    read_fields,
    read_language_id,
    read_switch,
    read_text,
)
from judge.server.api.problems import log_judge_errors, without_secrets
from judge.server.api.slots import ApiSlots

MAX_SOURCE_MIB = 1
"""These wait in memory."""


@dataclass(frozen=True)
class ProblemRoutes:
    problems: Mapping[str, Problem]
    slots: ApiSlots
    sandbox: Sandbox
    show_secret: bool

    def routes(self) -> list[Route]:
        return [
            Route("/problems", self.index),
            Route("/problems/{id}/grade", self.grade, methods=["POST"]),
        ]

    async def index(self, request: Request) -> JSONResponse:
        return JSONResponse(list(map(_summary, self.problems.values())))

    async def grade(self, request: Request) -> JSONResponse:
        if (problem := self.problems.get(request.path_params["id"])) is None:
            raise HTTPException(HTTPStatus.NOT_FOUND, "no such problem is served: see /problems")
        if problem.task.takes_outputs:
            raise InputError(f"{problem.id} takes outputs, and this route takes only a program")
        graded = await run_in_threadpool(
            self._accept, problem, await parameters_of(request), client_of(request)
        )
        try:
            return JSONResponse(await asyncio.wrap_future(graded))
        except asyncio.CancelledError:
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "the server is stopping") from None

    def _accept(self, problem: Problem, parameters: Parameters, client: str) -> Future[dict[str, Any]]:
        switches = read_fields(parameters, dict.fromkeys(("base64_encoded", "stop_early"), read_switch), ())
        readers: dict[str, FieldReader] = {
            "source_code": content_reader(switches.get("base64_encoded", False)),
            "language": _installed_language,
            "language_id": lambda value: language_with_id(read_language_id(value)).definition,
        }
        values = read_fields(parameters, readers, required=("source_code",))
        if ("language" in values) == ("language_id" in values):
            raise FieldErrors(language="give either language or language_id")
        program = _program_of(values["source_code"], values.get("language") or values["language_id"])
        job = partial(self._graded, problem, program, switches.get("stop_early", False))
        with self.slots.room_for(1, client):
            return self.slots.submit(job, client)

    def _graded(self, problem: Problem, program: Program, stop_early: bool) -> dict[str, Any]:
        report = grade(problem, program, self.sandbox, stop_early=stop_early)
        log_judge_errors(report)
        if self.show_secret:
            return report_as_json(report, (*problem.notices, *program.notices))
        return report_as_json(without_secrets(report, problem), program.notices)


def _summary(problem: Problem) -> dict[str, Any]:
    most = problem.secret.max_score
    return {
        "id": problem.id,
        "title": problem.title,
        "time_limit": problem.limits.cpu_seconds,
        "memory_limit_mib": problem.limits.memory_mib,
        "max_score": None if most is None else as_number(most),
    }


def _installed_language(value: object) -> Language:
    language = get_language(read_text(value))
    if not language.extensions:
        raise InputError(f"a program of {language.name} is not one source")
    return find_toolchain(language.id).language


def _program_of(source: bytes, language: Language) -> Program:
    if len(source) > MAX_SOURCE_MIB << 20:
        raise FieldErrors(source_code=f"is too long (maximum is {MAX_SOURCE_MIB} MiB)")
    try:
        return make_program(f"solution{language.extensions[0]}", source, language.id)
    except InputError as error:
        raise FieldErrors(source_code=str(error)) from None
