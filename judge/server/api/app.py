"""Puts the API together, and takes it apart in an order that loses nothing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from judge.base.console import tell
from judge.base.errors import InputError, JudgeboxError
from judge.base.text import count_of, printable
from judge.contest.definition import Contest
from judge.sandbox import open_sandbox
from judge.server.api.builds import RecentBuilds
from judge.server.api.callback_hosts import CallbackHosts
from judge.server.api.callbacks import CallbackSender
from judge.server.api.guard import AccessGuard
from judge.server.api.info_routes import info_routes
from judge.server.api.parsing import FieldErrors
from judge.server.api.problem_routes import ProblemRoutes
from judge.server.api.problems import problems_to_serve
from judge.server.api.queue import Judge0Queue
from judge.server.api.slots import ApiSlots, QueueFullError
from judge.server.api.store import open_api_store
from judge.server.api.submission_routes import SubmissionRoutes

_MAX_ERROR_CHARACTERS = 1000


@dataclass(frozen=True)
class ApiSettings:
    folder: Path
    keep_days: float
    keep_mib: int
    jobs: int
    max_queue: int
    tokens: Sequence[str]
    origins: Sequence[str]
    callback_hosts: CallbackHosts
    time_scale: float | None
    show_secret: bool


@contextmanager
def open_api(contest: Contest, settings: ApiSettings) -> Iterator[tuple[ASGIApp, Callable[[], None]]]:
    """The application, and what ends the requests that wait for a result."""
    with ExitStack() as stack:
        store = stack.enter_context(open_api_store(settings.folder, settings.keep_days, settings.keep_mib))
        callbacks = stack.enter_context(closing(CallbackSender(store, settings.callback_hosts)))
        slots = stack.enter_context(closing(ApiSlots(settings.jobs, settings.max_queue)))
        sandbox = stack.enter_context(open_sandbox())  # It closes first, which ends the jobs that run.
        sandbox.hide(settings.folder)
        problems = problems_to_serve(contest, sandbox, settings.time_scale)
        queue = Judge0Queue(store, slots, callbacks, sandbox, RecentBuilds(sandbox))
        routes = [
            *SubmissionRoutes(queue, settings.callback_hosts).routes(),
            *ProblemRoutes(problems, slots, sandbox, settings.show_secret).routes(),
            *info_routes(slots, has_callbacks=bool(settings.callback_hosts)),
        ]
        if count := queue.resume():
            tell(f"taking up {count_of(count, 'submission')} that the last server left unfinished")
        yield _application(routes, settings), slots.stop


def _application(routes: Sequence[Route], settings: ApiSettings) -> Starlette:
    middleware = [
        Middleware(CORSMiddleware, settings.origins, allow_methods=["GET", "POST"], allow_headers=["*"]),
        Middleware(AccessGuard, settings.tokens, settings.origins),
        Middleware(_without_final_slash),
    ]
    errors = (HTTPException, FieldErrors, QueueFullError, JudgeboxError, OSError, ClientDisconnect)
    return Starlette(routes=routes, middleware=middleware, exception_handlers=dict.fromkeys(errors, _refusal))


def _without_final_slash(app: ASGIApp) -> ASGIApp:
    """Judge0's manual posts to `/submissions/`, and few clients follow a redirect with their body."""

    async def routed(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope = {**scope, "path": scope["path"].rstrip("/") or "/"}
        await app(scope, receive, send)

    return routed


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    status: int
    match error:
        case FieldErrors():
            return JSONResponse(error.reply, HTTPStatus.UNPROCESSABLE_ENTITY)
        case QueueFullError():
            return JSONResponse(
                {"error": "queue is full"}, HTTPStatus.SERVICE_UNAVAILABLE, {"Retry-After": "1"}
            )
        case HTTPException() if error.detail == HTTPStatus(error.status_code).phrase:  # No route fits.
            status = error.status_code
            cause = f"there is no route {request.method} {request.scope['path']}: see /openapi.json"
        case HTTPException():
            status, cause = error.status_code, error.detail
        case InputError() | ClientDisconnect():
            status, cause = HTTPStatus.BAD_REQUEST, str(error)
        case _:
            tell(str(error))
            status, cause = HTTPStatus.SERVICE_UNAVAILABLE, "the server failed; its log has the cause"
    return JSONResponse({"error": printable(cause[:_MAX_ERROR_CHARACTERS])}, status)
