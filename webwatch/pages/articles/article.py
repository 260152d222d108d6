"""What a page says, without what surrounds it."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from webwatch.model.reading import Attachment


@dataclass
class Article:
    title: str = ""
    published: str | None = None
    """ISO 8601 in the site's zone: a date, or a time with its offset."""
    text: str = ""
    """The body without menus, one line for each block."""
    attachments: list[Attachment] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    """The addresses of the body's images."""
    nodes: list[LexborNode] = field(default_factory=list)
    """The elements that hold the body, in the page's order. None is inside another."""
