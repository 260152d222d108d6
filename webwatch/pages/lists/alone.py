"""Whether a doubtful list is all that its page has to show, and so is what the page is watched for."""

from collections.abc import Iterator
from itertools import accumulate

from webwatch.pages.elements import HEADINGS, UNSEEN, called, ids, short_text
from webwatch.pages.empty import has_gap, says_empty
from webwatch.pages.lazy import regex
from webwatch.pages.lists.proof import Candidate
from webwatch.pages.markup import Markup
from webwatch.pages.text import squeezed

_FRAME_TAGS = UNSEEN | HEADINGS | {"button", "select", "label", "legend", "header", "address"}
_HEADER = regex(r"\b(?:header|hd)\b")
_FRAME, _SIDE_BOX = 150, 400
"""The characters that any page has around its content, and the most in a side box."""
_ROW, _THING = 80, 20
"""The characters that a row counts for at most, and an image or a cell."""


def fills_the_page(markup: Markup, candidate: Candidate) -> bool:
    """The plainer the markup's word that it is a side box, the less else the page may hold."""
    size = sum(min(len(squeezed(entry.node.text())), _ROW) for entry in candidate.entries)
    if candidate.is_like_a_frame:
        most = size // 4
    elif candidate.region.aside:
        most = 2 * size
    else:
        most = size + _FRAME
    if any(total > most for total in accumulate(_other_content(markup, candidate))):
        return False
    return not (has_gap(markup) or says_empty(markup))


def _other_content(markup: Markup, candidate: Candidate) -> Iterator[int]:
    """The size of each thing outside the list and the page's frame. Links and cells count against a tag."""
    rows, strict = ids(entry.node for entry in candidate.entries), candidate.is_like_a_frame
    stack = [markup.dom.body] if markup.dom.body else []
    while stack:
        node = stack.pop()
        if node.tag in _FRAME_TAGS or node.mem_id in rows or (node.tag == "a" and not strict):
            continue
        region = markup.regions.of(node)
        is_other_box = region.aside not in (0, candidate.region.aside)
        if node.mem_id in markup.regions.menus or (is_other_box and region.certain):
            continue
        if (is_other_box or _HEADER.search(called(node))) and short_text(node, _SIDE_BOX) is not None:
            continue
        is_thing = node.tag == "img" or (strict and node.tag == "td")
        yield _THING if is_thing else len(squeezed(node.text(deep=False)))
        stack += node.iter()
