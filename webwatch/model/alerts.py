"""The outbox."""

from typing import Literal

from msgspec import Struct

from webwatch.model.base import Record

SERVICE = "/"
"""Stands for the site in an event about the service itself. No site can have this name."""


class Event(Struct, frozen=True, omit_defaults=True):
    """A change, or a site's failure or recovery."""

    id: str
    """Of a change, the `Change`'s own."""
    site: str
    kind: Literal["change", "broken", "recovered"] = "change"
    error: str = ""


class Notice(Record, kw_only=True):
    """One event for one channel. It is kept after it is sent, so that it is never queued again."""

    table = "outbox"
    indexes = (("state", "due"), ("state",))

    event: Event
    rule: str
    channel: str
    """A digest of the address as typed. Empty while the rule's query cannot be read."""
    state: Literal["waiting", "sent"]
    created: float
    due: float
    """When to send it: at once, at the digest's hour, after a back-off, or once a claim has lapsed."""
    sender: str = ""
    """The process that has claimed it, as `machine:pid`."""
    attempts: int = 0
    reached: tuple[str, ...] = ()
    """Digests of the channel's recipients that have it already, while another still fails."""
    error: str = ""


class Outage(Record, kw_only=True):
    """A failure that has been announced, and whose end is still to be. The id is the site's name."""

    table = "outages"

    since: float
