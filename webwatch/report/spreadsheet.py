"""Changes as CSV that Excel opens rightly in any language, with no cell that it would run as a formula."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from webwatch.model.changes import Change
from webwatch.store.records import batches

COLUMNS = (
    *("detected", "site", "kind", "title", "url", "published", "category", "subjects", "keywords"),
    *("summary", "added", "removed", "attachments", "text", "id"),
)
ROWS_AT_ONCE = 200
MAX_CELL = 32_000
"""Excel holds 32,767 UTF-16 units in a cell, and spills the rest over the following rows."""

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def changes_csv(
    changes: Iterable[Change], timezone: str, mask: Callable[[str], str] = str
) -> Iterator[bytes]:
    """The file, some rows at a time. `detected` is given in the zone, as Excel's dates have none."""
    zone = ZoneInfo(timezone)
    yield codecs.BOM_UTF8 + _lines([COLUMNS])
    for batch in batches(changes, ROWS_AT_ONCE):
        yield _lines(map(_cell, _row(change, zone, mask)) for change in batch)


def _row(change: Change, zone: ZoneInfo, mask: Callable[[str], str]) -> list[str]:
    """In the order of `COLUMNS`."""
    texts = (
        *(change.title, change.url, (change.published or "")[:19].replace("T", " "), change.category),
        *map(", ".join, (change.subjects, change.keywords)),
        *map("\n".join, (change.summary, change.added, change.removed)),
        "\n".join(f"{file.name} {file.url}" for file in change.attachments),
        change.text,
    )
    detected = datetime.fromisoformat(change.detected).astimezone(zone)
    return [f"{detected:%Y-%m-%d %H:%M:%S}", change.site, change.kind, *map(mask, texts), change.id]


def _cell(text: str) -> str:
    text = _CONTROL.sub(" ", text)
    if 2 * len(text) > MAX_CELL and len(units := text.encode("utf-16-le", "replace")) > 2 * MAX_CELL:
        text = units[: 2 * MAX_CELL].decode("utf-16-le", "ignore") + "…"
    return f"'{text}" if _FORMULA.match(text) else text


def _lines(rows: Iterable[Iterable[str]]) -> bytes:
    lines = io.StringIO()
    csv.writer(lines, quoting=csv.QUOTE_ALL).writerows(rows)
    return lines.getvalue().encode(errors="replace")
