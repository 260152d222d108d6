"""A sheet saved as CSV, with one site a row. The column of addresses is found by its content."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile
from typing import Any, NamedTuple

from msgspec import ValidationError, convert

from webwatch.config import naming
from webwatch.config.errors import quoted
from webwatch.config.schema import Site
from webwatch.config.sitelists.entry import Entry, Note
from webwatch.config.validate import keys

_BEST_HEAD = re.compile(r"^url$|board|게시판|공고|공지|feed|rss")
_NAME_HEAD = re.compile(
    r"((site_?)?name|title|site|board|이름|명칭|제목|(기관|사이트|게시판|부처|학교)_?(명|이름)?)"
)
_NUMBER_HEAD = re.compile(r"no\.?|#|id|번호|연번|순번")
_KOREAN_KEYS = {"키워드": "keywords", "주기": "every", "깊이": "depth", "인코딩": "encoding"}
_TRUTHS = {"yes": "true", "y": "true", "예": "true", "no": "false", "n": "false", "아니오": "false"}


class _Row(NamedTuple):
    line: int
    cells: dict[int, str]
    """Those that are not empty, by column."""
    addresses: list[int]
    """The columns that hold one."""


def entries(text: str) -> Iterator[Entry | Note] | None:
    """None if no delimiter parts the text into columns."""
    sheets = [rows for delimiter in "\t,;|" if _is_sheet(rows := _split(text, delimiter))]
    fullest = max(sheets, key=lambda rows: sum(len(row.cells) for row in rows if row.addresses), default=None)
    return _entries(fullest) if fullest else None


def _split(text: str, delimiter: str) -> list[_Row]:
    if delimiter not in text:
        return []
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = []
    try:
        for row in reader:
            cells = {column: cell.strip() for column, cell in enumerate(row) if cell.strip()}
            addresses = [column for column, cell in cells.items() if naming.is_address(cell)]
            if cells and not re.match(r"#( |https?:)", cells.get(0, "")):
                rows.append(_Row(reader.line_num, cells, addresses))
    except csv.Error:
        return []
    return rows


def _is_sheet(rows: list[_Row]) -> bool:
    """Whether the delimiter parts columns, and is not just a character of some addresses: `?ids=1,2`."""
    data = [row for row in rows if row.addresses]
    if not data or (any(len(row.addresses) == len(row.cells) > 1 for row in data) and not _head(rows)):
        return False
    parted = [row for row in data if row.addresses[0] or not re.search(r"[=&/]|^\d*$", row.cells.get(1, ""))]
    return len(_head(rows)) > 1 or 2 * len(parted) > len(data)


def _head(rows: list[_Row]) -> dict[int, str]:
    """The row of column names: the first above the addresses that has a name we know."""
    first = next(place for place, row in enumerate(rows) if row.addresses)
    above = [
        row.cells for row in rows[:first] if rows[first].addresses[0] in row.cells and len(row.cells) > 1
    ]
    return next((cells for cells in above if any(_meaning(cell) for cell in cells.values())), {})


def _entries(rows: list[_Row]) -> Iterator[Entry | Note]:
    head = _head(rows)
    counts = Counter(column for row in rows for column in row.addresses)
    boards = {column for column, title in head.items() if _BEST_HEAD.search(title.lower())}
    where = max(
        counts,
        key=lambda column: (2 * counts[column] > max(counts.values()), column in boards, counts[column]),
    )
    meanings = {column: _meaning(title) for column, title in head.items()} or _unnamed_columns(rows)
    for column, meaning in meanings.items():
        if column != where and meaning in ("", "url"):
            yield Note(f"column {quoted(head[column]) if head else column + 1}", "not carried over")
    used = {
        column: key for column, key in meanings.items() if column != where and key not in ("", "url", "#")
    }
    for row in dropwhile(lambda row: row.cells != head and not row.addresses, rows):
        if where in row.addresses:
            yield Entry(f"line {row.line}", _table(row, where, used))
        elif row.cells != head:
            shown = quoted(", ".join(row.cells.values()))
            yield Note(f"line {row.line}", f"skipped: {shown} has no web address in column {where + 1}")


def _unnamed_columns(rows: list[_Row]) -> dict[int, str]:
    """Without column names, the first column of words is the name, and columns of numbers are passed over."""
    data = [row for row in rows if row.addresses]
    worded = sorted({column for row in data for column, cell in row.cells.items() if not cell.isdigit()})
    addresses = {column for row in data for column in row.addresses}
    name = next((column for column in worded if column not in addresses), None)
    return {column: "name" if column == name else "" for column in worded}


def _table(row: _Row, where: int, meanings: dict[int, str]) -> dict[str, Any]:
    given = [(meanings[column], cell) for column, cell in row.cells.items() if meanings.get(column)]
    name = " ".join(cell for key, cell in given if key == "name")
    return {"url": row.cells[where], "name": name} | {
        key: _value(key, cell) for key, cell in given if key != "name"
    }


def _meaning(title: str) -> str:
    """The key that a column's title stands for: `#` for the row's number, and nothing if unknown."""
    word = re.sub(r"[\s_-]+", "_", re.sub(r"\(.*|\*", "", title).strip().lower())
    if re.search(r"url|link|address|주소|링크|홈페이지|누리집", word) and word != "post_url":
        return "url"
    if _NUMBER_HEAD.fullmatch(word):
        return "#"
    if _NAME_HEAD.fullmatch(word):
        return "name"
    return _KOREAN_KEYS.get(word, word if word in keys(Site) and word != "from_web" else "")


def _value(key: str, cell: str) -> Any:
    """The cell as the key's type. One that is not stays text, for the check to name."""
    kind = keys(Site)[key]
    if kind == tuple[str, ...]:
        parts = re.split(r"[\n,;]" if key == "keywords" else r"\n", cell)
        return [part.strip() for part in parts if part.strip()]
    with suppress(ValidationError):
        return convert(_TRUTHS.get(cell.lower(), cell) if kind is bool else cell, kind, strict=False)
    return cell
