"""What a network can tell us: a post or its edit, its deletion, or the end of an account."""

from msgspec import Struct

from webwatch.model.base import WebwatchError
from webwatch.model.social import SocialPost
from webwatch.search.index import deletion
from webwatch.store.records import mended

MAX_TEXT = 200_000
MAX_NAME = 2000
"""Characters of an id, a user's name or an address."""


class UnreadableError(WebwatchError):
    """One record cannot be used. The rest can."""


class Departure(Struct, frozen=True):
    """An account is gone, and its posts go with it."""

    account: str


Event = SocialPost | Departure
"""The deletion of one post is a `SocialPost` that is marked `deleted`."""


def post(
    id: str,
    time: str,
    text: str,
    user: str,
    *,
    network: str,
    url: str = "",
    account: str = "",
    edited: str = "",
) -> SocialPost:
    """A post within the limits, that any store can hold."""
    if len(text) > MAX_TEXT:
        raise UnreadableError(f"its text has {len(text):,} characters; the limit is {MAX_TEXT:,}")
    return SocialPost(
        id=_name(id),
        time=time,
        content=mended(text),
        user=_name(user),
        network=_name(network),
        url=_name(url) if url.startswith(("https://", "http://")) else "",
        account=_name(account),
        edited=edited,
    )


def deleted(id: str) -> SocialPost:
    return deletion(_name(id))


def departed(account: str) -> Departure:
    return Departure(_name(account))


def _name(text: str) -> str:
    if len(text) > MAX_NAME:
        raise UnreadableError(f"an id, name or address is over the limit of {MAX_NAME:,} characters")
    return text if text.isascii() else str(mended(text))
