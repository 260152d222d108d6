"""Mastodon's statuses."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert
from selectolax.lexbor import LexborHTMLParser

from webwatch.model.social import SocialPost
from webwatch.streams.events import MAX_TEXT, UnreadableError, deleted, post
from webwatch.streams.formats.times import moment

NETWORK = "mastodon"
MAX_TAGS = 5000
TIMED_ID = 17
"""An id this long holds a time and random bits. A shorter one is a count, which other servers also reach."""

_LINE_END = re.compile(r"(?=<br\b|</(?:p|li|blockquote|pre|h\d)>)", re.IGNORECASE)


class _Account(Struct):
    acct: str = ""
    username: str = ""


class _Media(Struct):
    description: str | None = None


class _Status(Struct):
    id: str | int
    created_at: str
    content: str
    account: _Account
    url: str | None = None
    edited_at: str | None = None
    spoiler_text: str | None = None
    visibility: str = "public"
    media_attachments: list[_Media] = []
    reblog: "_Status | None" = None


def read(record: dict[str, Any], server: str = "") -> Iterator[SocialPost]:
    """A boost is the post that it boosts. A direct message is no post."""
    status = convert(record, _Status)
    status = status.reblog or status
    if status.visibility == "direct":
        return
    descriptions = (media.description for media in status.media_attachments)
    yield post(
        _id(str(status.id), server),
        moment(status.created_at),
        "\n".join(filter(None, [status.spoiler_text, _text(status.content), *descriptions])),
        status.account.acct or status.account.username,
        network=NETWORK,
        url=status.url or "",
        edited=moment(status.edited_at) if status.edited_at else "",
    )


def read_deletion(id: object, server: str = "") -> SocialPost:
    if not str(id).isalnum():
        raise UnreadableError("its deletion names no post")
    return deleted(_id(str(id), server))


def _id(id: str, server: str) -> str:
    return f"{NETWORK}:{id}" if len(id) >= TIMED_ID or not server else f"{NETWORK}:{server}:{id}"


def _text(html: str) -> str:
    if len(html) > MAX_TEXT or html.count("<") > MAX_TAGS:
        raise UnreadableError(
            f"its content is over the limit of {MAX_TEXT:,} characters or {MAX_TAGS:,} tags"
        )
    body = LexborHTMLParser(_LINE_END.sub("\n", html).encode(errors="replace").decode()).body
    return body.text().strip() if body else ""
