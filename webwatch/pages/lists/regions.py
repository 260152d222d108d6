"""The parts of a page that hold its menus and side boxes, and those that the user left out."""

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from webwatch.pages import scope
from webwatch.pages.elements import CONTENT, around, ids
from webwatch.pages.lazy import lazy
from webwatch.pages.markup import Markup
from webwatch.pages.roles import SIDE, roles_of


class Region(Struct, frozen=True):
    aside: int = 0
    """The `mem_id` of the menu or side box around it, if there is one."""
    certain: bool = False
    """That box is known by its tag, and not only by its name."""
    selected: bool = False
    ignored: bool = False


class Regions:
    def __init__(self, markup: Markup) -> None:
        self._markup = markup
        self._selected, self._ignored = ids(scope.selected(markup)), scope.ignored(markup)
        self._known: dict[int, Region] = {}

    def of(self, node: LexborNode) -> Region:
        chain = []
        above: LexborNode | None = node
        while above is not None and above.mem_id not in self._known:
            chain.append(above)
            above = above.parent
        region = Region() if above is None else self._known[above.mem_id]
        for each in reversed(chain):
            region = self._known[each.mem_id] = self._within(region, each)
        return region

    def _within(self, outer: Region, node: LexborNode) -> Region:
        name, certain = node.mem_id, node.tag in ("nav", "footer", "aside")
        if name in self._ignored:
            outer = replace(outer, ignored=True)
        if name in self._selected:
            return Region(selected=True, ignored=outer.ignored)
        if (certain or roles_of("", node.attributes) & SIDE) and name not in self._wrappers:
            return replace(outer, aside=name, certain=certain or outer.certain)
        return outer

    def is_watched(self, row: LexborNode) -> bool:
        """Whether `select` and `ignore` leave a row in. One with a selected part stays."""
        if not self._markup.site.select and not self._ignored:
            return True
        region = self.of(row)
        if region.ignored or not self._markup.site.select:
            return not region.ignored
        return region.selected or any(node.mem_id in self._selected for node in row.traverse())

    @lazy
    def _wrappers(self) -> set[int]:
        """What holds the page's content is no side box, whatever it is called."""
        return around(self._markup.dom.css(f"body, #container, {CONTENT}"))
