"""How many results a query has on each day, at a cost that does not grow with the store."""

from collections import Counter
from datetime import date, datetime
from zoneinfo import ZoneInfo

from msgspec import Struct

from webwatch.search.find import documents
from webwatch.search.query import TIMEZONE, parse
from webwatch.search.terms import key_range, seconds_of
from webwatch.store.protocol import Store

MAX_COUNTED = 5000
MAX_CHECKED = 100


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
    exact = len(found) <= MAX_CHECKED
    sample = found if exact else [found[n * len(found) // MAX_CHECKED] for n in range(MAX_CHECKED)]
    held = [place for place, _, document in documents(store, sample) if condition.holds(document)]
    counted, share = (held, 1.0) if exact else (found, len(held) / MAX_CHECKED)
    counts = Counter(datetime.fromtimestamp(seconds_of(key), zone).date() for key, _ in reversed(counted))
    days, total = {}, 0
    for day, count in counts.items():  # rounding the running total keeps sparse days from all becoming 0
        days[day] = round((total + count) * share) - round(total * share)
        total += count
    return Timeline({day: count for day, count in days.items() if count}, exact, len(found) < MAX_COUNTED)
