"""What surrounds the views: static files, the language, signing in, and the API's own page."""

from functools import cache
from importlib.resources import files
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Response

from webwatch.model.base import digest
from webwatch.web.guard import SESSION_COOKIE, SESSION_SECONDS
from webwatch.web.visit import LANGUAGE_COOKIE, Current

OPEN = ("/login", "/language")
"""These need no password."""
_STATIC = {"style.css": "text/css", "keys.js": "text/javascript", "icon.svg": "image/svg+xml"}
_YEAR = 365 * 86400

router = APIRouter()


@router.get("/static/{name}")
async def static(visit: Current, name: str) -> Response:
    if name not in _STATIC:
        raise HTTPException(404)
    content = _content(name)
    headers = {"ETag": f'"{digest(content)}"', "Cache-Control": "no-cache"}
    if visit.request.headers.get("if-none-match") == headers["ETag"]:
        return Response(None, 304, headers)
    return Response(content, 200, headers, _STATIC[name])


@router.get("/language")
def language(visit: Current, to: Literal["en", "ko"], next: str = "/") -> Response:
    response = visit.go(next)
    response.set_cookie(LANGUAGE_COOKIE, to, max_age=_YEAR, httponly=True)
    return response


@router.get("/login")
def login(visit: Current, next: str = "/") -> Response:
    return visit.bare_page("login.html", next=next) if visit.config.serve.password else visit.go(next)


@router.post("/login")
def sign_in(
    visit: Current, password: Annotated[str, Form()] = "", next: Annotated[str, Form()] = "/"
) -> Response:
    lock, serve = visit.desk.lock, visit.config.serve
    if not lock.accepts(password, visit.request, serve):
        return visit.bare_page(
            "login.html", 403, next=next, problems={"password": "That is not the password."}
        )
    response = visit.go(next)
    secure = visit.request.url.scheme == "https"
    response.set_cookie(SESSION_COOKIE, lock.session(serve), SESSION_SECONDS, httponly=True, secure=secure)
    return response


@router.post("/logout")
def sign_out(visit: Current) -> Response:
    response = visit.go("/login")
    response.delete_cookie(SESSION_COOKIE)
    return response


@router.get("/docs")
def api_page(visit: Current) -> Response:
    return visit.page("api.html", schema=visit.request.app.openapi())


@cache
def _content(name: str) -> bytes:
    return files("webwatch.web").joinpath("static", name).read_bytes()
