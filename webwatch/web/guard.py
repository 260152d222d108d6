"""Who may ask, from where, and what a browser may do with the answer."""

import hmac
import secrets
import time
from base64 import b64decode
from collections import deque
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException, Request

from webwatch.config.schema import Serve
from webwatch.config.secrets import expand

MAX_BODY = 5_000_000
MAX_GUESSES = 10
"""Wrong passwords from one address in `GUESS_SECONDS`."""
GUESS_SECONDS = 60
SESSION_SECONDS = 30 * 86400
SESSION_COOKIE = "webwatch-session"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_host(request: Request, serve: Serve, listening: str) -> None:
    """Refuse a name that is not ours, as another site could point its own at this machine."""
    host = _hostname(request.headers.get("host", ""))
    if not (_is_number(host) or host in ("localhost", listening.lower(), *map(_hostname, serve.hosts))):
        raise HTTPException(400, "This host name is not known; add it to hosts under [serve].")
    client = request.client.host if request.client else ""  # Behind a local proxy, the one that it names.
    if not serve.password and not all(map(is_loopback, (host, listening, client))):
        raise HTTPException(403, "Only this machine may connect until password is set under [serve].")


def check_origin(request: Request) -> None:
    """Refuse a write that a browser sends for another site. Other programs send neither header."""
    if request.method in ("GET", "HEAD"):
        return
    host = request.headers.get("host")
    if relation := request.headers.get("sec-fetch-site"):
        ours = relation in ("same-origin", "none")
    else:
        ours = request.headers.get("origin") in (None, f"http://{host}", f"https://{host}")
    if not ours:
        raise HTTPException(403, "This request came from another site, so nothing was changed.")


def check_length(request: Request) -> None:
    if int(request.headers.get("content-length", 0)) > MAX_BODY:
        raise HTTPException(413)


class Lock:
    """The password, and the sessions that it opens. They end when it changes, or when the process does."""

    def __init__(self) -> None:
        self._key = secrets.token_bytes(32)
        self._wrong: deque[tuple[float, str]] = deque(maxlen=10_000)

    def admits(self, request: Request, serve: Serve) -> bool:
        if not serve.password:
            return True
        session = request.cookies.get(SESSION_COOKIE, "")
        until = session.partition(".")[0]
        if _same(session, self._signed(until, serve)) and int(until) > time.time():
            return True
        given = _password(request.headers.get("authorization", ""))
        return bool(given) and self.accepts(given, request, serve)

    def accepts(self, password: str, request: Request, serve: Serve) -> bool:
        client, now = request.client.host if request.client else "", time.monotonic()
        guesses = sum(who == client and now - when < GUESS_SECONDS for when, who in list(self._wrong))
        if guesses >= MAX_GUESSES:
            raise HTTPException(429, "Too many wrong passwords. Try again in a minute.")
        if not (right := _same(password, expand(serve.password))):
            self._wrong.append((now, client))
        return right

    def session(self, serve: Serve) -> str:
        return self._signed(str(int(time.time()) + SESSION_SECONDS), serve)

    def _signed(self, until: str, serve: Serve) -> str:
        return f"{until}." + hmac.digest(self._key, f"{until}.{serve.password}".encode(), "sha256").hex()


def _password(authorization: str) -> str:
    """From Basic authentication, with any user name, or from a bearer token."""
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() == "bearer":
        return value
    try:
        return b64decode(value).decode().partition(":")[2]
    except ValueError:
        return ""


def _same(given: str, right: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), right.encode(errors="replace"))


def _hostname(authority: str) -> str:
    try:
        return urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


def _is_number(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
