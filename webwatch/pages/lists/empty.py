"""Whether a board says that it has no posts."""

from selectolax.lexbor import LexborNode

from webwatch.pages.elements import is_hidden, lineage
from webwatch.pages.markup import Markup
from webwatch.pages.words import NOTHING

_HOLDERS = "td, li, [class*=empty], [class*=no], [class*=list], [class*=board], [class*=bbs]"


def says_empty(markup: Markup) -> bool:
    for node in markup.dom.css(_HOLDERS):
        for each in (node, *(child for child in node.iter() if child.tag in ("p", "div", "span", "strong"))):
            text = each.text(deep=False).strip()
            if 5 < len(text) < 60 and NOTHING.search(text) and _is_in_sight(markup, each):
                return True
    return False


def _is_in_sight(markup: Markup, node: LexborNode) -> bool:
    """A search box in the page's frame often holds the same words, ready for use."""
    if any(above.tag == "header" or is_hidden(above) for above in lineage(node)):
        return False
    return not markup.regions.of(node).aside
