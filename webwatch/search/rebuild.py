"""Rebuilding the index in place, entry by entry, so that search keeps working."""

from collections.abc import Iterator

from webwatch.model.changes import Change
from webwatch.model.search import Reindexing
from webwatch.model.social import SocialPost
from webwatch.search.index import POSTS_AT_ONCE, index_changes, map_posts
from webwatch.store.protocol import Store

CHANGES_AT_ONCE = 200


def reindex(store: Store, *, restart: bool = False) -> Iterator[int]:
    """Go on from where an unfinished rebuild stopped. Yields the number of records read, batch by batch."""
    steps = {Change.table: _next_changes, SocialPost.table: _next_posts}
    if restart:
        store.delete(Reindexing, steps)
    for table, step in steps.items():
        progress = store.get(Reindexing, [table]).get(table, Reindexing(id=table))
        while not progress.finished:
            count = step(store, progress)
            progress.finished = not count
            store.put([progress])
            yield count
    store.delete(Reindexing, steps)


def is_unfinished(store: Store) -> bool:
    return store.count(Reindexing) > 0


def _next_changes(store: Store, progress: Reindexing) -> int:
    """Newest first, so that most of a page's older changes are seen to be so without being analysed."""
    after = (progress.detected, progress.last) if progress.last else None
    changes = list(store.scan(Change, order="detected", reverse=True, after=after, limit=CHANGES_AT_ONCE))
    if changes:
        index_changes(store, changes)
        progress.detected, progress.last = changes[-1].detected, changes[-1].id
    return len(changes)


def _next_posts(store: Store, progress: Reindexing) -> int:
    posts = list(store.scan(SocialPost, after=(progress.last, progress.last), limit=POSTS_AT_ONCE))
    if posts:
        store.index(map_posts(posts))
        progress.last = posts[-1].id
    return len(posts)
