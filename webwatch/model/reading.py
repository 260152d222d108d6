"""What a response holds, once it is read."""

from msgspec import Struct


class Source(Struct, frozen=True):
    """A response's body, and what is needed to read it again later."""

    url: str
    body: bytes
    type: str = "text/html"
    """The media type, in lower case, without parameters."""
    encoding: str = "utf-8"


class Link(Struct, frozen=True, omit_defaults=True):
    """A request as a browser would send it."""

    url: str
    body: str | None = None
    """Makes it a POST: form-encoded fields, or JSON."""


class Anchor(Struct, frozen=True):
    url: str
    text: str


class Row(Struct, kw_only=True, omit_defaults=True):
    """A post as its list shows it."""

    title: str
    url: str
    """Opens in a browser: the post's address or, when it has none, its list's."""
    link: Link | None = None
    """Fetches the post. None when the page does not show how."""
    token: str = ""
    """An id that the row holds apart from its link: a script's arguments, a `data-` id, a feed's guid."""
    published: str | None = None
    """ISO 8601 in the site's zone: a date, or a time with its offset."""
    category: str = ""
    pinned: bool = False
    text: str = ""
    """The row's summary, or a feed item's body."""


class Attachment(Struct, kw_only=True, omit_defaults=True):
    name: str
    url: str
    """Opens in a browser: the file's address or, when it has none, its post's."""
    link: Link | None = None
    """Fetches the file. None when the page does not show how."""
    digest: str = ""
    """Of the file's bytes, once they were fetched."""
    size: int = 0
    text: str = ""
    """The id of the `Body` that holds its text."""
    error: str = ""
    """Why it could not be fetched or read."""
    etag: str = ""
    modified: str = ""
