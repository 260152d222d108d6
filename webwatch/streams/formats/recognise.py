"""Tells from its keys whose JSON a record is, and opens pages and envelopes."""

import json
from collections.abc import Iterator
from datetime import UTC, tzinfo
from typing import Any

from msgspec import ValidationError

from webwatch.streams.events import Event, UnreadableError, deleted
from webwatch.streams.formats import bluesky, mastodon, plain, twitter
from webwatch.streams.formats.twitter import NO_INCLUDES, Includes

Reading = Event | UnreadableError

_PAGES = ("statuses", "results", "posts", "feed", "records", "tweets", "items")
_TWEET_KEYS = frozenset({"id_str", "author_id", "edit_history_tweet_ids", "created_at"})


class Reader:
    def __init__(self, zone: tzinfo = UTC, server: str = "") -> None:
        self._zone, self._server = zone, server

    def read(self, value: Any, includes: Includes = NO_INCLUDES) -> Iterator[Reading]:
        """Never raises: a post that cannot be read is an error among the others. A like gives nothing."""
        try:
            if not isinstance(value, dict):
                raise UnreadableError("it is not a JSON object")
            yield from self._read(value, includes)
        except UnreadableError as error:
            yield error
        except (ValidationError, UnicodeError) as error:
            yield UnreadableError(f"it is not as its network writes it ({error})")
        except RecursionError:
            yield UnreadableError("it is nested too deeply")

    def _read(self, record: dict[str, Any], includes: Includes) -> Iterator[Reading]:
        match record:
            case {"id": _, "time": _}:
                yield plain.read(record, self._zone)
            case {"did": _, "time_us": _}:
                yield from bluesky.read_event(record)
            case {"uri": str(uri)} | {"post": {"uri": str(uri)}} if uri.startswith("at://"):
                yield from bluesky.read_view(record.get("post", record))
            case {"account": dict(), "content": _}:
                yield from mastodon.read(record, self._server)
            case {"event": str(event)}:
                yield from self._mastodon_event(event, record.get("payload"))
            case {"id": str(id), "action": str(action)}:  # The result of a compliance job of X.
                if action == "delete":
                    yield deleted(f"{twitter.NETWORK}:{id}")
            case _ if (includes is not NO_INCLUDES and "id" in record) or not _TWEET_KEYS.isdisjoint(record):
                yield from twitter.read(record, includes)
            case _:
                yield from self._wrapped(record)

    def _wrapped(self, record: dict[str, Any]) -> Iterator[Reading]:
        match record:
            case {"data": list() | dict() as data}:
                extras = record.get("includes")
                includes = Includes(extras if isinstance(extras, dict) else {})
                yield from self._each(data, includes) if isinstance(data, list) else self.read(data, includes)
            case {"tweet": dict(tweet)}:
                yield from self.read(tweet)
            case {"errors": [{"detail": cause} | {"message": cause} | {"title": cause}, *_]}:
                raise UnreadableError(f"it is an error from the network: {str(cause)[:200]}")
            case {"meta": {"result_count": 0}}:
                return
            case _ if pages := [page for key in _PAGES if isinstance(page := record.get(key), list)]:
                yield from self._each(pages[0], NO_INCLUDES)
            case _ if kinds := [kind for kind in twitter.REMOVALS if isinstance(record.get(kind), dict)]:
                yield twitter.read_removal(kinds[0], record[kinds[0]])
            case _ if "id" in record or twitter.NOTICES.isdisjoint(record):
                yield plain.read(record, self._zone)

    def _each(self, page: list[Any], includes: Includes) -> Iterator[Reading]:
        for number, item in enumerate(page, 1):
            for reading in self.read(item, includes):
                failed = isinstance(reading, UnreadableError)
                yield UnreadableError(f"post {number} of the page: {reading}") if failed else reading

    def _mastodon_event(self, event: str, payload: Any) -> Iterator[Reading]:
        if event == "delete":
            yield mastodon.read_deletion(payload, self._server)
        elif event in ("update", "status.update"):
            try:
                status = json.loads(payload) if isinstance(payload, str) else payload
            except ValueError:
                raise UnreadableError("its status is not valid JSON") from None
            yield from mastodon.read(status, self._server)
