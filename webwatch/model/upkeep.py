"""An import, export or pruning that is under way."""

from webwatch.model.base import Record


class Restoring(Record, kw_only=True):
    """Exists from an import's first write to its last. The id is the export's own."""

    table = "restoring"

    file: str
    kept: list[str]
    """The export's sites that the store had before the import began."""


class Turn(Record, kw_only=True):
    """The one record that an export and a pruning take in turns."""

    table = "turns"

    until: float = 0
    """When it is free again, unless its holder renews it."""
