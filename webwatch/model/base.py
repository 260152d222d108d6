"""What all records and errors share."""

from datetime import UTC, datetime
from typing import ClassVar

from msgspec import Struct
from xxhash import xxh3_128_hexdigest


class WebwatchError(Exception):
    """A failure whose message is fit to show: it names the place, the cause and, if known, the remedy."""


class Record(Struct, kw_only=True, omit_defaults=True):
    """A stored value. Ids are deterministic, and the only unique index."""

    table: ClassVar[str]
    indexes: ClassVar[tuple[tuple[str, ...], ...]] = ()
    """The most selective first: a scan uses the first whose fields it all filters or orders by."""

    id: str
    version: int = 0
    """How many times `Store.swap` has written it."""


class Body(Record, kw_only=True):
    """Compressed bytes under their digest: a version of a page, or the text of an attachment."""

    table = "bodies"
    indexes = (("stored",),)

    data: bytes
    url: str = ""
    type: str = ""
    encoding: str = ""
    stored: float = 0
    """When `bodies.keep` last wrote it."""


class Count(Record, kw_only=True):
    """A number that `Store.increment` adds to."""

    table = "counts"

    value: int = 0


def digest(*parts: str | bytes) -> str:
    """A 128-bit name for the parts, in hexadecimal."""
    return xxh3_128_hexdigest(
        b"\0".join(part.encode(errors="replace") if isinstance(part, str) else part for part in parts)
    )


def timestamp(seconds: float) -> str:
    """ISO 8601 in UTC, of fixed width, so that text order is time order."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
