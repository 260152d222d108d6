"""Parts of a page whose content is not news: menus, advertisements, teasers and widgets.

A name or heading only nominates a box. Its size, its links and the object itself must agree, because
wrappers are misnamed and tags are left open, and a muted post is the worst fault there is.
"""

from collections.abc import Iterator
from itertools import takewhile

from selectolax.lexbor import LexborNode

from webwatch.changes.noise import addresses
from webwatch.changes.noise.nominations import Nominations, headed, heading, named, saying
from webwatch.changes.noise.roles import (
    ADVERTISEMENT,
    BANNER,
    FRAME,
    HEADER,
    MENU,
    RELATED,
    SIDEBAR,
    Role,
    is_linked,
    is_pictorial,
)
from webwatch.changes.noise.words import DATED, link_length, plain
from webwatch.pages import scope
from webwatch.pages.elements import CONTENT, called, closest, ids, lineage, names, size_of, within
from webwatch.pages.lazy import lazy, regex
from webwatch.pages.page import Page
from webwatch.pages.text import byte_length
from webwatch.pages.tree.leaves import Object

SMALL_BOX = 200
"""A box with fewer characters cannot be the page's content under a wrong name."""
MAX_MARKUP, MAX_FRAME = 80_000, 2000
"""A page with nothing but a list has fewer bytes, and at most about twice so many other characters."""
MIN_STORY = 800
"""Bytes of running text that make a page an article."""
MAX_SELECTED_VALUE = 200
"""A selected element with no more text than this is a value, and none of its changes is muted."""

NOTICES = regex(
    r"공지|공고|공모|접수|진행 ?중|알림|채용|입찰|모집|첨부|자료|お知らせ|公告|通知|ประกาศ"
    r"|notice|announce|alert|vacanc|jobs|tender|download|document|attach|bekanntmach"
)
_FIGURES = regex(r"\d\d\D+\d")
_FRONT = regex(r"\w+://[^/]*/?(?:(?:\w+/)?(?:index|main|home|default)(?:\.\w+)?)?")
_ALERT = regex(r"\b(?:alerts?|notices?|announce\w*|emergency)\b")
_OFFERS = "a, img, iframe, ins, script, video, [onclick]"
_SECTIONS = frozenset(("main", "article", "section", "li", "blockquote", "figure", "a"))


class Places:
    """Says why an object of one page is noise by where it stands.

    `tops` are the elements being watched. With `as_post`, nothing is muted for being a menu, sidebar
    or banner, since a post's own files and pictures may be so named.
    """

    def __init__(self, page: Page, tops: list[LexborNode] | None = None, *, as_post: bool = False) -> None:
        self.page, self.as_post = page, as_post
        self.selected = scope.selected(page)
        self.tops = scope.roots(page) if tops is None else tops
        self.watched = ids(self.tops + self.selected)
        self._by_name, self._by_heading = Nominations(self.watched, named), Nominations(self.watched, headed)
        self._rotating: set[int] = set()
        self._fitting: dict[tuple[str, int], bool] = {}
        self._shown = 0

    def reason(self, leaf: Object) -> str:
        node = leaf.node
        if self._rotating and within(node, self._rotating):
            return "teasers picked at random"
        for nominations in (self._by_name, self._by_heading):
            for role, box in nominations.around(node):
                if role.covers(leaf) and self._has(role, box) and not _stands_out(node, role, box):
                    return role.reason
        if not leaf.references or not is_linked(leaf) or (self.selected and self.is_value(leaf)):
            return ""
        if all(map(addresses.advertises, leaf.references)):
            return ADVERTISEMENT.reason
        if not self.as_post and not leaf.pieces and addresses.is_banner(leaf.references):
            return BANNER.reason
        return ""

    def is_value(self, leaf: Object) -> bool:
        """Whether the user selected this very thing, so that all its changes count."""
        return bool(self._values) and any(within(node, self._values) for node in leaf.nodes)

    def rotates(self, box: LexborNode) -> None:
        self._rotating.add(box.mem_id)

    def announces(self, box: LexborNode) -> bool:
        """Whether a box is named or headed as one of notices, jobs or files."""
        near = lineage(box, 3)
        return any(NOTICES.search(f"{heading(node)} {names(node).lower()}") for node in near)

    def is_beside_article(self, box: LexborNode) -> bool:
        """Whether the page is a story and the box no part of it. On a front, such boxes are the news."""
        return self._story is not None and not self.is_front and not within(self._story, {box.mem_id})

    def is_nominated(self, node: LexborNode) -> bool:
        """Whether a box around the element may be noise."""
        return bool(self._rotating or self._by_name.around(node) or self._by_heading.around(node))

    @lazy
    def size(self) -> int:
        return sum(map(size_of, self.tops))

    @lazy
    def is_front(self) -> bool:
        return bool(_FRONT.fullmatch(self.page.source.url))

    @lazy
    def _story(self) -> LexborNode | None:
        """The element whose own paragraphs or lines make a text of some length."""
        holders = {p.mem_id: p for node in self.page.dom.css("p + p, br + br") if (p := node.parent)}
        for holder in holders.values():
            lines = [p.text(strip=True) for p in holder.iter() if p.tag == "p"]
            lines.append(holder.text(deep=False, strip=True))
            if sum(map(byte_length, lines)) >= MIN_STORY:
                return holder
        return None

    @lazy
    def _values(self) -> set[int]:
        """The small selected elements. Several that each hold a link are rows, and not values."""
        most = 1 if len(self.selected) == 1 else 0
        small = (node for node in self.selected if size_of(node) <= MAX_SELECTED_VALUE)
        return ids(
            node for node in small if len(node.css("a[href]")) <= (most + 1 if node.tag == "a" else most)
        )

    def outweighs(self, own: int) -> bool:
        """Whether the page shows over twice so many characters. A few paragraphs usually settle it."""
        while self._shown <= 2 * own and (paragraph := next(self._paragraphs, None)):
            self._shown += size_of(paragraph)
        return 2 * own < self._shown or 2 * own < self.size

    @lazy
    def _paragraphs(self) -> Iterator[LexborNode]:
        return iter(() if self.as_post or self.selected else self.page.dom.tags("p")[:30])

    def _has(self, role: Role, box: LexborNode) -> bool:
        key = role.reason, box.mem_id
        if key not in self._fitting:
            self._fitting[key] = self._fits(role, box)
        return self._fitting[key]

    def _fits(self, role: Role, box: LexborNode) -> bool:
        if self.as_post and (role in FRAME or role.covers is is_pictorial):
            return False
        own = size_of(box)
        if own > role.most or box.css_first(CONTENT):
            return False
        if role.needs and len(box.css(role.needs)) < role.fewest:
            return False
        if role in FRAME:
            beside = role is MENU or role is SIDEBAR
            return self._is_frame(role, box, own) and not (beside and self._holds_the_posts(box, own))
        if role is RELATED and not self.as_post and not self.is_beside_article(box):
            return False
        if role is ADVERTISEMENT and not _advertises(box):
            return False
        return own < SMALL_BOX or (self.outweighs(own) and not NOTICES.search(heading(box)))

    def _is_frame(self, role: Role, box: LexborNode, own: int) -> bool:
        if role is SIDEBAR:
            return not self.is_front and not NOTICES.search(heading(box)) and self.outweighs(own)
        if role is not MENU and _is_in_text(box):
            return False
        if box.css_first("th") or _has_dates(box):
            return False
        if role is MENU and box.tag != "nav" and _has_titles(box, own):
            return False
        return own < SMALL_BOX or self.outweighs(own) or (own < 0.95 * self.size and _is_all_labels(box, own))

    def _holds_the_posts(self, box: LexborNode, own: int) -> bool:
        """Whether the page's only list stands in it. Lists are slow to read, so a full page is not asked."""
        if len(self.page.bare) > MAX_MARKUP or _is_all_labels(box, own) or self.outweighs(own + MAX_FRAME):
            return False
        rows = self.page.listing.nodes
        return bool(rows) and all(within(row, {box.mem_id}) for row in rows)


def _advertises(box: LexborNode) -> bool:
    """`ad` may stand for admission, and in some countries notices of jobs and tenders are advertisements."""
    offers = box.css_first(_OFFERS) or ADVERTISEMENT in saying(heading(box) or plain(box))
    return bool(offers) and not _has_dates(box)


def _is_in_text(box: LexborNode) -> bool:
    """Whether a header or footer is a section's or stands among paragraphs, and so is not the site's."""
    parent = box.parent
    if parent is None or parent.tag == "body":
        return False
    among = box.tag in ("header", "footer") and any(sibling.tag == "p" for sibling in parent.iter())
    return among or closest(parent, _SECTIONS) is not None


def _has_dates(box: LexborNode) -> bool:
    """As many as a list of posts has."""
    lines = box.text(separator="\n", strip=True).lower().split("\n")
    return sum(bool(DATED.search(line[:80])) for line in filter(_FIGURES.search, filter(None, lines))) >= 3


def _link_lengths(box: LexborNode) -> list[int]:
    return sorted(map(link_length, box.css("a"))) or [0]


def _has_titles(box: LexborNode, own: int) -> bool:
    """Long links or much plain text: a list of posts, or a wrapper named after its place in the menu."""
    links = _link_lengths(box)
    return links[len(links) // 2] >= 45 or sum(links) < own / 4


def _is_all_labels(box: LexborNode, own: int) -> bool:
    """Short links and little else, which a list of posts is not."""
    links = _link_lengths(box)
    return sum(links) > own * 0.7 and links[len(links) * 3 // 4] < 32


def _stands_out(node: LexborNode, role: Role, box: LexborNode) -> bool:
    """Whether it is in an alert inside a header or sidebar, or among a sidebar's notices."""
    if role is not HEADER and role is not SIDEBAR:
        return False
    for inner in takewhile(lambda inner: inner.mem_id != box.mem_id, lineage(node)):
        if _ALERT.search(f"{called(inner)}\n{inner.attributes.get('role')}"):
            return True
        if role is SIDEBAR and NOTICES.search(heading(inner)):
            return True
    return False
