"""Searching: the index proposes candidates, newest first, and their own text decides."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf

from msgspec import DecodeError, msgpack

from webwatch.model.changes import Change
from webwatch.model.social import SocialPost
from webwatch.search.conditions import Condition
from webwatch.search.documents import Document, of_change, of_post
from webwatch.search.index import PAGE, SOCIAL, attachment_texts
from webwatch.search.query import TIMEZONE, QueryError, parse
from webwatch.search.results import Hit, Results, hit
from webwatch.search.terms import key_range, seconds_of
from webwatch.store.protocol import Store
from webwatch.store.records import batches

SEARCH_SECONDS = 2.0
"""Of processor time, after which a page is given as it stands, with a cursor to go on from."""
READ_AT_ONCE = 100
FOUND_AT_ONCE = 2000

Place = tuple[int, str]
"""An entry's key and id."""


def search(
    store: Store, query: str, *, limit: int = 20, cursor: str | None = None, timezone: str = TIMEZONE
) -> Results:
    """A page of results, newest first. Raises `QueryError`."""
    condition = parse(query, timezone).condition
    phrases, deadline = list(condition.phrases()), time.thread_time() + SEARCH_SECONDS
    hits: list[Hit] = []
    for found in _candidates(store, condition, _place(cursor) if cursor else None, limit + limit // 4 + 2):
        for places in batches(found, READ_AT_ONCE):
            for (key, id), record, document in documents(store, places):
                if condition.holds(document):
                    if len(hits) >= limit:
                        return Results(hits, cursor)
                    hits.append(hit(record, document, phrases))
                cursor = f"{key}-{id}"
                if time.thread_time() > deadline:
                    return Results(hits, cursor)
    return Results(hits)


def every_hit(store: Store, query: str, *, limit: int, timezone: str = TIMEZONE) -> Iterator[Hit]:
    """The newest `limit` results, however many pages and however long that takes."""
    cursor = None
    while limit > 0:
        results = search(store, query, limit=min(limit, 1000), cursor=cursor, timezone=timezone)
        yield from results.hits
        limit -= len(results.hits)
        if not (cursor := results.cursor):
            return


def times(
    store: Store, query: str, start: float = -inf, stop: float = inf, limit: int = 10_000
) -> list[float]:
    """The times of the newest candidates in `start <= time < stop`, to the second, from the index alone.

    Their text is not checked, so a few may not match, and NOT has no effect.
    """
    condition = parse(query).condition
    since, until = condition.period()
    start, stop = max(start, since), min(stop, until)
    low, high = key_range(start, stop - 0.001)
    return [seconds_of(key) for key, _ in store.find(condition.terms(), low, high, limit)]


def documents(store: Store, places: Sequence[Place]) -> Iterator[tuple[Place, Change | SocialPost, Document]]:
    """What the entries stand for, in order. One whose record is gone is passed over."""
    entries = store.entries([id for _, id in places])
    changes = store.get(Change, [entry.source for id, entry in entries.items() if id.startswith(PAGE)])
    posts = store.get(SocialPost, [entry.source for id, entry in entries.items() if id.startswith(SOCIAL)])
    texts = attachment_texts(store, changes.values())
    for key, id in places:
        if not (entry := entries.get(id)):
            continue
        record = changes.get(entry.source) if id.startswith(PAGE) else posts.get(entry.source)
        if record is None or (isinstance(record, SocialPost) and record.deleted):
            continue
        document = of_change(record, texts) if isinstance(record, Change) else of_post(record)
        with suppress(DecodeError):
            document.marks = msgpack.decode(entry.marks, type=list[bytes])
        yield (key, id), record, document


def _candidates(store: Store, condition: Condition, after: Place | None, size: int) -> Iterator[list[Place]]:
    terms, (start, stop) = condition.terms(), key_range(*condition.period())
    while True:
        found = store.find(terms, start, min(stop, after[0] + 1) if after else stop, size)
        is_last = len(found) < size
        # The limit may have cut a run of equal keys, so the lowest key waits for the next round.
        places = [p for p in found if (is_last or p[0] > found[-1][0]) and (not after or p < after)]
        if places:
            yield sorted(places, reverse=True)
            after = min(places)
        if is_last:
            return
        size = size * 4 if size < FOUND_AT_ONCE or not places else size


def _place(cursor: str) -> Place:
    if not (match := re.fullmatch(r"([0-9]{1,19})-(.+)", cursor, re.DOTALL)):
        raise QueryError("The cursor is not one that a search gave.")
    return int(match[1]), match[2]
