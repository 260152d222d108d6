"""Changes as CSV that Excel opens rightly in any language, with no cell that it would run as a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from webwatch.model.changes import Change

COLUMNS = (
    *("detected", "site", "kind", "title", "url", "published", "category", "subjects", "keywords"),
    *("summary", "added", "removed", "attachments", "text", "id"),
)
MAX_CELL = 32_000
"""Excel holds 32,767 UTF-16 units in a cell, and spills the rest over the following rows."""

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def changes_csv(changes: Iterable[Change], timezone: str) -> Iterator[bytes]:
    """The file, a row at a time. `detected` is given in the zone, as Excel's dates have none."""
    zone = ZoneInfo(timezone)
    yield codecs.BOM_UTF8 + _line(COLUMNS)
    for change in changes:
        cells = change.exported() | {
            "detected": f"{datetime.fromisoformat(change.detected).astimezone(zone):%Y-%m-%d %H:%M:%S}",
            "published": (change.published or "")[:19].replace("T", " "),
            "subjects": ", ".join(change.subjects),
            "keywords": ", ".join(change.keywords),
            "attachments": [f"{file.name} {file.url}" for file in change.attachments],
        }
        yield _line(_cell(cells[column]) for column in COLUMNS)


def _cell(value: str | Sequence[str]) -> str:
    text = _CONTROL.sub(" ", value if isinstance(value, str) else "\n".join(value))
    units = text.encode("utf-16-le", "replace")
    if len(units) > 2 * MAX_CELL:
        text = units[: 2 * MAX_CELL].decode("utf-16-le", "ignore") + "…"
    return f"'{text}" if _FORMULA.match(text) else text


def _line(cells: Iterable[str]) -> bytes:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue().encode(errors="replace")
