"""A page's lists of posts."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from webwatch.model.reading import Link, Row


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
