"""Whether a page that has lists is a post all the same."""

from selectolax.lexbor import LexborNode

from webwatch.pages.articles.read import Reader
from webwatch.pages.results import Listing, PostList
from webwatch.pages.text import byte_length


def is_post(whole: Reader, listing: Listing) -> bool:
    """Whether a post is left when the page's lists are taken away."""
    markup, hint = whole.markup, whole.hint
    lists = listing.lists
    if lists and not listing.is_board and (hint or whole.is_article):
        own = whole.own_heading()
        lists = [posts for posts in lists if not own.intersection(node.mem_id for node in posts.nodes)]
    if not lists:
        return whole.is_post
    rows = {row.mem_id: row for posts in lists for row in map(_with_heads, posts.nodes)}
    rest = Reader(markup, hint, whole.layout.without(rows.values()))
    return rest.outweighs(_size(lists[0]))


def _with_heads(row: LexborNode) -> LexborNode:
    """A row's table, whose column heads would otherwise pass for the labels of a post."""
    section = row.parent if row.tag == "tr" else None
    return (section and section.parent) or row


def _size(posts: PostList) -> int:
    return sum(byte_length(row.title) for row in posts.rows)
