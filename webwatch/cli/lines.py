"""The files that `analyse` and `learn` read: JSON objects, one a line or in an array."""

from collections.abc import Iterator
from io import BufferedReader
from typing import Any, NamedTuple

from webwatch.model.base import WebwatchError
from webwatch.streams.files import items

MAX_UNREADABLE = 100
"""With more lines that are not JSON, the file is of some other kind."""


class LineError(WebwatchError):
    """One line cannot be used."""


class Line(NamedTuple):
    number: int
    fields: dict[str, Any]
    """By key in lower case."""
    fault: str = ""
    """Why it has none."""

    def texts(self) -> tuple[str, str]:
        """Its title and text."""
        if self.fault:
            raise LineError(self.fault)
        if "text" not in self.fields and "title" not in self.fields:
            raise LineError('it has no "text"')
        title, text = self.fields.get("title") or "", self.fields.get("text") or ""
        if not isinstance(title, str) or not isinstance(text, str):
            raise LineError('"text" and "title" must be strings')
        return title, text

    def subjects(self) -> list[str]:
        """Its subjects, which are none for `null`."""
        given = self.fields.get("subject", self.fields.get("subjects", ""))
        if given is None:
            return []
        named = given if isinstance(given, list) else [given]
        if not all(isinstance(name, str | int) and str(name).strip() for name in named):
            raise LineError('it has no "subject"; give a name, a list of names, or null for none')
        return [str(name).strip() for name in named]


def read_lines(file: BufferedReader) -> Iterator[Line]:
    unreadable = 0
    for number, value in filter(None, items(file)):
        if isinstance(value, dict):
            yield Line(number, {key.strip().lower(): field for key, field in value.items()})
            continue
        unreadable += 1
        if unreadable > MAX_UNREADABLE:
            cause = f"over {MAX_UNREADABLE} lines cannot be read"
            raise WebwatchError(f"{file.name}: {cause}. Line {number}: {value}")
        yield Line(number, {}, str(value))
