"""Whether a page that has lists is a post all the same."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from webwatch.pages.articles import labels, metadata
from webwatch.pages.articles.read import Reader
from webwatch.pages.listing import Listing, PostList
from webwatch.pages.markup import Markup


def is_post_with_lists(markup: Markup, listing: Listing, hint: str, whole: Callable[[], Reader]) -> bool:
    """Whether a post is left when the lists are taken away. `whole` gives the reader of all the page."""
    lists = [posts for posts in listing.lists if not _are_neighbours(posts)]
    if not listing.is_board and (hint or metadata.is_article(markup)):
        own = whole().own_heading()
        lists = [posts for posts in lists if not own.intersection(node.mem_id for node in posts.nodes)]
    if not lists:
        return whole().is_post()
    rest = Reader(markup, hint, without=(_with_heads(node) for posts in lists for node in posts.nodes))
    return rest.is_post(rival=_size(lists[0]))


def _are_neighbours(posts: PostList) -> bool:
    return len(posts.nodes) <= 2 and all(labels.NEIGHBOUR.match(node.text().strip()) for node in posts.nodes)


def _with_heads(row: LexborNode) -> LexborNode:
    """A row's table, whose column heads would otherwise pass for the labels of a post."""
    section = row.parent if row.tag == "tr" else None
    return (section and section.parent) or row


def _size(posts: PostList) -> int:
    return sum(len(row.title.encode(errors="replace")) for row in posts.rows)
