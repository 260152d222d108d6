"""Mastodon: server-sent events, which cannot be resumed, and its REST timelines for the gaps."""

import json
from contextlib import aclosing, suppress
from typing import Any

from yarl import URL

from webwatch.streams.formats.recognise import Reader
from webwatch.streams.networks.client import Client, check_size
from webwatch.streams.networks.failures import StreamError
from webwatch.streams.networks.source import Deliveries, Delivery, latest

PAGE = 40
BEGINNING = "0"
_SCHEMES = {"ws": "http", "wss": "https"}


class Mastodon:
    def __init__(self, client: Client, url: URL, timeline: str) -> None:
        self._client = client
        self._server = url.origin().with_scheme(_SCHEMES.get(url.scheme, url.scheme))
        self._stream, self._timeline = _paths(timeline)
        self._reader = Reader(server=self._server.host_port_subcomponent or "")

    async def live(self, cursor: str) -> Deliveries:
        event, data = "", bytearray()
        url = (await self._streaming_server()).join(self._stream)
        async with aclosing(self._client.lines(url)) as lines:
            async for line in lines:
                name, _, value = line.partition(b":")
                if name == b"event":
                    event = value.strip().decode(errors="replace")
                elif name == b"data":
                    data += value + b"\n"
                    check_size(len(data))
                elif line:
                    yield Delivery()
                else:
                    yield self._delivery(event, data.strip().decode(errors="replace"))
                    event, data = "", bytearray()

    async def missed(self, cursor: str) -> Deliveries:
        """Oldest first. The first time, the newest page, so that there is a cursor before any post comes."""
        url = self._server.join(self._timeline).update_query(limit=PAGE)
        while True:
            page = await self._client.page(url.update_query(min_id=cursor) if cursor else url)
            if not isinstance(page, list):
                raise StreamError("its timeline is not a list of posts", "refused")
            reached = latest([BEGINNING, cursor, *map(_id, page)])
            yield Delivery([reading for status in page for reading in self._reader.read(status)], reached)
            if cursor in ("", reached):
                return
            cursor = reached

    def _delivery(self, event: str, data: str) -> Delivery:
        cursor = ""
        if event == "update":
            with suppress(ValueError, RecursionError):  # The reader says what is wrong with it.
                data = json.loads(data)
                cursor = _id(data)
        return Delivery(list(self._reader.read({"event": event, "payload": data})), cursor)

    async def _streaming_server(self) -> URL:
        """A server may stream from another host. The token never goes there unencrypted if it need not."""
        try:
            instance = await self._client.json(self._server / "api/v2/instance")
            named = URL(instance["configuration"]["urls"]["streaming"]).origin()
        except (LookupError, TypeError, ValueError):
            return self._server
        except StreamError as error:
            if error.is_final:
                return self._server
            raise
        secure = self._server.scheme == "https" or named.scheme in ("wss", "https")
        return named.with_scheme("https" if secure else "http")


def _paths(timeline: str) -> tuple[URL, URL]:
    """Of its stream, and of its pages."""
    stream, pages = URL("/api/v1/streaming"), URL("/api/v1/timelines")
    kind, _, name = timeline.replace("#", "hashtag:", 1).partition(":")
    match kind:
        case "local" | "remote":
            return stream / "public" / kind, (pages / "public").with_query({kind: "true"})
        case "home":
            return stream / "user", pages / "home"
        case "hashtag":
            return (stream / "hashtag").with_query(tag=name), pages / "tag" / name
        case "list":
            return (stream / "list").with_query(list=name), pages / "list" / name
    return stream / "public", pages / "public"


def _id(status: Any) -> str:
    id = str(status.get("id", "")) if isinstance(status, dict) else ""
    return id if id.isascii() and id.isalnum() else ""
