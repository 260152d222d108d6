"""Parts of a page whose content is not news: menus, advertisements, teasers and widgets.

A name or heading only nominates a box. Its size, its links and the object itself must agree, because
wrappers are misnamed and tags are left open, and a muted post is the worst fault there is.
"""

from itertools import accumulate, islice

from selectolax.lexbor import LexborNode

from webwatch.changes.noise import addresses
from webwatch.changes.noise.roles import (
    ADVERTISEMENT,
    BANNER,
    FOOTER,
    FRAME,
    HEADER,
    MENU,
    RELATED,
    ROTATING,
    SIDEBAR,
    Role,
    headed,
    is_linked,
    is_pictorial,
    nominated,
)
from webwatch.changes.noise.words import DATED, plain
from webwatch.pages import scope
from webwatch.pages.elements import (
    CONTENT,
    UNSEEN,
    ids,
    lineage,
    names,
    short_text,
    spelt_out,
    within,
)
from webwatch.pages.lazy import lazy, regex
from webwatch.pages.page import Page
from webwatch.pages.tree.leaves import Object

MAX_HEADING = 40
MAX_LEVELS = 100
"""Boxes nested deeper than this take no role of their own."""
MIN_STORY = 800
"""Bytes of running text that make a page an article."""
MAX_SELECTED_VALUE = 200
"""A selected element with no more text than this is a value, and none of its changes is muted."""

_NOTICES = regex(
    r"공지|공고|알림|채용|입찰|모집|첨부|자료|notice|announce|alert|vacanc|jobs|tender|download|document"
    r"|attach"
    r"|bekanntmach|お知らせ|公告|通知|ประกาศ"
)
_FIGURES = regex(r"\d\d\D+\d")
_FRONT = regex(r"\w+://[^/]*/?(?:(?:\w+/)?(?:index|main|home|default)(?:\.\w+)?)?")
_ALERT = regex(r"\b(?:alerts?|notices?|announce\w*|emergency)\b")
_OFFERS = "a, img, iframe, ins, script, video, [onclick]"
_SECTIONS = frozenset(("main", "article", "section", "li", "blockquote", "figure", "a"))


class Places:
    """Says why an object of one page is noise by where it stands.

    `tops` are the elements being watched. Without `around`, nothing is muted for being a menu, sidebar
    or banner, since a post's own files and pictures may be so named.
    """

    def __init__(self, page: Page, tops: list[LexborNode] | None = None, *, around: bool = True) -> None:
        self.page, self.around = page, around
        self.selected = scope.selected(page)
        self.tops = scope.roots(page) if tops is None else tops
        self._edges: dict[int, tuple[Role, ...]] = dict.fromkeys(ids(self.tops + self.selected), ())
        self._roles = dict(self._edges)
        self._levels: dict[int, int] = {}

    def reason(self, leaf: Object) -> str:
        for role in self.roles(leaf.node):
            if role.covers(leaf):
                return role.reason
        if not leaf.references or not is_linked(leaf) or (self.selected and self.is_value(leaf)):
            return ""
        if all(map(addresses.advertises, leaf.references)):
            return ADVERTISEMENT.reason
        return (
            BANNER.reason if self.around and not leaf.pieces and addresses.is_banner(leaf.references) else ""
        )

    def is_value(self, leaf: Object) -> bool:
        """Whether the user selected this very thing, so that all its changes count."""
        return bool(self._values) and any(within(node, self._values) for node in leaf.nodes)

    def rotates(self, box: LexborNode) -> None:
        self._edges[box.mem_id] = (ROTATING,)
        self._roles = dict(self._edges)

    def announces(self, box: LexborNode) -> bool:
        """Whether a box is named or headed as one of notices, jobs or files."""
        near = islice(lineage(box), 3)
        return any(_NOTICES.search(f"{_heading(node)} {names(node).lower()}") for node in near)

    def is_beside_article(self, box: LexborNode) -> bool:
        """Whether the page is a story and the box no part of it. On a front, such boxes are the news."""
        return self._story is not None and not self.is_front and not within(self._story, {box.mem_id})

    def roles(self, node: LexborNode) -> tuple[Role, ...]:
        """Those of the element and of the boxes around it, up to what is watched."""
        unknown: list[LexborNode] = []
        roles: tuple[Role, ...] = ()
        for above in lineage(node):
            if above.mem_id in self._roles:
                roles = self._roles[above.mem_id]
                break
            unknown.append(above)
        for box in reversed(unknown):
            self._levels[box.mem_id] = level = self._levels.get(box.parent.mem_id if box.parent else 0, 0) + 1
            if level <= MAX_LEVELS:
                roles = self._entered(box, roles)
            self._roles[box.mem_id] = roles
        return roles

    def _entered(self, box: LexborNode, roles: tuple[Role, ...]) -> tuple[Role, ...]:
        """The roles inside a box, given those around it."""
        heading = _heading(box)
        if SIDEBAR in roles and _NOTICES.search(heading):
            roles = tuple(role for role in roles if role is not SIDEBAR)
        if roles and _ALERT.search(f"{spelt_out(names(box))}\n{box.attrs.get('role')}"):
            roles = tuple(role for role in roles if role not in (HEADER, SIDEBAR))
        for role in nominated(box, heading):
            if role not in roles and self._fits(role, box, heading):
                roles = (role, *roles)
        return roles

    @lazy
    def size(self) -> int:
        return sum(map(size, self.tops))

    @lazy
    def is_front(self) -> bool:
        return bool(_FRONT.fullmatch(self.page.source.url))

    @lazy
    def _story(self) -> LexborNode | None:
        """The element whose own paragraphs or lines make a text of some length."""
        holders = {p.mem_id: p for node in self.page.dom.css("p + p, br + br") if (p := node.parent)}
        for holder in holders.values():
            lines = [
                holder.text(deep=False, strip=True),
                *(p.text(strip=True) for p in holder.iter() if p.tag == "p"),
            ]
            if sum(len(line.encode()) for line in lines) >= MIN_STORY:
                return holder
        return None

    @lazy
    def _values(self) -> set[int]:
        links = 1 if len(self.selected) == 1 else 0
        return ids(
            node
            for node in self.selected
            if size(node) <= MAX_SELECTED_VALUE and len(node.css("a[href]")) <= links + (node.tag == "a")
        )

    def _outweighs(self, own: int) -> bool:
        """Whether the page shows over twice so many characters. A few paragraphs usually settle it."""
        whole = self.around and not self.selected
        some = accumulate(map(size, self.page.dom.tags("p")[:30] if whole else ()))
        return any(2 * own < total for total in some) or 2 * own < self.size

    def _fits(self, role: Role, box: LexborNode, heading: str) -> bool:
        if not self.around and (role in FRAME or role.covers is is_pictorial):
            return False
        own = size(box)
        if (
            own > role.most
            or box.css_first(CONTENT)
            or (role.needs and len(box.css(role.needs)) < role.least)
        ):
            return False
        if role is RELATED and not (self.is_beside_article(box) or not self.around):
            return False
        if role is ADVERTISEMENT and not box.css_first(_OFFERS) and role not in headed(heading or plain(box)):
            return False  # `ad` may stand for admission
        if role is ADVERTISEMENT and _dates(box) >= 3:
            return False  # in some countries, notices of jobs and tenders are so called
        if role not in FRAME:
            return own < 200 or (self._outweighs(own) and not _NOTICES.search(heading))
        if role in (HEADER, FOOTER) and _is_in_text(box):
            return False
        if role is SIDEBAR:
            return not self.is_front and not _NOTICES.search(heading) and self._outweighs(own)
        if (
            box.css_first("th")
            or _dates(box) >= 3
            or (role is MENU and box.tag != "nav" and _has_titles(box, own))
        ):
            return False
        return own < 200 or self._outweighs(own) or (own < 0.95 * self.size and _is_all_labels(box))


def size(node: LexborNode) -> int:
    """The characters that an element shows."""
    return len(node.text(strip=True)) - sum(len(code.text(strip=True)) for code in node.css("script, style"))


def _is_in_text(box: LexborNode) -> bool:
    """Whether a header or footer is a section's or stands among paragraphs, and so is not the site's."""
    around = list(lineage(box.parent))
    among = (
        box.tag in ("header", "footer")
        and bool(around)
        and around[0].tag != "body"
        and any(n.tag == "p" for n in around[0].iter())
    )
    return among or any(above.tag in _SECTIONS for above in around)


def _dates(box: LexborNode) -> int:
    lines = box.text(separator="\n", strip=True).lower().split("\n")
    return sum(bool(DATED.search(line[:80])) for line in filter(_FIGURES.search, filter(None, lines)))


def _link_lengths(box: LexborNode) -> list[int]:
    """In bytes, which weigh a Korean syllable about as a reader does."""
    return sorted(len(link.text(strip=True).encode()) for link in box.css("a")) or [0]


def _has_titles(box: LexborNode, own: int) -> bool:
    """Long links or much plain text: a list of posts, or a wrapper named after its place in the menu."""
    links = _link_lengths(box)
    return links[len(links) // 2] >= 45 or sum(links) < own / 4


def _is_all_labels(box: LexborNode) -> bool:
    """Short links and little else, which a list of posts is not."""
    links = _link_lengths(box)
    return sum(links) > size(box) * 0.7 and links[len(links) * 3 // 4] < 32


def _heading(box: LexborNode) -> str:
    """The few words that open a box, if nothing else in it is headed alike."""
    if box.tag not in ("div", "section", "aside", "article", "dl", "li"):
        return ""
    children = (child for child in box.iter(skip_empty=True) if child.tag not in UNSEEN)
    first = next(children, None)
    if first is None or first.tag in ("a", "ul", "ol") or (second := next(children, None)) is None:
        return ""
    if not short_text(first, MAX_HEADING):
        return ""
    title = first.css_first("h1, h2, h3, h4, h5, dt")
    if title is None:
        return plain(first) if first.css_first("a") is None and (second.css_first("h1, h2") is None) else ""
    rivals = [other for other in box.css(title.tag or "") if other.css_first("a") is None]
    return plain(title) if len(rivals) <= 1 else ""
