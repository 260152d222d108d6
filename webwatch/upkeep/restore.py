"""Importing an export. It only adds, and it passes over any site that the store already has."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from msgspec import Struct

from webwatch.model.alerts import Notice, Outage
from webwatch.model.base import Record, timestamp
from webwatch.model.changes import Change
from webwatch.model.schedule import Plan
from webwatch.model.social import SocialPost
from webwatch.model.state import CatchUp, PageState, SiteState
from webwatch.model.upkeep import Restoring
from webwatch.search.index import index_changes, index_posts
from webwatch.store.protocol import R, Store
from webwatch.store.records import encode
from webwatch.upkeep.archive import Archive, ArchiveError
from webwatch.upkeep.export import RECENT
from webwatch.upkeep.tables import walk

BATCH = 5000
BATCH_BYTES = 16 * 2**20


class Restored(Struct, frozen=True):
    added: Counter[str]
    """By table."""
    kept: list[str]
    """The sites that were passed over."""


def restore(store: Store, archive: Archive) -> Restored:
    """Nothing is written unless the whole file reads. After an interruption, call it again."""
    try:
        sites = {record.site for record in archive.records() if isinstance(record, PageState)}
    except ArchiveError as error:
        raise ArchiveError(f"{error} Nothing was imported.") from None
    id, recent = archive.heading.id, archive.heading.began - RECENT
    present = sorted(site for site in sites if store.count(PageState, {"site": site}))
    store.insert([Restoring(id=id, file=archive.name, kept=present)])
    kept = set(store.get(Restoring, [id])[id].kept)

    added: Counter[str] = Counter()
    for batch in _batches(record for record in archive.records() if _site(record) not in kept):
        added[batch[0].table] += _add(store, batch, recent)
    changes, imported = walk(store, Change, order="detected", reverse=True), sites - kept
    for newest_first in _batches(change for change in changes if change.site in imported):
        index_changes(store, {change.page: change for change in reversed(newest_first)}.values())
    store.delete(Restoring, [id])
    return Restored(added, sorted(kept))


def _site(record: Record) -> str | None:
    """Two histories of one site cannot be mixed: the id of a page's next change follows from its last."""
    match record:
        case PageState() | Change() | CatchUp():
            return record.site
        case Notice():
            return record.event.site
        case SiteState() | Plan() | Outage():
            return record.id
    return None


def _batches(records: Iterable[R]) -> Iterator[list[R]]:
    for _, alike in groupby(records, type):
        batch, size = [], 0
        for record in alike:
            batch.append(record)
            size += len(encode(record))
            if len(batch) == BATCH or size > BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


def _add(store: Store, batch: list[Any], recent: float) -> int:
    match batch[0]:
        case SocialPost():
            return index_posts(store, batch)
        case Change():
            pages = store.get(PageState, {change.page for change in batch})
            batch = [change for change in batch if not _is_ahead(change, pages.get(change.page), recent)]
        case Notice():
            changes = store.get(Change, {notice.event.id for notice in batch})
            batch = [
                n for n in batch if n.created < recent or n.event.kind != "change" or n.event.id in changes
            ]
    return len(store.insert(batch))


def _is_ahead(change: Change, page: PageState | None, recent: float) -> bool:
    """Whether it was found after its page was exported. It would then hide the page's next change."""
    if page and change.id == page.change:
        return False
    return change.detected > timestamp(max(recent, page.changed if page else 0))
