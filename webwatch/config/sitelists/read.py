"""From a file's bytes to tables for `config.edit.add_sites`, naming whatever is left behind."""

import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from charset_normalizer import from_bytes

from webwatch.config import naming
from webwatch.config.sitelists import lines, opml, sheet, urlwatch
from webwatch.config.sitelists.entry import Entry, ListError, Note
from webwatch.config.validate import has_placeholder, validate

__all__ = ["MAX_BYTES", "ListError", "SiteList", "read_sites"]

MAX_BYTES = 20_000_000
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class SiteList(NamedTuple):
    tables: list[dict[str, Any]]
    """Valid, and free of `${NAME}`. Their names may clash: add them with `rename=True`."""
    notes: list[str]


def read_sites(data: bytes) -> SiteList:
    """The format is told from the content. Raises `ListError`, whose message does not name the file."""
    found = SiteList([], [])
    for item in _items(_text(data)):
        for part in _checked(item) if isinstance(item, Entry) else [item]:
            if isinstance(part, Entry):
                found.tables.append(part.table)
            else:
                found.notes.append(f"{part.place}: {part.text}")
    if not found.tables:
        hint = found.notes[:5] or ["give one address a line, or a CSV, OPML or urlwatch jobs file"]
        raise ListError("no site was found; " + "; ".join(hint))
    return found


def _text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise ListError(f"larger than the limit of {MAX_BYTES:,} bytes; split it")
    if data.startswith(_WORKBOOK):
        raise ListError("this is a workbook or an archive; save the sheet as CSV")
    readings = from_bytes(data, cp_isolation=["utf_8", "cp949", "utf_16"], threshold=math.inf)
    if (text := min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)) is None:
        raise ListError("not text in UTF-8, UTF-16 or CP949; save it as UTF-8")
    return re.sub(r"\r+\n?", "\n", unicodedata.normalize("NFC", str(text).replace("\ufeff", "")))


def _items(text: str) -> Iterator[Entry | Note]:
    if re.search(r"<opml\b", text[:4000], re.IGNORECASE):
        return opml.entries(text)
    if re.search(r"^[ -]{0,4}(url|navigate|command): ", text, re.MULTILINE):
        return urlwatch.entries(text)
    return sheet.entries(text) or lines.entries(text)


def _checked(entry: Entry) -> Iterator[Entry | Note]:
    """The entry without its faulty keys, or nothing but a note if its address is at fault."""
    table = {key: value for key, value in entry.table.items() if key != "name"}
    table["url"] = naming.address(table["url"])
    faults = {problem.key: problem.message for problem in validate({"sites": {"x": table}}, None)[1]}
    for key, value in table.items():
        if key not in faults and has_placeholder(value):
            faults[key] = "an imported file may not use ${NAME}; write it in webwatch.toml yourself"
    if "url" in faults:
        yield Note(entry.place, f"skipped, because of its url: {faults['url']}")
        return
    for key, message in faults.items():
        del table[key]
        yield Note(entry.place, f"{key} was left out: {message}")
    if name := naming.from_title(entry.table.get("name", "")):
        table["name"] = name
    yield Entry(entry.place, table)
