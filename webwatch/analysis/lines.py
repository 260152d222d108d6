"""The files that `analyse` and `learn` read: JSON objects, one a line or in an array."""

import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from webwatch.model.base import WebwatchError

MAX_BYTES = 200_000_000
MAX_UNREADABLE = 100
"""With more lines that are not JSON, the file is of some other kind."""
_BETWEEN = re.compile(r"[\s,\[\]\ufeff\x1a]*")
_DECODER = json.JSONDecoder(strict=False)


class LineError(WebwatchError):
    """One line cannot be used."""


class Line(NamedTuple):
    number: int
    fields: dict[str, Any] | None
    """By key in lower case. None when the line is no JSON object."""

    def texts(self) -> tuple[str, str]:
        """Its title and text."""
        if self.fields is None:
            raise LineError('it is not a JSON object; write one a line, such as {"text": "..."}')
        if "text" not in self.fields and "title" not in self.fields:
            raise LineError('it has no "text"')
        title, text = self.fields.get("title") or "", self.fields.get("text") or ""
        if not isinstance(title, str) or not isinstance(text, str):
            raise LineError('"text" and "title" must be strings')
        return title, text

    def subjects(self) -> list[str]:
        """Its subjects, which are none for `null`."""
        fields = self.fields or {}
        given = fields.get("subject", fields.get("subjects", ""))
        named = [] if given is None else given if isinstance(given, list) else [given]
        if not all(isinstance(name, str | int) and str(name).strip() for name in named):
            raise LineError('it has no "subject"; give a name, a list of names, or null for none')
        return [str(name).strip() for name in named]


def read_lines(file: BinaryIO) -> Iterator[Line]:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise WebwatchError(f"{file.name} is over the limit of {MAX_BYTES // 10**6} MB; split it")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        number = data.count(b"\n", 0, error.start) + 1
        raise WebwatchError(f"{file.name}, line {number}: it is not UTF-8; save the file as UTF-8") from None
    return _lines(re.sub("\r\n?", "\n", text), file.name)


def _lines(text: str, name: str) -> Iterator[Line]:
    start = end = unreadable = 0
    number = 1
    while (following := _BETWEEN.match(text, end)) and following.end() < len(text):
        number += text.count("\n", start, following.end())
        start = following.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            value = None
        if isinstance(value, dict):
            yield Line(number, {key.strip().lower(): field for key, field in value.items()})
        elif (unreadable := unreadable + 1) > MAX_UNREADABLE:
            raise WebwatchError(f"{name}, line {number}: over {MAX_UNREADABLE} lines are not JSON objects")
        else:
            end = text.find("\n", start) + 1 or len(text)
            yield Line(number, None)
