"""What a connection needs of a network."""

from collections.abc import AsyncGenerator, Iterable, Sequence
from typing import NamedTuple, Protocol

from webwatch.streams.formats.recognise import Reading


class Delivery(NamedTuple):
    """With no readings, it is a sign of life."""

    readings: Sequence[Reading] = ()
    cursor: str = ""
    """Where to resume once these are stored."""
    note: str = ""
    """Why posts may have been missed."""


Deliveries = AsyncGenerator[Delivery, None]


class Source(Protocol):
    """`cursor` is empty the first time."""

    def live(self, cursor: str) -> Deliveries:
        """One connection. The first delivery comes as soon as it is open."""

    def missed(self, cursor: str) -> Deliveries:
        """What came after the cursor and will not come live. Called once the connection is open."""


def latest(cursors: Iterable[str]) -> str:
    return max(cursors, key=lambda cursor: (len(cursor), cursor), default="")
