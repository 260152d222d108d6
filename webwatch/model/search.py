"""The search index, as the store sees it. It is derived from changes and social posts."""

from msgspec import Struct

from webwatch.model.base import Record

HASH_BITS = 30
"""A key is a time in seconds above this many bits of a hash of the id."""


class Entry(Struct, array_like=True):
    """One searchable document: a page, a post with its attachments, or a social post."""

    id: str
    key: int
    revision: str
    """Grows, in text order, with each version of the document."""
    source: str = ""
    """The id of the `Change` or `SocialPost` that holds the text."""
    marks: bytes = b""
    """Where the analyser cut the text, so that a search need not load it."""
    terms: str = ""
    """Separated by spaces; their ASCII is lower-case letters, digits and `+#:`. A deletion has none."""


class AllOf(Struct, frozen=True):
    parts: tuple["Terms", ...]


class AnyOf(Struct, frozen=True):
    parts: tuple["Terms", ...]


Terms = str | AllOf | AnyOf


class Reindexing(Record, kw_only=True):
    """How far an unfinished rebuild has come. The id is the table that it reads."""

    table = "reindexing"

    last: str = ""
    """The id of the last record that was indexed."""
    detected: str = ""
    """Its time, if it is a change."""
    finished: bool = False
