"""What a page's comparisons remember from one check to the next."""

from msgspec import Struct


class History(Struct, kw_only=True, omit_defaults=True):
    unsettled: bool = False
    """The next check must be compared, even if its bytes are the same."""
