"""Keywords over time: how many pages, posts and social posts have each, counted in the search index."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import islice, pairwise
from typing import Literal
from zoneinfo import ZoneInfo

from msgspec import Struct

from webwatch.config.schema import Language
from webwatch.language.document import OPENING, Document
from webwatch.language.keywords import candidates, keywords
from webwatch.language.text import key
from webwatch.model.base import WebwatchError, timestamp
from webwatch.model.changes import Change
from webwatch.model.social import SocialPost
from webwatch.search.find import times
from webwatch.store.protocol import R, Store, Where
from webwatch.store.queries import EVERY_KIND

MAX_WORDS = 20
MAX_DAYS = 3660
QUICK = 30_000
"""The matches that can be counted, for all words together, while someone waits for a web page."""
SAMPLE, SLICES = 400, 8
"""The top words are those of this many changes and as many social posts, from slices of the whole time."""

Unit = Literal["day", "week", "month"]


class Trend(Struct):
    word: str
    counts: list[int | None]
    """One for each period. None for the early ones that counting did not reach."""
    total: int
    capped: bool
    """Counting stopped at its limit, so the true total is higher."""


class Trends(Struct):
    periods: list[str]
    """The date on which each starts."""
    lines: list[Trend]


def trends(
    store: Store,
    words: Sequence[str] = (),
    *,
    until: float,
    days: int = 30,
    by: Unit = "day",
    timezone: str = "Asia/Seoul",
    site: str | None = None,
    top: int = 10,
    most: int = QUICK,
    language: Language = Language(),  # noqa: B008
) -> Trends:
    """Count the words, or else the top keywords, in whole periods that cover the `days` up to `until`."""
    if max(len(words), top) > MAX_WORDS or not 0 < days <= MAX_DAYS:
        raise WebwatchError(f"Trends are limited to {MAX_WORDS} words and {MAX_DAYS:,} days.")
    zone = ZoneInfo(timezone)
    last = datetime.fromtimestamp(until, zone).date()
    periods = sorted({_period(last - timedelta(back), by) for back in range(days)})
    edges = [*(datetime(day.year, day.month, day.day, tzinfo=zone).timestamp() for day in periods), until + 1]
    share = most // (len(words) or top)
    if words:
        lines = [_counted(store, word, site, edges, share) for word in dict.fromkeys(words)]
    else:
        frequent = _frequent(store, site, edges[0], edges[-1], language)[: 3 * top]
        counted = (_counted(store, word, site, edges, share) for word in frequent)
        lines = sorted(islice((line for line in counted if line.total), top), key=lambda line: -line.total)
    return Trends([day.isoformat() for day in periods], lines)


def _period(day: date, by: Unit) -> date:
    return day - timedelta({"day": 0, "week": day.weekday(), "month": day.day - 1}[by])


def _counted(store: Store, word: str, site: str | None, edges: list[float], most: int) -> Trend:
    query = _phrase(word) + (f" site:{_phrase(site)}" if site else "")
    found = sorted(times(store, query, edges[0], edges[-1], most))
    capped = len(found) == most
    counts = [
        None if capped and start <= found[0] else bisect_left(found, stop) - bisect_left(found, start)
        for start, stop in pairwise(edges)
    ]
    return Trend(word, counts, len(found), capped)


def _phrase(text: str) -> str:
    return '"' + re.sub('["“”]', " ", text) + '"'


def _frequent(store: Store, site: str | None, start: float, stop: float, language: Language) -> list[str]:
    where: Where = {"site": site, "kind": list(EVERY_KIND)} if site else {}  # the index by site needs a kind
    changes = _sample(store, Change, where, "detected", start, stop)
    texts = list({change.page: change.keywords[:5] for change in changes}.values())
    for post in _sample(store, SocialPost, {}, "time", start, stop):
        if site in (None, post.network):
            texts.append(keywords(candidates(Document("", post.content, language, OPENING)), {}, 0)[:5])
    spelt = {key(word): word for text in texts for word in text}
    return [spelt[name] for name, _ in Counter(key(word) for text in texts for word in text).most_common()]


def _sample(store: Store, kind: type[R], where: Where, order: str, start: float, stop: float) -> Iterator[R]:
    """The newest of each slice. What a quiet slice leaves unused goes to the later ones."""
    room = SAMPLE
    edges = [timestamp(max(0, start + (stop - start) * n / SLICES)) for n in range(SLICES + 1)]
    for done, (first, last) in enumerate(pairwise(edges)):
        limit = room // (SLICES - done)
        for record in store.scan(kind, where, order=order, start=first, stop=last, reverse=True, limit=limit):
            room -= 1
            yield record
