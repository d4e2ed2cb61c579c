"""Judge0's routes that tell what the server offers."""

import os
import shlex
from dataclasses import fields
from http import HTTPStatus
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from judge.base.errors import InputError
from judge.languages.templates import expand
from judge.server.api import callbacks
from judge.server.api.languages import Judge0Language, served_languages
from judge.server.api.openapi import openapi_document
from judge.server.api.parsing import read_language_id
from judge.server.api.replies import status_as_json
from judge.server.api.slots import ApiSlots
from judge.server.api.submission import (
    JUDGE0_VERSION,
    MAX_BATCH,
    MAX_EXTRACT_KB,
    RANGES,
    SWITCHES,
    Judge0Status,
    Judge0Submission,
)

# Clients choose their language ids by the version.
_ABOUT = {
    "version": JUDGE0_VERSION,
    "homepage": "",
    "source_code": "",
    "maintainer": "",
    "server": "judgebox",
}


def info_routes(slots: ApiSlots, *, has_callbacks: bool) -> list[Route]:
    languages = [{"id": each.id, "name": each.name} for each in served_languages().values()]
    unchanging = {
        "/about": _ABOUT,
        "/config_info": _config_info(slots, has_callbacks),
        "/statuses": list(map(status_as_json, Judge0Status)),
        "/languages": languages,
        "/languages/all": [{**each, "is_archived": False} for each in languages],
        "/openapi.json": openapi_document(),
    }
    return [
        *(_constant_route(path, value) for path, value in unchanging.items()),
        Route("/languages/{id}", _show_language),
        Route("/version", lambda _: PlainTextResponse(JUDGE0_VERSION)),
        Route("/workers", lambda _: JSONResponse([_workers(slots)])),
        Route("/authenticate", lambda _: Response(), methods=["POST"]),
    ]


def _constant_route(path: str, value: object) -> Route:
    return Route(path, lambda _: JSONResponse(value))


def _config_info(slots: ApiSlots, has_callbacks: bool) -> dict[str, Any]:
    return {
        **{each.name: each.default for each in fields(Judge0Submission) if each.name in (*RANGES, *SWITCHES)},
        **{f"max_{name}": allowed.most for name, allowed in RANGES.items()},
        "max_extract_size": MAX_EXTRACT_KB,
        "max_queue_size": slots.max_queue,
        "max_submission_batch_size": MAX_BATCH,
        "allow_enable_network": False,
        "allow_enable_per_process_and_thread_memory_limit": True,
        "allow_enable_per_process_and_thread_time_limit": True,
        "allowed_languages_for_compile_options": [],  # Empty stands for all that are compiled.
        "callbacks_max_tries": callbacks.TRIES,
        "callbacks_timeout": callbacks.TIMEOUT_SECONDS,
        "enable_additional_files": True,
        "enable_batched_submissions": True,
        "enable_callbacks": has_callbacks,
        "enable_command_line_arguments": True,
        "enable_compiler_options": True,
        "enable_submission_delete": False,
        "enable_wait_result": True,
        "maintenance_mode": False,
        "submission_cache_duration": 0.0,
        "use_docs_as_homepage": False,
    }


def _workers(slots: ApiSlots) -> dict[str, Any]:
    working = slots.working
    counts = {"available": slots.count, "idle": slots.count - working, "working": working}
    return {"queue": JUDGE0_VERSION, "size": slots.waiting, **counts, "paused": 0, "failed": 0}


async def _show_language(request: Request) -> JSONResponse:
    try:
        language = served_languages()[read_language_id(request.path_params["id"])]
    except InputError:
        raise HTTPException(HTTPStatus.NOT_FOUND, "no language has this id here: see /languages") from None
    definition = language.definition
    return JSONResponse(
        {
            "id": language.id,
            "name": language.name,
            "is_archived": False,
            "source_file": language.source_file,
            "compile_cmd": _outline(definition.compile, language) if language.is_compiled else None,
            "run_cmd": _outline(definition.run, language),
        }
    )


def _outline(command: tuple[str, ...], language: Judge0Language) -> str:
    """For people to read: it lacks this machine's paths, and what depends on the submission."""
    programs = {key: os.path.basename(path) for key, path in language.toolchain.programs.items()}
    files = dict.fromkeys(("entry", "sources"), language.source_file)
    flags = (*language.definition.flags, "%s")
    return shlex.join(expand(command, {**programs, **files, "flags": flags, "folder": "."}))
