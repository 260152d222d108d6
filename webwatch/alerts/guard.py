"""Keeps a channel that was entered on the web page off private addresses.

Apprise opens its own connections, by several libraries. The interpreter's audit event sees each of them, with
the address after name resolution, so neither a redirect nor a name that changes its answer gets past.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from webwatch.addresses import is_private

_refusals: ContextVar[list[object] | None] = ContextVar("refusals", default=None)


@contextmanager
def keeping_public(active: bool) -> Iterator[list[object]]:
    """While active, this thread connects to no private address. Gives the list of those refused."""
    if active:
        _listen()
    refused: list[object] = []
    token = _refusals.set(refused if active else None)
    try:
        yield refused
    finally:
        _refusals.reset(token)


@cache
def _listen() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "socket.connect" and (refused := _refusals.get()) is not None:
        target = arguments[1]
        if not isinstance(target, tuple) or is_private(str(target[0])):
            refused.append(target)
            raise PermissionError("the address is private")
