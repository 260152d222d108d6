"""Stays connected to one stream, fills its gaps, and queues what arrives. It touches no store."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing

from msgspec.structs import replace
from yarl import URL

from webwatch.config.schema import Stream
from webwatch.config.secrets import expand
from webwatch.model.base import WebwatchError
from webwatch.model.streams import Link
from webwatch.search.query import QueryError, parse_rule
from webwatch.streams.events import Event, UnreadableError
from webwatch.streams.keeper import Arrival
from webwatch.streams.networks import bluesky, mastodon, twitter
from webwatch.streams.networks.client import Client
from webwatch.streams.networks.failures import Backoff, StreamError
from webwatch.streams.networks.source import Delivery, Source, latest
from webwatch.wording import plain

MAX_QUEUED = 500
STEADY = 30.0
"""A connection that has lasted this many seconds starts the back-off afresh."""
MAX_TOLD = 400

_OPEN_GAP, _LOST_GAP = "a gap is not filled yet", "a gap could not be filled"

logger = logging.getLogger(__name__)


class Connection:
    def __init__(self, stream: Stream, cursor: str, link: Link, conceal: Callable[[str], str]) -> None:
        self._stream, self._conceal = stream, conceal
        self._cursor = cursor
        """Everything up to here has been queued."""
        self._held: str | None = None
        """While a gap is open, where the live posts have come to. Resuming there would skip the gap."""
        self._token = ""
        self.queue = asyncio.Queue[Arrival](MAX_QUEUED)
        self.link = Link(heard=link.heard, note=link.note, noted=link.noted)

    async def run(self) -> None:
        """Until it is cancelled, even if an error in closing hides that."""
        backoff, task = Backoff(), asyncio.current_task()
        while task and not task.cancelling():
            began = time.time()
            try:
                await self._connect()
                error = StreamError("the server closed the connection")
            except Exception as caught:
                error = _as_stream_error(caught)
            if self.link.heard > began + STEADY:
                backoff = Backoff()
            self._fail(error)
            await asyncio.sleep(backoff.after(error))

    async def _connect(self) -> None:
        if self._stream.match:
            parse_rule(self._stream.match)
        self._token = expand(self._stream.token).strip()
        async with aclosing(Client(self._token)) as client:
            source = _source(self._stream, client)
            async with aclosing(source.live(self._cursor)) as live:
                filling = None
                try:
                    while (delivery := await self._within_idle(anext(live, None))) is not None:
                        if not filling:
                            self._open()
                            filling = asyncio.create_task(self._fill(source))
                        self.link.heard = time.time()
                        await self._take(delivery, live=True)
                finally:
                    if filling:
                        filling.cancel()

    async def _within_idle(self, coming: Awaitable[Delivery | None]) -> Delivery | None:
        try:
            async with asyncio.timeout(self._stream.idle):
                return await coming
        except TimeoutError:
            raise StreamError(f"the server was silent for {self._stream.idle:g} s") from None

    async def _fill(self, source: Source) -> None:
        backoff = Backoff()
        while True:
            try:
                async with aclosing(source.missed(self._cursor)) as missed:
                    async for delivery in missed:
                        await self._take(delivery, live=False)
                if self.link.note.startswith(_OPEN_GAP):
                    self.link.note = ""
                break
            except Exception as caught:
                error = _as_stream_error(caught)
                self._note(f"{_LOST_GAP if error.is_final else _OPEN_GAP}: {error}")
                if error.is_final:
                    break
                await asyncio.sleep(backoff.after(error))
        held, self._held = self._held or "", None
        await self._take(Delivery(cursor=held), live=False)

    async def _take(self, delivery: Delivery, *, live: bool) -> None:
        events: list[Event] = []
        for reading in delivery.readings:
            if isinstance(reading, UnreadableError):
                self._note(f"a message was passed over: {reading}")
            else:
                events.append(reading)
        if delivery.note:
            self._note(delivery.note)
        in_gap = self._held is not None
        cursor = "" if live and in_gap else delivery.cursor
        if events or cursor:
            await self.queue.put(Arrival(events, cursor, in_gap))
            self._cursor = latest([self._cursor, cursor])
        if live and self._held is not None:
            self._held = latest([self._held, delivery.cursor])

    def _open(self) -> None:
        logger.info("[streams.%s] Connected.", self._stream.name)
        self._held = ""
        self.link = replace(self.link, connected=True, error="", failing_since=0)

    def _fail(self, error: StreamError) -> None:
        message, since = self._told(str(error), self.link.error), self.link.failing_since or time.time()
        self.link = replace(self.link, connected=False, error=message, failing_since=since)

    def _note(self, note: str) -> None:
        self.link.note, self.link.noted = self._told(note, self.link.note), time.time()

    def _told(self, message: str, last: str) -> str:
        """The message without secrets or control codes, logged unless it is a repeat."""
        message = self._conceal(message)
        message = message.replace(self._token, "…") if self._token else message
        message = plain(message[:MAX_TOLD])
        if message != last:
            logger.warning("[streams.%s] %s", self._stream.name, message)
        return message


def _source(stream: Stream, client: Client) -> Source:
    url = expand(stream.url)
    match stream.network:
        case "mastodon" if not url:
            raise StreamError('name the server, as in url = "https://mastodon.example"', "refused")
        case "x" if not stream.token:
            raise StreamError('give the bearer token, as in token = "${X_TOKEN}"', "refused")
        case "mastodon":
            return mastodon.Mastodon(client, URL(url), stream.timeline)
        case "bluesky":
            return bluesky.Bluesky(client, URL(url or bluesky.ADDRESS))
        case "x":
            return twitter.Twitter(client, URL(url or twitter.ADDRESS), stream.name, stream.rules)


def _as_stream_error(error: Exception) -> StreamError:
    if isinstance(error, StreamError):
        return error
    if isinstance(error, QueryError):
        return StreamError(f"match: {error.reason} (at character {error.position + 1})", "refused")
    return StreamError(str(error) if isinstance(error, WebwatchError) else repr(error), "refused")
