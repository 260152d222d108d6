"""What the reader of each format yields."""

from typing import Any, NamedTuple

from webwatch.model.base import WebwatchError


class ListError(WebwatchError):
    """The file as a whole cannot be read as a list of sites."""


class Entry(NamedTuple):
    """A site's keys, not yet checked, and where in the file they stand."""

    place: str
    table: dict[str, Any]


class Note(NamedTuple):
    """Something in the file that was not carried over."""

    place: str
    text: str
