"""What is waiting in the outbox, for `status` and the web page."""

from collections.abc import Iterable

from msgspec import Struct

from webwatch.model.alerts import Notice
from webwatch.store.protocol import Store


class Backlog(Struct):
    waiting: int = 0
    due: float = 0
    """The next attempt, or digest."""
    error: str = ""
    """Why alerts are not going out. It holds no part of an address."""


def backlog(store: Store, rules: Iterable[str] = ()) -> dict[str, Backlog]:
    """By rule. A rule with nothing waiting is absent, unless it is among `rules`."""
    found: dict[str, Backlog] = {}
    for notice in store.scan(Notice, {"state": "waiting"}, order="due"):
        entry = found.setdefault(notice.rule, Backlog(due=notice.due))
        entry.waiting += 1
        entry.error = entry.error or notice.error
    return {rule: Backlog() for rule in rules} | found
