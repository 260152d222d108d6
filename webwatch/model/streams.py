"""Where each live stream has come to, and who follows it."""

from msgspec import Struct, field

from webwatch.model.base import Record


class Link(Struct, omit_defaults=True):
    """How a stream's connection is doing."""

    connected: bool = False
    heard: float = 0
    """When the server last sent anything."""
    error: str = ""
    """Why it is not connected."""
    failing_since: float = 0
    note: str = ""
    """The last sign that posts may have been missed."""
    noted: float = 0


class StreamState(Record, kw_only=True):
    """The id is the stream's name."""

    table = "streams"

    source: str = ""
    """A digest of the settings that `cursor` belongs to."""
    cursor: str = ""
    """Everything up to here is stored. Of two cursors, the longer is later, then the greater."""
    owner: str = ""
    """The service that follows it. Another may take over after `until`."""
    until: float = 0
    posts: int = 0
    """How many it has stored, edits included."""
    link: Link = field(default_factory=Link)
