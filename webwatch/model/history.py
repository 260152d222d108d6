"""What a page's comparisons remember from one check to the next."""

from msgspec import Struct


class History(Struct, kw_only=True, omit_defaults=True):
    """Objects and places are remembered as short digests, and only the latest of them."""

    held: int = 0
    """The difference that awaits a second check."""
    last: int = 0
    """The difference that would undo the last change."""
    gone: list[int] = []
    """Objects that left the page."""
    rotating: list[int] = []
    """Boxes whose links have been seen to go round."""
    flaps: int = 0
    """Differences since the last change that did not last until a second check."""

    @property
    def unsettled(self) -> bool:
        """The next check must be compared, even if its bytes are the same."""
        return bool(self.held)
