"""Keeps a channel that was entered on the web page off private addresses.

Apprise opens its own connections, by several libraries. The interpreter's audit events see each of them, with
the address after name resolution, so neither a redirect nor a name that changes its answer gets past.

The machine's own proxy may be private. It is then each host that the proxy is asked for that must be public.
"""

import re
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies

from webwatch.addresses import is_private

_ASKED_OF_PROXY = re.compile(rb"(?:CONNECT |[A-Z]+ http://)(\S+)", re.IGNORECASE)
_refusals: ContextVar[list[str] | None] = ContextVar("refusals", default=None)


@contextmanager
def keeping_public(active: bool) -> Iterator[list[str]]:
    """While active, this thread reaches no private address. Gives a list of what was refused."""
    if active:
        _listen()
    refused: list[str] = []
    token = _refusals.set(refused if active else None)
    try:
        yield refused
    finally:
        _refusals.reset(token)


@cache
def _listen() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if (refused := _refusals.get()) is None:
        return
    connecting, sending = event == "socket.connect", event in ("http.client.send", "smtplib.send")
    if (connecting and not _may_connect(arguments[1])) or (sending and not _may_send(*arguments)):
        refused.append(event)
        raise PermissionError("the address is private")


def _may_connect(target: object) -> bool:
    return isinstance(target, tuple) and (not is_private(target[0]) or target[:2] in _proxies())


def _may_send(connection: Any, data: object) -> bool:
    """The proxy may be spoken to only as a proxy. A name that cannot be looked up cannot be judged."""
    if not getattr(connection, "proxy", None):
        return not is_private(connection.sock.getpeername()[0])
    if asked := isinstance(data, bytes) and _ASKED_OF_PROXY.match(data):
        found = _look_up(f"http://{asked[1].decode()}")
        return bool(found) and not any(is_private(ip) for ip, _ in found)
    return True


def _proxies() -> set[tuple[str, int]]:
    named = (url for scheme, url in getproxies().items() if scheme in ("http", "https", "all"))
    return {place for url in named for place in _look_up(url if "://" in url else f"http://{url}")}


def _look_up(url: str) -> set[tuple[str, int]]:
    try:
        parts = urlsplit(url)
        found = socket.getaddrinfo(parts.hostname, parts.port or (443 if parts.scheme == "https" else 80))
    except (OSError, ValueError):
        return set()
    return {(str(place[0]), int(place[1])) for *_, place in found}
