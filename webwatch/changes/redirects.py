"""Redirects that lead away from the page: to a front door, a sign-in form, or a post's own list."""

import re

from webwatch.changes.rows import board_key
from webwatch.pages.lazy import regex
from webwatch.pages.page import Page

_FRONT_DOOR = regex(
    r"http://[^/]+/(\w{2,3}/)?\?$|/(main|index|home|intro)(\.\w+)?/?\?$|/[\w-]*(login|signin|error)[\w.-]*/?\?",
    re.IGNORECASE,
)


def is_stray(asked: str, page: Page, old: Page | None, *, referer: str, is_board: bool) -> bool:
    """A page that has only moved is none, and neither is a start page that always redirected."""
    if page.source.url == asked:
        return False
    landed = board_key(page.source.url)
    if landed == board_key(old.source.url if old else asked) or landed == board_key(asked):
        return False
    if old and is_board:
        titles = {row.title for row in old.listing.rows}
        return 2 * len(titles & {row.title for row in page.listing.rows}) < len(titles)
    if referer and landed == board_key(referer):
        return True
    return bool(old or referer) and _FRONT_DOOR.search(landed) is not None
