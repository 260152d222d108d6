"""Records to search."""

from webwatch.model.base import timestamp
from webwatch.model.changes import Change
from webwatch.model.social import SocialPost
from webwatch.search.find import search
from webwatch.search.index import index_changes

MARCH = 1_772_323_200
"""2026-03-01 00:00 in UTC."""
DAY = 86400


def post(id, content, seconds=0, **fields):
    return SocialPost(id=id, content=content, time=timestamp(MARCH + seconds), **{"user": "reader"} | fields)


def change(id, text, seconds=0, **fields):
    defaults = {"site": "grants", "page": id, "url": f"http://example.org/{id}", "title": "", "kind": "new"}
    return Change(id=id, text=text, detected=timestamp(MARCH + seconds), **defaults | fields)


def keep(store, *changes):
    store.put(changes)
    index_changes(store, changes)


def found(store, query, **options):
    return [hit.id for hit in search(store, query, **{"limit": 1000} | options).hits]
