"""What has been read in bulk."""

from webwatch.model.base import Record


class ReadLine(Record, kw_only=True):
    """Changes that were detected before it count as read, whatever their own marks say. There is one."""

    table = "read_line"

    before: str = ""
    kept: dict[str, str] = {}
    """Those that were marked as unread again: each id, with when it was detected."""
