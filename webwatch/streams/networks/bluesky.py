"""Bluesky's Jetstream: a WebSocket that replays from a time in microseconds."""

import json
import time
from contextlib import aclosing

from yarl import URL

from webwatch.streams.events import UnreadableError
from webwatch.streams.formats.bluesky import POSTS
from webwatch.streams.formats.recognise import Reader
from webwatch.streams.networks.client import MAX_MESSAGE, Client
from webwatch.streams.networks.source import Deliveries, Delivery

ADDRESS = "wss://jetstream2.us-east.bsky.network/subscribe"
SECOND = 10**6
REWIND = 5 * SECOND
"""Servers stamp an event at slightly different times, and a repeat changes nothing."""
REPLAY_HOURS = 36


class Bluesky:
    def __init__(self, client: Client, url: URL) -> None:
        whole = url.with_path("/subscribe", keep_query=True) if url.path == "/" else url
        # A message that we refused would be replayed for ever, so the server is asked to leave it out.
        self._url = whole.update_query(wantedCollections=POSTS, maxMessageSizeBytes=MAX_MESSAGE - 1)
        self._client, self._reader = client, Reader()

    async def live(self, cursor: str) -> Deliveries:
        url = self._url.update_query(cursor=max(int(cursor) - REWIND, 1)) if cursor else self._url
        async with aclosing(self._client.messages(url)) as messages:
            async for message in messages:
                yield self._delivery(message) if message else Delivery()

    async def missed(self, cursor: str) -> Deliveries:
        """The live connection replays it, as far back as the server can."""
        if cursor and int(cursor) / SECOND < time.time() - REPLAY_HOURS * 3600:
            yield Delivery(note=f"the gap was longer than the {REPLAY_HOURS} hours that Jetstream replays")

    def _delivery(self, message: str | bytes) -> Delivery:
        try:
            event = json.loads(message)
        except (ValueError, RecursionError):
            return Delivery([UnreadableError("it is not valid JSON")])
        stamp = event.get("time_us") if isinstance(event, dict) else None
        return Delivery(list(self._reader.read(event)), str(stamp) if type(stamp) is int else "")
