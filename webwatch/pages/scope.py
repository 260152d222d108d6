"""The part of a page that a site's `select` and `ignore` leave to be watched."""

from selectolax.lexbor import LexborNode, SelectolaxError

from webwatch.pages.elements import ids, within
from webwatch.pages.markup import Markup, Unreadable


def matches(page: Markup, *selectors: str) -> list[LexborNode]:
    """The elements that match any of a user's selectors, each once, in the page's order."""
    try:
        found = page.dom.css(", ".join(selectors)) if selectors else []
    except SelectolaxError:
        raise Unreadable(f"{', '.join(selectors)!r} is not a CSS selector") from None
    return list({node.mem_id: node for node in found}.values())


def selected(page: Markup) -> list[LexborNode]:
    return matches(page, *page.site.select)


def ignored(page: Markup) -> set[int]:
    return ids(matches(page, *page.site.ignore))


def roots(page: Markup) -> list[LexborNode]:
    """The outermost watched elements."""
    if page.site.select:
        chosen = selected(page)
    else:
        whole = page.dom.body or page.dom.root
        chosen = [whole] if whole else []
    outer, left_out = ids(chosen), ignored(page)
    return [node for node in chosen if not within(node.parent, outer) and not within(node, left_out)]
