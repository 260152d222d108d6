"""The outbox."""

from typing import Literal

from webwatch.model.base import Record


class Notice(Record, kw_only=True):
    """One event for one channel. It is kept after it is sent, so that it is never queued again."""

    table = "outbox"
    indexes = (("state", "due"),)

    event: str
    """The id of a `Change`, or of a site's failure or recovery."""
    kind: Literal["change", "broken", "recovered"] = "change"
    site: str
    detail: str = ""
    """Why the site is broken."""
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
    refused: float = 0
    """When a message that carried it last failed."""
    error: str = ""


class Outage(Record, kw_only=True):
    """A failure that has been announced, and whose end is still to be. The id is the site's name."""

    table = "outages"

    since: float
