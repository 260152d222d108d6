"""Stores what a stream delivers, and only then its cursor, under a lease that keeps other services off it."""

import time
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import uuid4

from msgspec.structs import replace

from webwatch.config.schema import Stream
from webwatch.model.base import digest
from webwatch.model.social import SocialPost
from webwatch.model.streams import Link, StreamState
from webwatch.search.index import forget_account, index_posts
from webwatch.search.query import parse_rule
from webwatch.store.protocol import Store
from webwatch.streams.events import Departure, Event
from webwatch.streams.networks.source import latest

LEASE = 20.0
RENEW_EVERY = 5.0
SAVE_EVERY = 1.0


class Arrival(NamedTuple):
    events: Sequence[Event]
    cursor: str
    in_gap: bool
    """A gap is being filled, so a deletion may come before its post."""


class Keeper:
    def __init__(self, store: Store, stream: Stream) -> None:
        self._store, self._stream, self._id = store, stream, uuid4().hex
        self.state = self._saved = StreamState(id=stream.name)
        self._saved_at = 0.0

    def acquire(self) -> bool:
        """Take the stream, at its stored cursor, unless another service has it."""
        stream = self._stream
        state = self._store.get(StreamState, [stream.name]).get(stream.name) or StreamState(id=stream.name)
        if state.owner != self._id and state.until > time.time():
            return False
        source = digest(
            stream.network, *((stream.url, stream.timeline) if stream.network == "mastodon" else ())
        )
        if state.source != source:
            state = StreamState(id=state.id, version=state.version, source=source, posts=state.posts)
        self.state = replace(state, owner=self._id, link=replace(state.link, connected=False, error=""))
        return self._save(LEASE)

    def write(self, arrivals: Sequence[Arrival], link: Link, timezone: str) -> bool:
        """False if another service has taken over."""
        state = self.state
        if arrivals:
            state.posts += self._store_events(arrivals, timezone)
            state.cursor = latest([state.cursor, *(arrival.cursor for arrival in arrivals)])
        state.link = link
        wait = RENEW_EVERY if state == self._saved else SAVE_EVERY
        urgent = (link.connected, link.error) != (self._saved.link.connected, self._saved.link.error)
        return self._save(LEASE) if urgent or time.monotonic() >= self._saved_at + wait else True

    def release(self) -> None:
        self.state.link = replace(self.state.link, connected=False)
        self._save(0)

    def _save(self, lease: float) -> bool:
        self.state.until = lease and time.time() + lease
        won = self._store.swap([self.state])
        self._saved, self._saved_at = replace(self.state), time.monotonic()
        return bool(won)

    def _store_events(self, arrivals: Sequence[Arrival], timezone: str) -> int:
        """Most deletions on a busy stream are of posts that were never kept, and leave no trace."""
        kept, departed = [], []
        barred, if_known = list[SocialPost](), list[SocialPost]()
        for arrival in arrivals:
            for event in arrival.events:
                if isinstance(event, Departure):
                    departed.append(event.account)
                elif event.deleted:
                    (barred if arrival.in_gap else if_known).append(event)
                elif self._matches(event, timezone):
                    kept.append(event)
                elif event.edited:
                    if_known.append(event)
        stored = index_posts(self._store, kept)
        known = self._store.get(SocialPost, [post.id for post in if_known])
        index_posts(self._store, barred + [post for post in if_known if post.id in known])
        for account in departed:
            forget_account(self._store, account)
        return stored

    def _matches(self, post: SocialPost, timezone: str) -> bool:
        if not self._stream.match:
            return True
        written = datetime.fromisoformat(post.time).timestamp()
        query = parse_rule(self._stream.match, timezone)
        return query.matches(post.content, site=post.network, author=post.user, time=written)
