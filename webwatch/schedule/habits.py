"""Learning how often a site changes at each hour of the week, and how long to leave it alone.

Times here are local: seconds since 1970 on the site's own clock.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import expm1, sqrt
from operator import mul

from webwatch.model.schedule import BINS, Habits

Profile = Sequence[float]
"""For each bin, how busy it is against the week's mean."""

HOUR = 3600.0
WEEK = 168 * HOUR
HALF_LIFE = 4 * WEEK
PATIENCE = 60.0
"""Seconds. A check is due when the changes not yet seen are expected to have waited this long in all."""
FLAT: Profile = (1.0,) * BINS

_PRIOR_CHANGES, _PRIOR_HOURS = 0.5, 12.0
_SHRINKAGE = 3.0
"""How many changes a bin must expect before its own record weighs as much as the common profile."""
_SHARE_OF_WEEK = (5 / 168,) * 24 + (2 / 168,) * 24


def learn(habits: Habits, common: Profile, start: float, end: float, changed: bool) -> Habits:
    """Add what a check at `end` says of the time since the one at `start`."""
    fade = 0.5 ** ((end - start) / HALF_LIFE)
    changes = [count * fade for count in habits.changes]
    hours = [count * fade for count in habits.hours]
    spans = list(_spans(max(start, end - WEEK), end))
    for slot, length in spans:
        hours[slot] += length
    if changed and spans:
        # The check shows one change or more. Share out the number that this implies, as they were expected.
        rate = rates(habits, common)
        chance = -expm1(-sum(rate[slot] * length for slot, length in spans))
        for slot, length in spans:
            changes[slot] += rate[slot] * length / chance
    return Habits(tuple(changes), tuple(hours))


def rates(habits: Habits, common: Profile) -> list[float]:
    """Expected changes an hour in each bin: the site's own record, drawn toward the profile of all sites."""
    mean = (sum(habits.changes) + _PRIOR_CHANGES) / (sum(map(mul, habits.hours, common)) + _PRIOR_HOURS)
    return [
        mean * (changes + _SHRINKAGE * usual) / (mean * hours + _SHRINKAGE)
        for changes, hours, usual in zip(habits.changes, habits.hours, common, strict=True)
    ]


def common_profile(everyone: Iterable[Habits]) -> Profile:
    seen, expected = [1.0] * BINS, [1.0] * BINS
    for habits in everyone:
        mean = sum(habits.changes) / (sum(habits.hours) + _PRIOR_HOURS)
        for slot in range(BINS):
            seen[slot] += habits.changes[slot]
            expected[slot] += mean * habits.hours[slot]
    ratios = [count / due for count, due in zip(seen, expected, strict=True)]
    mean_ratio = sum(map(mul, ratios, _SHARE_OF_WEEK))
    return [ratio / mean_ratio for ratio in ratios]


def wait(habits: Habits, common: Profile, start: float, longest: float) -> float:
    """Seconds from a check at `start` to the next."""
    rate = rates(habits, common)
    unseen = elapsed = 0.0
    left = PATIENCE / HOUR
    for slot, length in _spans(start, start + longest):
        # After t more hours, the waiting has grown by unseen·t + rate·t²/2.
        enough = 2 * left / (unseen + sqrt(unseen**2 + 2 * rate[slot] * left))
        if enough <= length:
            return (elapsed + enough) * HOUR
        left -= unseen * length + rate[slot] * length**2 / 2
        unseen += rate[slot] * length
        elapsed += length
    return longest


def _spans(start: float, end: float) -> Iterator[tuple[int, float]]:
    """The bins between two times, each with its hours."""
    while start < end:
        number = int(start // HOUR)
        day, hour = divmod(number, 24)
        weekend = (day + 3) % 7 >= 5  # 1970 began on a Thursday.
        stop = min((number + 1) * HOUR, end)
        yield hour + 24 * weekend, (stop - start) / HOUR
        start = stop
