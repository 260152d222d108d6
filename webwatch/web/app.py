"""The application: its routes, the checks before each, and what a failure looks like."""

from collections.abc import Awaitable, Callable, Sequence
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from webwatch.config.errors import ConfigError, Problem
from webwatch.model.base import WebwatchError
from webwatch.store.protocol import StoreError
from webwatch.web import feeds, guard, metrics
from webwatch.web.api import reading, watching
from webwatch.web.desk import Desk
from webwatch.web.rendering import address
from webwatch.web.views import adding, alerts, changes, exploring, frame, inbox, sites
from webwatch.web.visit import Visit

_FOR_PROGRAMS = ("/api/", "/metrics", feeds.ATOM, feeds.CSV)
_STORE_AWAY = "The store cannot be reached. Try again in a moment."
_STOCK = {404: "There is no such page.", 413: "This is larger than the limit of 5 MB."}


def create_app(desk: Desk) -> FastAPI:
    app = FastAPI(
        title="webwatch",
        version=version("webwatch"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        form_limits={"max_fields": 10_000, "max_files": 1, "max_part_size": guard.MAX_BODY},
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    for views in (frame, inbox, changes, exploring, sites, adding, alerts):
        app.include_router(views.router, include_in_schema=False)
    for routes in (reading, watching, feeds, metrics):
        app.include_router(routes.router)
    for kind in (HTTPException, RequestValidationError, WebwatchError, Exception):
        app.add_exception_handler(kind, _failure)

    app.add_middleware(RequestBodyLimitMiddleware, guard.MAX_BODY)  # For a body that states no length.

    @app.middleware("http")
    async def guarded(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        request.state.visit = visit = Visit(request, desk)
        response = _refusal(visit) or await answer(request)
        response.headers.update(guard.HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return app


def _refusal(visit: Visit) -> Response | None:
    request, serve, path = visit.request, visit.config.serve, visit.request.scope["path"]
    try:
        guard.check_host(request, serve, visit.desk.listening)
        guard.check_origin(request)
        guard.check_length(request)
        if path.startswith("/static/") or path in frame.OPEN or visit.desk.lock.admits(request, serve):
            return None
        if path.startswith(_FOR_PROGRAMS):
            raise HTTPException(
                401, "The password is needed.", {"WWW-Authenticate": 'Basic realm="webwatch"'}
            )
    except (HTTPException, WebwatchError) as error:
        return _failure(request, error)
    return visit.go(address("/login", next=visit.here))


def _failure(request: Request, error: Exception) -> Response:
    visit: Visit = request.state.visit
    problems: Sequence[Problem] = ()
    match error:
        case HTTPException():
            status, message = error.status_code, error.detail
            if not message.endswith("."):  # It is the framework's phrase, not a sentence of ours.
                message = _STOCK.get(status, message)
        case RequestValidationError():
            problems = [Problem(fault["msg"], key=_field(fault["loc"])) for fault in error.errors()]
            status, message = 422, "; ".join(map(str, problems))
        case StoreError():
            status, message = 503, f"{visit.say(_STORE_AWAY)}\n{error}"
        case WebwatchError():
            status, message = 400, str(error)
            problems = error.problems if isinstance(error, ConfigError) else ()
        case _:
            status, message = 500, "Something went wrong. The log of `webwatch serve` has the cause."
    if request.scope["path"].startswith(_FOR_PROGRAMS):
        faults = [{"field": problem.key, "message": problem.message} for problem in problems]
        response = visit.json({"error": message, "problems": faults}, status)
    elif status == 405:  # The address of a form's answer, opened again.
        response = visit.go("/")
    else:
        response = visit.bare_page("error.html", status, message=message)
    response.headers.update(guard.HEADERS | dict(getattr(error, "headers", None) or {}))
    return response


def _field(place: Sequence[str | int]) -> str:
    return [step for step in place if isinstance(step, str)][-1]
