"""The parts of a page that hold its menus and side boxes, and those that the user chose or left out."""

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from webwatch.pages import scope
from webwatch.pages.dates import MAY_BE_DATED
from webwatch.pages.elements import CONTENT, around, ids, inherited
from webwatch.pages.lazy import lazy, regex
from webwatch.pages.markup import Markup
from webwatch.pages.roles import SIDE, roles_of
from webwatch.pages.text import width

_MOST_MENUS = 300
_MENU_LINKS, MENU_ITEM = 6, 20
"""The fewest links in a plain menu, and the greatest width that it has for each."""
_OF_A_BOARD = regex(r"(?<!\S)(?:\[?\d+(?:\]|페이지)?(?!\S)|목록|이전 ?글|다음 ?글)|\.[a-zA-Z]{3,4}\b")
"""A row or page number, a post's buttons, or a file."""


class Region(Struct, frozen=True):
    aside: int = 0
    """The `mem_id` of the menu or side box around it, if there is one."""
    certain: bool = False
    """That box is known by its tag, and not only by its name."""
    selected: bool = False
    ignored: bool = False


_ANYWHERE = Region()


class Regions:
    def __init__(self, markup: Markup) -> None:
        self._dom, self._site = markup.dom, markup.site
        self.selected, self.ignored = ids(scope.selected(markup)), scope.ignored(markup)
        self._known: dict[int, Region] = {}

    def of(self, node: LexborNode) -> Region:
        return inherited(node, self._known, _ANYWHERE, self._within)

    def _within(self, outer: Region, node: LexborNode) -> Region:
        key, certain = node.mem_id, node.tag in ("nav", "footer", "aside")
        if key in self.ignored:
            outer = replace(outer, ignored=True)
        if key in self.selected:
            return Region(selected=True, ignored=outer.ignored)
        if (certain or roles_of("", node.attributes) & SIDE) and key not in self._wrappers:
            return replace(outer, aside=key, certain=certain or outer.certain)
        return outer

    def is_watched(self, row: LexborNode) -> bool:
        """Whether `select` and `ignore` leave a row in. One with a selected part stays."""
        if not self._site.select and not self.ignored:
            return True
        region = self.of(row)
        if region.ignored or not self._site.select:
            return not region.ignored
        return region.selected or any(node.mem_id in self.selected for node in row.traverse())

    @lazy
    def menus(self) -> dict[int, list[LexborNode]]:
        """The links of each plain menu, by its `mem_id`. No reader looks into them: they are half of all."""
        if self._site.select or self._site.fields:
            return {}
        menus, inner = {}, set[int]()
        for node in self._dom.css("ul")[:_MOST_MENUS]:
            if node.mem_id not in inner and (links := self._menu_links(node)):
                menus[node.mem_id] = links
                inner |= ids(node.css("ul"))
        return menus

    def _menu_links(self, node: LexborNode) -> list[LexborNode]:
        links = node.css("a")
        if len(links) < _MENU_LINKS or not self.of(node).aside:
            return []
        text = node.text(separator=" ", strip=True, skip_empty=True)
        if width(text) > MENU_ITEM * len(links) or _OF_A_BOARD.search(text) or MAY_BE_DATED.search(text):
            return []
        return links

    @lazy
    def _wrappers(self) -> set[int]:
        """What holds the page's content is no side box, whatever it is called."""
        return around(self._dom.css(f"body, #container, {CONTENT}"))
