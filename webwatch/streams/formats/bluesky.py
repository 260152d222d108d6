"""Bluesky: Jetstream's events, and the posts that its API returns."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert

from webwatch.model.social import SocialPost
from webwatch.streams.events import Event, UnreadableError, deleted, departed, post
from webwatch.streams.formats.times import moment

NETWORK = "bluesky"
POSTS = "app.bsky.feed.post"
GONE = ("deleted", "takendown")
"""An account that is only deactivated or suspended comes back with its posts, as after a move."""


class _Record(Struct, rename="camel"):
    text: str
    created_at: str = ""


class _Commit(Struct):
    operation: str
    collection: str
    rkey: str
    record: Any = None


class _Account(Struct):
    active: bool = True
    status: str | None = None


class _Event(Struct):
    did: str
    time_us: int
    commit: _Commit | None = None
    account: _Account | None = None


class _Author(Struct):
    handle: str = ""


class _View(Struct, rename="camel"):
    uri: str
    record: Any = None
    value: Any = None
    author: _Author | None = None
    indexed_at: str = ""


def read_event(record: dict[str, Any]) -> Iterator[Event]:
    event = convert(record, _Event)
    if event.account and not event.account.active and event.account.status in GONE:
        yield departed(f"{NETWORK}:{event.did}")
    if (commit := event.commit) and commit.collection == POSTS:
        if commit.operation == "delete":
            yield deleted(_id(event.did, commit.rkey))
        else:
            seen = moment(event.time_us)
            edited = seen if commit.operation == "update" else ""
            yield _post(event.did, commit.rkey, commit.record, seen, edited=edited)


def read_view(record: dict[str, Any]) -> Iterator[Event]:
    view = convert(record, _View)
    did, _, path = view.uri.removeprefix("at://").partition("/")
    collection, _, key = path.partition("/")
    if collection == POSTS:
        seen = moment(view.indexed_at) if view.indexed_at else ""
        handle = view.author.handle if view.author else ""
        yield _post(did, key, view.record or view.value, seen, handle=handle)


def _post(did: str, key: str, value: Any, seen: str, *, handle: str = "", edited: str = "") -> SocialPost:
    record = convert(value, _Record)
    try:  # The author's app writes `createdAt`, so it may be anything.
        time = min(filter(None, [moment(record.created_at), seen]))
    except UnreadableError:
        if not (time := seen):
            raise
    return post(
        _id(did, key),
        time,
        record.text,
        handle or did,
        network=NETWORK,
        url=f"https://bsky.app/profile/{did}/post/{key}",
        account=f"{NETWORK}:{did}",
        edited=edited,
    )


def _id(did: str, key: str) -> str:
    return f"{NETWORK}:{did}/{key}"
