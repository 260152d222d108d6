"""The way in: from a page's clicks to its lists, their rows and the next page."""

from webwatch.model.reading import Link, Row
from webwatch.pages.empty import says_empty
from webwatch.pages.lists.choose import choose_lists
from webwatch.pages.lists.clicks import find_clicks
from webwatch.pages.lists.paging import next_page
from webwatch.pages.lists.rows import make_rows, selected_rows
from webwatch.pages.markup import Markup
from webwatch.pages.results import Listing, PostList


def read_lists(markup: Markup) -> Listing:
    clicks = find_clicks(markup)
    found = selected_rows(markup, clicks) if "row" in markup.site.fields else choose_lists(markup, clicks)
    lists = [posts for candidate in found if (posts := make_rows(markup, candidate, found[0])).rows]
    if not lists:
        return Listing(says_empty=says_empty(markup))
    _repeat_first_showing(lists)
    return Listing(lists, next_page(markup, clicks, found[0].entries), is_board=found[0].is_board)


def _repeat_first_showing(lists: list[PostList]) -> None:
    """A post that a later list shows again, as a copy for phones does, reads as it did the first time."""
    first: dict[tuple[Link | None, str, str], Row] = {}
    for posts in lists:
        posts.rows = [first.get((row.link, row.token, row.title[:4]), row) for row in posts.rows]
        first |= {(row.link, row.token, row.title[:4]): row for row in posts.rows if row.link or row.token}
