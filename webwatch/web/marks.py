"""Read marks. Each change carries its own, and a long backlog is read by drawing one line under it."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from webwatch.model.changes import Change
from webwatch.model.inbox import ReadLine
from webwatch.store import queries
from webwatch.store.protocol import Store

MARKED_SINGLY = 1000
"""The line stays below this many, where it cannot hide a change that a crawl has yet to store."""


class Marks:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._line = self._stored_line()

    def is_read(self, change: Change) -> bool:
        return change.id not in self._line.kept if change.detected < self._line.before else change.read

    def unread(self, *, since: str = "", limit: int | None = None, **filters: Any) -> Iterator[Change]:
        """As `queries.changes`: those above the line, then those that were kept below it."""
        above = queries.changes(
            self._store, unread=True, since=max(since, self._line.before), limit=limit, **filters
        )
        kept = (
            change
            for moment in sorted(set(self._line.kept.values()), reverse=True)
            if moment >= since
            for change in queries.changes(self._store, since=moment, before=_just_after(moment), **filters)
            if change.id in self._line.kept
        )
        return islice(chain(above, kept), limit)

    def mark(self, change: Change, read: bool) -> None:
        def keep(line: ReadLine) -> None:
            if read:
                line.kept.pop(change.id, None)
            else:
                line.kept[change.id] = change.detected

        if change.detected < self._line.before:
            self._amend(keep)
        else:
            queries.mark_read(self._store, [change.id], read)

    def read_all(self, before: str, site: str = "", subject: str = "") -> None:
        """All that were detected before then. The line serves only where there is no filter."""
        limit = None if site or subject else MARKED_SINGLY
        newest = queries.changes(
            self._store,
            site=site,
            subject=subject,
            unread=True,
            since=self._line.before,
            before=before,
            limit=limit,
        )
        marked = {change.id: change.detected for change in newest}
        queries.mark_read(self._store, marked)
        kept = self._store.get(Change, self._line.kept).values()
        released = {it.id for it in kept if site in ("", it.site) and subject in ("", *it.subjects)}

        def move(line: ReadLine) -> None:
            line.kept = {id: moment for id, moment in line.kept.items() if id not in released}
            if len(marked) == limit:
                line.before = max(line.before, _just_after(min(marked.values())))

        self._amend(move)

    def _amend(self, edit: Callable[[ReadLine], None]) -> None:
        while True:
            edit(self._line)
            if self._store.swap([self._line]):
                return
            self._line = self._stored_line()

    def _stored_line(self) -> ReadLine:
        return self._store.get(ReadLine, ["line"]).get("line") or ReadLine(id="line")


def _just_after(moment: str) -> str:
    """Timestamps are compared as text, and are all of one length."""
    return moment + "~"
