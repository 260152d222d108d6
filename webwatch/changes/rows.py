"""Which of a list's unknown rows are news."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from webwatch import urls
from webwatch.model.reading import Row

_PAGING = re.compile(
    r"[\w.%]*(page|pageid|offset|limit)(_?(no|num|number|index|idx|size|unit))?=\d*$|(p|pn|pg|paged|start)=\d{1,4}$",
    re.IGNORECASE,
)


def board_key(url: str) -> str:
    """One key for all the pages of a list."""
    address, _, query = urls.key(url).partition("?")
    kept = [field for field in query.split("&") if not (field.endswith("=") or _PAGING.match(field))]
    return re.sub(r"/page/\d+/?$", "/", address) + "?" + "&".join(kept)


def slid_in(rows: Sequence[Row], known: Collection[int], *, paged: bool) -> set[int]:
    """The unknown rows that plainly came from the next page: past the last known one, newest first."""
    ordinary = [n for n, row in enumerate(rows) if not row.pinned]
    anchors = [n for n in ordinary if n in known]
    if not anchors:
        return set()
    last = anchors[-1]
    past = [n for n in ordinary if n > last]
    for measure in (_date, _number):
        ranks = [measure(rows[n]) for n in ordinary]
        steps = [before > after for before, after in pairwise(ranks) if before and after and before != after]
        if steps:
            newest_first = sum(steps) > 2 * steps.count(False)
            return {n for n in past if newest_first and measure(rows[n]) <= measure(rows[last])}
    return set(past) if paged else set()


def _date(row: Row) -> tuple[int, ...]:
    return tuple(map(int, row.published[:10].split("-"))) if row.published else ()


def _number(row: Row) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,18}", row.token or (row.url if row.link else ""))))


def oldest_date(rows: Iterable[Row]) -> str:
    return min((row.published[:10] for row in rows if row.published and not row.pinned), default="")


def same_posts(now: dict[str, Row], before: dict[str, Row]) -> dict[str, str]:
    """After a change of addresses: the old id of each row whose title and date name one old row alone."""
    olds: dict[tuple[str, str], list[str]] = {}
    for id, row in before.items():
        olds.setdefault(_label(row), []).append(id)
    return {id: olds[_label(row)].pop(0) for id, row in now.items() if olds.get(_label(row))}


def _label(row: Row) -> tuple[str, str]:
    return "".join(row.title.split()), (row.published or "")[:10]


def advice(rows: Sequence[Row]) -> str:
    """If no row shows how to fetch its post, the one key that would."""
    if not rows or any(row.link for row in rows):
        return ""
    said = "scripts open its posts, so they are reported from their rows; to fetch them"
    if token := next((row.token for row in rows if row.token), ""):
        return (
            f'{said}, set post_url to the address of one, with {{0}} in place of its id (such as "{token}")'
        )
    return f"{said}, set render = true"
