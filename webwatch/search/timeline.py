"""How many results a query has on each day, at a cost that does not grow with the store."""

import time
from collections import Counter
from datetime import date, datetime
from random import Random
from zoneinfo import ZoneInfo

from msgspec import Struct

from webwatch.search.conditions import Condition
from webwatch.search.find import Place, documents
from webwatch.search.query import TIMEZONE, parse
from webwatch.search.terms import key_range, seconds_of
from webwatch.store.protocol import Store
from webwatch.store.records import batches

MAX_COUNTED = 5000
MAX_CHECKED = 100
CHECKED_AT_ONCE = 25
CHECK_SECONDS = 0.05


class Timeline(Struct, frozen=True):
    days: dict[date, int]
    """Oldest first. Days with no result are left out."""
    exact: bool
    """If not, the counts are estimated from a sample of the candidates."""
    complete: bool
    """If not, only the newest `MAX_COUNTED` candidates were counted: the first day may have more."""


def timeline(store: Store, query: str, *, timezone: str = TIMEZONE) -> Timeline:
    condition, zone = parse(query, timezone).condition, ZoneInfo(timezone)
    found = store.find(condition.terms(), *key_range(*condition.period()), MAX_COUNTED)
    held, checked = _check(store, condition, found)
    exact = checked == len(found)
    counted, share = (held, 1.0) if exact else (found, len(held) / checked)
    counts = Counter(datetime.fromtimestamp(seconds_of(key), zone).date() for key, _ in sorted(counted))
    days, total = {}, 0
    for day, count in counts.items():  # rounding the running total keeps sparse days from all becoming 0
        days[day] = round((total + count) * share) - round(total * share)
        total += count
    return Timeline({day: count for day, count in days.items() if count}, exact, len(found) < MAX_COUNTED)


def _check(store: Store, condition: Condition, found: list[Place]) -> tuple[list[Place], int]:
    """Those of a random sample that match, and the size of the sample. Long documents make it smaller."""
    sample = Random(0).sample(found, min(len(found), MAX_CHECKED))
    held, checked, deadline = list[Place](), 0, time.thread_time() + CHECK_SECONDS
    for places in batches(sample, CHECKED_AT_ONCE):
        held += [place for place, _, document in documents(store, places) if condition.holds(document)]
        checked += len(places)
        if time.thread_time() > deadline:
            break
    return held, checked
