"""Listing changes, and marking them as read."""

from collections.abc import Collection, Iterator, Sequence

from webwatch.model.changes import Change
from webwatch.store.protocol import Store, Value, Where
from webwatch.store.records import batches

NEWS = ("new", "updated", "removed")
EVERY_KIND = ("baseline", *NEWS)

Names = str | Sequence[str] | None
"""One value, or any of several. Nothing means no filter."""


def changes(
    store: Store,
    *,
    site: Names = None,
    subject: Names = None,
    kind: Names = None,
    page: Names = None,
    unread: bool = False,
    since: str | None = None,
    before: str | None = None,
    cursor: str | None = None,
    limit: int | None = None,
) -> Iterator[Change]:
    """Changes with `since <= detected < before` (each a `timestamp`), newest first.

    Baselines are left out unless `kind` names them. `cursor` is `cursor_after` the previous page's last.
    """
    detected, _, id = (cursor or "").partition("_")
    return store.scan(
        Change,
        _where(site, subject, kind, page, unread),
        order="detected",
        start=since or None,
        stop=before or None,
        reverse=True,
        after=(detected, id) if cursor else None,
        limit=limit,
    )


def count_changes(
    store: Store,
    *,
    site: Names = None,
    subject: Names = None,
    kind: Names = None,
    page: Names = None,
    unread: bool = False,
) -> int:
    return store.count(Change, _where(site, subject, kind, page, unread))


def cursor_after(change: Change) -> str:
    return f"{change.detected}_{change.id}"


def mark_read(store: Store, ids: Collection[str], read: bool = True) -> None:
    """Set the mark without undoing what a crawl writes to the same changes meanwhile."""
    for batch in batches(ids, 500):
        while waiting := [change for change in store.get(Change, batch).values() if change.read != read]:
            for change in waiting:
                change.read = read
            batch = list({change.id for change in waiting} - store.swap(waiting))


def _where(site: Names, subject: Names, kind: Names, page: Names, unread: bool) -> Where:
    named = {"site": site, "subjects": subject, "kind": kind or NEWS, "page": page}
    where: dict[str, Value | list[str]] = {
        field: names if isinstance(names, str) else list(names) for field, names in named.items() if names
    }
    return where | {"read": False} if unread else where
