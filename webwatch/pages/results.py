"""What the readers find on a page: its lists of posts, and its article."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from webwatch.model.reading import Attachment, Link, Row


@dataclass
class PostList:
    rows: list[Row]
    """In the page's order."""
    nodes: list[LexborNode]
    """The element of each row."""


@dataclass
class Listing:
    lists: list[PostList] = field(default_factory=list)
    """The main one first."""
    next: Link | None = None
    """The main list's next page."""
    says_empty: bool = False
    """A board that says it has no posts."""
    is_board: bool = False
    """The main list has column heads, row numbers or page numbers, as a box of related stories has not."""

    @property
    def rows(self) -> list[Row]:
        return [row for posts in self.lists for row in posts.rows]

    @property
    def nodes(self) -> list[LexborNode]:
        return [node for posts in self.lists for node in posts.nodes]


@dataclass
class Article:
    """What a page says, without what surrounds it."""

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


def day_of(row: Row) -> str:
    """The date that it was posted, without the time. Empty if it has none."""
    return (row.published or "")[:10]
