"""The parts of a page that hold its menus and side boxes, and those that the user left out."""

import re
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from webwatch.pages.markup import Markup

Kind = Literal["", "menu", "side"]
_TAGS: dict[str, Kind] = {"nav": "menu", "footer": "menu", "aside": "side"}
_MENU = re.compile(
    r"\b(?:[gls]nb|nav|navi|navbar|navigation|\w*menu|foot(?:er)?|sitemap|breadcrumbs?|dropdown)\b"
)
_SIDE = re.compile(
    r"\b(?:a?side(?:bar)?|rank(?:ing)?|popular|best|most|recommend\w*|banner|ads?|advert\w*|sponsor\w*"
    r"|comments?|cmt|attach\w*|popup|ticker|rolling)\b"
)
_CONTENT = "main, [role=main], #content, #contents, #container"


class Region(NamedTuple):
    kind: Kind = ""
    id: int = 0
    """Of the element that makes it so."""
    selected: bool = False
    ignored: bool = False


class Regions:
    def __init__(self, markup: Markup) -> None:
        self._markup = markup
        self._selected, self._ignored = (
            {node.mem_id for selector in selectors for node in markup.dom.css(selector)}
            for selectors in (markup.site.select, markup.site.ignore)
        )
        self._known: dict[int, Region] = {}

    def of(self, node: LexborNode) -> Region:
        chain = []
        above: LexborNode | None = node
        while above and above.is_element_node and above.mem_id not in self._known:
            chain.append(above)
            above = above.parent
        region = self._known.get(above.mem_id if above else 0, Region())
        for each in reversed(chain):
            name = each.mem_id
            if name in self._selected:
                region = Region(selected=True, ignored=region.ignored)
            elif (kind := _kind(each)) and name not in self._wrappers:
                region = region._replace(kind=kind, id=name)
            if name in self._ignored:
                region = region._replace(ignored=True)
            self._known[name] = region
        return region

    def is_watched(self, row: LexborNode) -> bool:
        """Whether `select` and `ignore` leave a row in. One with a selected part, such as its title, stays."""
        if not self._markup.site.select and not self._ignored:
            return True
        region = self.of(row)
        if region.ignored or not self._markup.site.select:
            return not region.ignored
        return region.selected or any(node.mem_id in self._selected for node in row.traverse())

    @cached_property
    def _wrappers(self) -> set[int]:
        """What holds the page's content is no side box, whatever it is called."""
        found = set()
        node: LexborNode | None
        for node in self._markup.dom.css(f"body, {_CONTENT}"):
            while node and node.mem_id not in found:
                found.add(node.mem_id)
                node = node.parent
        return found


def _kind(node: LexborNode) -> Kind:
    attrs = node.attrs
    return _TAGS.get(node.tag or "") or _named(f"{attrs.get('id') or ''} {attrs.get('class') or ''}")


@lru_cache(maxsize=4096)
def _named(names: str) -> Kind:
    names = re.sub(r"\b(?:has|with|no)[-_]\S+", "", re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower())
    words = re.sub(r"[-_]", " ", names)
    return "menu" if _MENU.search(words) else "side" if _SIDE.search(words) else ""
