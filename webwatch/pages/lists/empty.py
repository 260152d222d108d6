"""Whether a board says that it has no posts."""

import re

from selectolax.lexbor import LexborNode

from webwatch.pages.lists.regions import Regions
from webwatch.pages.markup import Markup

NOTHING = re.compile(
    r"(?<!이전)(?<!다음)(?<!이전 )(?<!다음 )(?<!댓)(?<!답)"
    r"(?:게시물|글|자료|데이[터타]|내용|내역|결과|공고|목록|정보|기사|공지사항)[이가] ?(?:없|존재하지 ?않)"
    r"|\bno (?:posts?|results?|articles?|records?|items?|data|entries|notices)\b|nothing found",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"display: ?none")
_HOLDERS = "td, li, [class*=empty], [class*=no], [class*=list], [class*=board], [class*=bbs]"


def says_empty(markup: Markup, regions: Regions) -> bool:
    for node in markup.dom.css(_HOLDERS):
        for each in (node, *(child for child in node.iter() if child.tag in ("p", "div", "span", "strong"))):
            text = each.text(deep=False).strip()
            if 5 < len(text) < 60 and NOTHING.search(text) and _is_in_sight(each, regions):
                return True
    return False


def _is_in_sight(node: LexborNode, regions: Regions) -> bool:
    """A search box in the page's frame often holds the same words, ready for use."""
    above: LexborNode | None = node
    while above and above.is_element_node:
        attrs = above.attrs
        if "hidden" in attrs or above.tag == "header" or _HIDDEN.search(attrs.get("style") or ""):
            return False
        above = above.parent
    return not regions.of(node).aside
