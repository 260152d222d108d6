"""Forgetting history, beside running crawls. Pages are never pruned: they are what has been seen."""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np
from xxhash import xxh3_64_intdigest

from webwatch.model.alerts import Notice, Outage
from webwatch.model.base import Body, timestamp
from webwatch.model.changes import Change
from webwatch.model.schedule import Lease
from webwatch.model.social import SocialPost
from webwatch.model.state import PageState, Run
from webwatch.search.index import PAGE, deletion, index_posts
from webwatch.store.protocol import Store
from webwatch.store.records import batches
from webwatch.upkeep.turn import Upkeep

GRACE = 6 * 3600.0
"""Seconds, longer than any crawl's deadline. A crawl may yet need a body or an outbox row that is younger."""
BATCH = 500


def prune(store: Store, age: float, *, social: bool = False) -> Counter[str]:
    """Forget what is older than `age` seconds and no longer matters. Returns how many, by table."""
    now = time.time()
    cutoff = max(now - age, 0)
    settled = min(cutoff, now - GRACE)
    with Upkeep(store) as upkeep:
        gone = Counter({Change.table: _changes(upkeep, cutoff)})
        gone[Notice.table] = _notices(upkeep, settled)
        gone[Body.table] = _bodies(upkeep, settled)
        gone[Run.table] = _runs(upkeep, cutoff)
        if social:
            old = upkeep.walk(SocialPost, order="time", start="0", stop=timestamp(cutoff))
            gone[SocialPost.table] = index_posts(store, (deletion(post.id) for post in old))
    return gone


def _changes(upkeep: Upkeep, cutoff: float) -> int:
    """Those that are superseded, both as their page's last record and in the index, and await no alert."""
    store, count = upkeep.store, 0
    for batch in batches(upkeep.walk(Change, order="detected", stop=timestamp(cutoff)), BATCH):
        pages = store.get(PageState, {change.page for change in batch}).values()
        needed = {page.change for page in pages} | {page.pending.id for page in pages if page.pending}
        needed |= {entry.source for entry in store.entries({PAGE + c.page for c in batch}).values()}
        # The outbox is read after the pages: a change is queued before its page moves on.
        if spent := {change.id for change in batch} - needed:
            spent -= _awaited(store)
            store.delete(Change, spent)
            count += len(spent)
    return count


def _notices(upkeep: Upkeep, cutoff: float) -> int:
    """A sent row is what keeps its event from being sent again, so it stays while the event can be queued."""
    store, count = upkeep.store, 0
    awaited = _awaited(store)
    failing = {outage.id for outage in store.scan(Outage)}
    for batch in batches(upkeep.walk(Notice, {"state": "sent"}, order="due", stop=cutoff), BATCH):
        changes = store.get(Change, {notice.event.id for notice in batch})
        pages = store.get(PageState, {change.page for change in changes.values()})
        needed = awaited | {page.change for page in pages.values() if page.owed or page.pending}
        spent = [
            notice.id
            for notice in batch
            if notice.event.id not in needed
            and (notice.event.kind == "change" or notice.event.site not in failing)
        ]
        store.delete(Notice, spent)
        count += len(spent)
    return count


def _awaited(store: Store) -> set[str]:
    """By id: a scan by `due` would miss a row that a sender moves back meanwhile."""
    return {notice.event.id for notice in store.scan(Notice, {"state": "waiting"})}


def _bodies(upkeep: Upkeep, cutoff: float) -> int:
    """A crawl stamps a body before a page names it, so one that comes back into use meanwhile is spared."""
    # Eight bytes for each name. A clash only keeps a body that could have gone.
    named = np.unique(np.fromiter(map(xxh3_64_intdigest, _names(upkeep)), np.uint64))
    store, count = upkeep.store, 0
    for ids in batches((body.id for body in upkeep.walk(Body, order="stored", stop=cutoff)), BATCH):
        keys = np.array([xxh3_64_intdigest(id.encode()) for id in ids], np.uint64)
        unnamed = named.searchsorted(keys, "left") == named.searchsorted(keys, "right")
        spent = [id for id, free in zip(ids, unnamed, strict=True) if free]
        store.delete(Body, spent, below=("stored", cutoff))
        count += len(spent)
    return count


def _names(upkeep: Upkeep) -> Iterator[bytes]:
    """The bodies in use. Pages come first, because a pending change moves from its page to the changes."""
    pages = chain.from_iterable((page, page.pending) for page in upkeep.walk(PageState))
    for holder in filter(None, chain(pages, upkeep.walk(Change))):
        yield from (id.encode() for id in (holder.body, *(file.text for file in holder.attachments)) if id)


def _runs(upkeep: Upkeep, cutoff: float) -> int:
    store, count = upkeep.store, 0
    for batch in batches(upkeep.walk(Run, order="started", stop=cutoff), BATCH):
        ids = {run.id for run in batch}
        spent = ids - store.get(Lease, ids).keys()
        store.delete(Run, spent)
        count += len(spent)
    return count
