"""An import under way."""

from webwatch.model.base import Record


class Restoring(Record, kw_only=True):
    """Exists from an import's first write to its last. The id is the export's own."""

    table = "restoring"

    file: str
    kept: list[str]
    """The export's sites that the store had before the import began."""
