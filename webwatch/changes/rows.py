"""Which post each row of a list is, and which unknown rows are news."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from webwatch import urls
from webwatch.model.base import digest
from webwatch.model.reading import Row
from webwatch.pages.lazy import lazy
from webwatch.pages.results import day_of
from webwatch.pages.text import squeezed

_PAGING = re.compile(
    r"[\w.%]*(page|pageid|offset|limit)(_?(no|num|number|index|idx|size|unit))?=\d*$"
    r"|(p|pn|pg|paged|start)=\d{1,4}$",
    re.IGNORECASE,
)
Measure = Callable[[Row], tuple[int, ...]]


def board_key(url: str) -> str:
    """One key for all the pages of a list."""
    address, _, query = urls.key(url).partition("?")
    kept = [field for field in query.split("&") if not (field.endswith("=") or _PAGING.match(field))]
    return re.sub(r"/page/\d+/?$", "/", address) + "?" + "&".join(kept)


def recognise(rows: Sequence[Row], ids: list[str], known: Mapping[str, Row], listed: list[str]) -> list[str]:
    """Each row's post, where its address misleads: all addresses changed, or one now leads to another post.

    `ids` are what the addresses say, `known` has the last row of each stored post, and `listed` the ids that
    the page had before.
    """
    shown = list(zip(ids, rows, strict=True))
    same = {id for id, row in shown if id in known and _label(known[id]) == _label(row)}
    vacant: dict[tuple[str, str], list[str]] = {}
    for id in listed:
        if id in known and id not in same:
            vacant.setdefault(_label(known[id]), []).append(id)
    all_new = not any(id in known and not row.pinned for id, row in shown)
    moved = {}
    for id, row in shown:
        if id not in same and id not in moved and (id in known or all_new) and vacant.get(_label(row)):
            moved[id] = vacant[_label(row)].pop(0)
    taken = set(moved.values())
    steady = all(board_key(known[id].url) == board_key(row.url) for id, row in shown if id in same)

    def post(id: str, row: Row) -> str:
        if id in moved or id in same or id not in known:
            return moved.get(id, id)
        return digest(id, *_label(row)) if id in taken or _is_another(known[id], row, steady) else id

    return list(map(post, ids, rows))


def _is_another(before: Row, row: Row, steady: bool) -> bool:
    """Numbers start again each year on some boards, and a tender is announced again under its number."""
    if not (before.published and row.published) or day_of(before) == day_of(row):
        return False
    readdressed = steady and board_key(before.url) != board_key(row.url)
    return readdressed or SequenceMatcher(None, before.title, row.title).ratio() < 0.6


def _label(row: Row) -> tuple[str, str]:
    return squeezed(row.title), day_of(row)


class Rounds:
    """Tenders that are announced again under their number, with only the round in their link raised."""

    def __init__(self, before: Sequence[Row], after: Sequence[Row]) -> None:
        self._rows = before, after

    @lazy
    def _counts(self) -> list[Counter[tuple[int, int]]]:
        """For each version, how many links have a number in a place."""
        return [Counter(each for row in rows for each in enumerate(_number(row))) for rows in self._rows]

    def is_next(self, old: Row, new: Row) -> bool:
        """A position in the list is one row's alone, and a total rises in every link. A round is neither."""
        before, after = _number(old), _number(new)
        if len(before) != len(after):
            return False
        moved = [(place, was) for place, was in enumerate(before) if was != after[place]]
        if len(moved) != 1:
            return False
        place, was = moved[0]
        return after[place] == was + 1 and all(counts[place, was] > 1 for counts in self._counts)


def slid_in(rows: Sequence[Row], known: Collection[int], *, paged: bool) -> set[int]:
    """The unknown rows that plainly came from the next page: past the last known one, newest first."""
    ordinary = [n for n, row in enumerate(rows) if not row.pinned]
    anchors = [n for n in ordinary if n in known]
    if not anchors:
        return set()
    last = anchors[-1]
    past = [n for n in ordinary if n > last]
    trends = {measure: _trend([rows[n] for n in ordinary], measure) for measure in (_number, _date)}
    falling = [measure for measure, trend in trends.items() if trend < 0]
    if max(trends.values()) > 0 or not (falling or paged):
        return set()
    return {n for n in past if all(measure(rows[n]) <= measure(rows[last]) for measure in falling)}


def runs_oldest_first(rows: Sequence[Row]) -> bool:
    ordinary = [row for row in rows if not row.pinned]
    return len(ordinary) > 2 and _trend(ordinary, _number) > 0 and _trend(ordinary, _date) >= 0


def _trend(rows: list[Row], measure: Measure) -> int:
    """1 if most steps down the list rise by that measure, -1 if most fall, and otherwise 0."""
    rises = [a < b for a, b in pairwise(map(measure, rows)) if a and b and a != b]
    if not rises:
        return 0
    if rises.count(True) >= 0.75 * len(rises):
        return 1
    return -1 if rises.count(False) >= 0.75 * len(rises) else 0


def _date(row: Row) -> tuple[int, ...]:
    return tuple(map(int, day_of(row).split("-"))) if row.published else ()


def _number(row: Row) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,18}", row.token or (row.url if row.link else ""))))


def oldest_date(rows: Iterable[Row]) -> str:
    return min((day_of(row) for row in rows if row.published and not row.pinned), default="")


def advice(rows: Sequence[Row]) -> str:
    """If no row shows how to fetch its post, the one key that would."""
    if not rows or any(row.link for row in rows):
        return ""
    if token := next((row.token for row in rows if row.token), ""):
        remedy = f'set post_url to the address of one, with {{0}} in place of its id (such as "{token}")'
    else:
        remedy = "set render = true"
    return f"scripts open its posts, so they are reported from their rows; to fetch them, {remedy}"
