"""X's filtered stream, with recent search for the gaps. A cursor is a time in seconds."""

import asyncio
import json
import time
from collections.abc import Sequence
from contextlib import aclosing

from msgspec import Struct, ValidationError, convert
from yarl import URL

from webwatch.streams.events import UnreadableError
from webwatch.streams.formats.recognise import Reader, Reading
from webwatch.streams.networks.client import Client
from webwatch.streams.networks.failures import StreamError
from webwatch.streams.networks.source import Deliveries, Delivery

ADDRESS = "https://api.x.com"
STREAM_LAG = 20
"""Seconds within which a post reaches the stream."""
SEARCH_LAG = 30
"""And within which it can be searched."""
LATEST_END = 12
"""A search must end at least ten seconds ago."""
SEARCH_DAYS = 7
FIELDS = {
    "tweet.fields": "created_at,author_id,note_tweet,referenced_tweets,edit_history_tweet_ids",
    "expansions": "author_id,referenced_tweets.id",
    "user.fields": "username",
}


class _Rule(Struct):
    id: str
    value: str
    tag: str | None = None


class Twitter:
    def __init__(self, client: Client, url: URL, name: str, rules: Sequence[str]) -> None:
        self._client, self._reader = client, Reader()
        self._api = url.origin() / "2/tweets/search"
        self._stream = (self._api / "stream").with_query(url.query).update_query(FIELDS)
        self._tag, self._wanted = f"webwatch:{name}", rules
        self._opened = 0

    async def live(self, cursor: str) -> Deliveries:
        try:
            await self._set_rules()
        except StreamError:
            if self._wanted:
                raise
        async with aclosing(self._client.lines(self._stream)) as lines:
            async for line in lines:
                now = int(time.time())
                self._opened = self._opened or now
                yield Delivery(self._readings(line) if line.strip() else (), str(now - STREAM_LAG))

    async def missed(self, cursor: str) -> Deliveries:
        """At once, and then again for the last moments of the gap, which were too new to be searched."""
        if not cursor:
            return
        oldest = self._opened - SEARCH_DAYS * 86400 + 3600
        if int(cursor) < oldest:
            yield Delivery(note=f"the gap was longer than the {SEARCH_DAYS} days that X searches")
        start, rules = max(int(cursor), oldest), await self._rules()
        for wait in (0, SEARCH_LAG):
            await asyncio.sleep(self._opened + wait - time.time())
            end = min(self._opened + 1, int(time.time()) - LATEST_END)
            for rule in rules if start < end else ():
                async for delivery in self._search(rule.value, start, end):
                    yield delivery
            start = max(start, self._opened - SEARCH_LAG)
            yield Delivery(cursor=str(start))

    async def _search(self, query: str, start: int, end: int) -> Deliveries:
        span = {"start_time": _time(start), "end_time": _time(end)}
        url = (self._api / "recent").with_query(FIELDS | span).update_query(query=query, max_results=100)
        while True:
            try:
                page = await self._client.page(url)
            except StreamError as error:
                if not error.is_final:
                    raise
                yield Delivery(note=f"a gap could not be filled for the rule {query}: {error}")
                return
            yield Delivery(list(self._reader.read(page)))
            match page:
                case {"meta": {"next_token": str(token)}} if token != url.query.get("next_token"):
                    url = url.update_query(next_token=token)
                case _:
                    return

    def _readings(self, line: bytes) -> Sequence[Reading]:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            return [UnreadableError("it is not valid JSON")]
        match message:
            case {"errors": [{"title": title}, *_]} | {"title": title} if "data" not in message:
                raise StreamError(f"X ended the connection: {title}")
        return list(self._reader.read(message))

    async def _rules(self) -> list[_Rule]:
        answer = await self._client.json(self._api / "stream/rules")
        try:
            return convert(answer.get("data", []), list[_Rule])
        except (AttributeError, ValidationError):
            raise StreamError("its list of rules is not X's; check the url", "refused") from None

    async def _set_rules(self) -> None:
        """Rules that others made for the same app are left alone."""
        rules = await self._rules()
        if stale := [rule.id for rule in rules if rule.tag == self._tag and rule.value not in self._wanted]:
            await self._change_rules({"delete": {"ids": stale}})
        if absent := sorted(set(self._wanted) - {rule.value for rule in rules}):
            await self._change_rules({"add": [{"value": value, "tag": self._tag} for value in absent]})

    async def _change_rules(self, change: object) -> None:
        match await self._client.json(self._api / "stream/rules", change):
            case {"errors": [dict(error), *_]}:
                cause = error.get("details") or error.get("detail") or error.get("title")
                raise StreamError(f"X refused the rule {error.get('value', '')}: {cause}", "refused")


def _time(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
